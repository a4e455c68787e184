//! An OpenAI-compatible chat completions endpoint.

use std::{error::Error as _, time::Duration};

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{
    Response,
    header::{HeaderMap, RETRY_AFTER},
    redirect::Policy,
};
use serde_json::{Map, Value};
use talk2copilot_core::{ModelError, ModelReply, ModelRequest, Result, skips_proxy};
use url::Url;

use super::{
    CAUSE_CHARS, flags,
    headers::Headers,
    setback::{self, Setback},
    window::{self, Window},
    wire,
};
use crate::{arguments::Model, failure, text::say};

const CONNECT_TIME: Duration = Duration::from_secs(10);
const RESPONSE_BYTES: usize = 4 * 1024 * 1024;
/// The pauses within one request. After the last, the core tells the asker and tries later.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(2)];
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(20);

pub struct Endpoint {
    http: reqwest::Client,
    pub url: Url,
    model: String,
    options: Map<String, Value>,
    headers: Headers,
    window: Window,
}

impl Endpoint {
    pub fn new(url: Url, Model { model, context_tokens, model_option, .. }: Model) -> Result<Self> {
        let model = model.unwrap_or_default();
        let headers = Headers::from_variables()?;
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("c2c/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers.map.clone())
            .connect_timeout(CONNECT_TIME)
            // A redirect would carry the workspace's code to an address that the user never named.
            .redirect(Policy::none());
        let (host, port) = (url.host_str().unwrap_or_default(), url.port_or_known_default());
        if flags::is_loopback(&url) || skips_proxy(host, port.unwrap_or_default(), &[]) {
            builder = builder.no_proxy();
        }
        let http = builder.build().map_err(|cause| {
            let cause = explain(cause);
            failure("tls_failed", say!("no-tls", cause))
        })?;
        let options = Map::from_iter(model_option);
        let window = Window::new(context_tokens, &options);
        Ok(Self { http, url, model: model.trim().to_owned(), options, headers, window })
    }

    pub fn name(&self) -> &str {
        &self.model
    }

    pub fn input_tokens(&self) -> Option<u32> {
        self.window.input_tokens()
    }

    /// `tell` hears what happens meanwhile. The core bounds the time of the whole call.
    pub async fn complete(
        &self,
        request: &ModelRequest,
        tell: impl Fn(String),
    ) -> Result<ModelReply, ModelError> {
        let body = wire::request(&self.model, &self.options, request);
        let mut pauses = PAUSES.into_iter();
        tell(say!("asking", model = self.model));
        loop {
            let (cause, retry_after) = match self.attempt(&body).await {
                Ok(reply) => {
                    if !reply.calls.is_empty() {
                        let names = Vec::from_iter(reply.calls.iter().map(|call| &*call.name));
                        tell(say!("it-calls", tools = self.printable(&names.join(", "))));
                    }
                    return Ok(reply);
                }
                Err(Setback::Lasting(cause)) => {
                    return Err(ModelError::Rejected { cause: self.printable(&cause) });
                }
                Err(Setback::QuotaSpent(cause)) => {
                    return Err(ModelError::QuotaSpent { cause: self.printable(&cause) });
                }
                Err(Setback::TooLong(cause, context)) => {
                    let cause = self.printable(&cause);
                    tell(say!("request-too-long", cause));
                    let input_tokens = context.map(|context| self.window.input_within(context));
                    return Err(ModelError::TooLong { input_tokens });
                }
                Err(Setback::Passing(cause, retry_after)) => (self.printable(&cause), retry_after),
            };
            let pause = pauses.next().map(|pause| pause.max(retry_after.unwrap_or_default()));
            let Some(pause) = pause.filter(|pause| *pause <= LONGEST_RETRY_AFTER) else {
                return Err(ModelError::Failed { cause });
            };
            tell(say!("trying-again", cause, seconds = format!("{:.1}", pause.as_secs_f32())));
            tokio::time::sleep(pause).await;
        }
    }

    async fn attempt(&self, body: &Value) -> Result<ModelReply, Setback> {
        let sent = self.http.post(self.url.clone()).json(body).send().await;
        let response = sent.map_err(|cause| Setback::Passing(explain(cause), None))?;
        let (status, retry_after) = (response.status(), retry_after(response.headers()));
        let response = read_json(response).await?;
        let reply = wire::reply(&response, &self.model);
        let Some(reply) = reply.filter(|_| status.is_success() && !setback::is_error(&response))
        else {
            let setback = Setback::of_error(status, retry_after, &response);
            if let Setback::TooLong(_, Some(stated)) = setback {
                self.window.learn(stated);
            }
            return Err(setback);
        };
        let stated = self.ollamas_context(&response).await;
        self.window.check(body, &response, stated)?;
        Setback::of_ending(&response).map_or(Ok(reply), Err)
    }

    /// Ollama names the context only of a model that is loaded, and it may differ with each load.
    async fn ollamas_context(&self, response: &Value) -> Option<u32> {
        let url = self.url.join("../../api/ps").ok().filter(|_| window::is_ollama(response))?;
        let loaded = self.http.get(url).timeout(CONNECT_TIME).send().await.ok()?;
        wire::loaded_context(&read_json(loaded).await.ok()?, &self.model)
    }

    fn printable(&self, text: &str) -> String {
        self.headers.hide_in(text).chars().take(CAUSE_CHARS).collect()
    }
}

/// Null if the body is no JSON.
async fn read_json(mut response: Response) -> Result<Value, Setback> {
    let mut bytes = Vec::new();
    let broken = |cause| Setback::Passing(explain(cause), None);
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        if bytes.len() + chunk.len() > RESPONSE_BYTES {
            return Err(Setback::Lasting(say!("response-too-large", mib = RESPONSE_BYTES >> 20)));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(serde_json::from_slice(&bytes).unwrap_or_default())
}

/// The header holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = DateTimeParser::new().parse_timestamp(value).ok()?;
    date.duration_since(Timestamp::now()).try_into().ok()
}

/// The whole chain of causes, without the URL, which may hold a key.
fn explain(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.fold(error.to_string(), |so_far, cause| format!("{so_far}: {cause}"))
}
