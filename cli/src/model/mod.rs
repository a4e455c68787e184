//! The model of `c2c serve`: an OpenAI-compatible chat completions endpoint.

mod wire;

use std::{env, error::Error as _, time::Duration};

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{
    Response, StatusCode,
    header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER},
    redirect::Policy,
};
use serde_json::Value;
use talk2copilot_core::{ModelError, ModelReply, ModelRequest, Result};
use talk2copilot_protocol::Secret;
use url::{Host, Url};

use crate::failure;

const KEY_VARIABLE: &str = "C2C_MODEL_KEY";
const CONNECT_TIME: Duration = Duration::from_secs(10);
const RESPONSE_BYTES: usize = 4 * 1024 * 1024;
/// The pauses within one request. After the last, the core tells the asker and tries later.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(2)];
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(20);
/// How much of an endpoint's own explanation is printed.
const CAUSE_CHARS: usize = 300;

/// Takes a base URL as people paste it: with or without scheme, `/v1` or `/chat/completions`.
pub fn completions_url(typed: &str) -> Result<Url, String> {
    let typed = typed.trim();
    let has_scheme = typed.contains("://");
    let full = if has_scheme { typed.to_owned() } else { format!("https://{typed}") };
    let example = "An example is http://localhost:8080/v1";
    let mut url = Url::parse(&full).map_err(|cause| format!("{cause}. {example}"))?;
    if !has_scheme && is_loopback(&url) {
        url = Url::parse(&format!("http://{typed}")).map_err(|cause| cause.to_string())?;
    }
    if !["http", "https"].contains(&url.scheme()) {
        return Err(format!("it must start with http:// or https://. {example}"));
    }
    let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    url.set_path(&format!("{}/chat/completions", if base.is_empty() { "/v1" } else { base }));
    Ok(url)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

pub struct Endpoint {
    http: reqwest::Client,
    url: Url,
    model: String,
    key: Option<Secret>,
}

/// Why one attempt gave no reply.
enum Setback {
    /// It may pass, perhaps after the time that the endpoint named.
    Passing(String, Option<Duration>),
    Lasting(String),
}

impl Endpoint {
    pub fn new(url: Url, model: &str) -> Result<Self> {
        let key = env::var(KEY_VARIABLE).ok().and_then(|key| Secret::new(&key).non_empty());
        let mut headers = HeaderMap::new();
        if let Some(key) = &key {
            let message = format!("{KEY_VARIABLE} has a character that no key has. Copy it again.");
            let mut value = HeaderValue::try_from(format!("Bearer {}", key.expose()))
                .map_err(|_| failure("invalid_model_key", message))?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is easy to build")]
        let provider = rustls::crypto::ring::default_provider();
        // This fails only when a provider is installed already.
        provider.install_default().ok();
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("c2c/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .connect_timeout(CONNECT_TIME)
            // A redirect would carry the workspace's code to an address that the user never named.
            .redirect(Policy::none());
        if is_loopback(&url) {
            builder = builder.no_proxy();
        }
        let http = builder.build().map_err(|cause| {
            let cause = explain(cause);
            failure("tls_failed", format!("Cannot prepare TLS ({cause}). Install ca-certificates."))
        })?;
        Ok(Self { http, url, model: model.trim().to_owned(), key })
    }

    pub fn name(&self) -> &str {
        &self.model
    }

    /// `tell` hears what happens meanwhile. The core bounds the time of the whole call.
    pub async fn complete(
        &self,
        request: &ModelRequest,
        tell: impl Fn(String),
    ) -> Result<ModelReply, ModelError> {
        let body = wire::request(&self.model, request);
        let mut pauses = PAUSES.into_iter();
        tell(format!("Asking {}.", self.model));
        loop {
            let (cause, retry_after) = match self.attempt(&body, request.turns.len()).await {
                Ok(reply) => {
                    if !reply.calls.is_empty() {
                        let names = Vec::from_iter(reply.calls.iter().map(|call| &*call.name));
                        tell(format!("It calls {}.", self.printable(&names.join(", "))));
                    }
                    return Ok(reply);
                }
                Err(Setback::Lasting(cause)) => {
                    return Err(ModelError::Rejected { cause: self.printable(&cause) });
                }
                Err(Setback::Passing(cause, retry_after)) => (self.printable(&cause), retry_after),
            };
            let pause = pauses.next().map(|pause| pause.max(retry_after.unwrap_or_default()));
            let Some(pause) = pause.filter(|pause| *pause <= LONGEST_RETRY_AFTER) else {
                return Err(ModelError::Failed { cause });
            };
            tell(format!("No reply ({cause}). Trying again in {:.1} s.", pause.as_secs_f32()));
            tokio::time::sleep(pause).await;
        }
    }

    async fn attempt(&self, body: &Value, turn: usize) -> Result<ModelReply, Setback> {
        let sent = self.http.post(self.url.clone()).json(body).send().await;
        let response = sent.map_err(|cause| Setback::Passing(explain(cause), None))?;
        let (status, retry_after) = (response.status(), retry_after(response.headers()));
        let bytes = read_bounded(response).await?;
        let json = serde_json::from_slice::<Value>(&bytes).unwrap_or_default();
        if status.is_success()
            && let Some(reply) = wire::reply(&json, &self.model, turn)
        {
            return Ok(reply);
        }
        let advice = match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "; check C2C_MODEL_KEY",
            StatusCode::NOT_FOUND => "; check --model-url and --model",
            _ if status.is_redirection() => "; give --model-url the final address",
            _ if status.is_success() => " without a chat completion; check --model-url",
            _ => "",
        };
        let theirs = wire::error_message(&json).map(|message| format!(": {message}"));
        let cause = format!("HTTP {status}{advice}{}", theirs.unwrap_or_default());
        let may_pass = status.is_success()
            || status.is_server_error()
            || [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status);
        Err(if may_pass { Setback::Passing(cause, retry_after) } else { Setback::Lasting(cause) })
    }

    /// Some endpoints quote the key that they refuse.
    fn printable(&self, text: &str) -> String {
        let hidden = self.key.as_ref().map(|key| text.replace(key.expose(), "[key]"));
        hidden.as_deref().unwrap_or(text).chars().take(CAUSE_CHARS).collect()
    }
}

async fn read_bounded(mut response: Response) -> Result<Vec<u8>, Setback> {
    let mut bytes = Vec::new();
    let broken = |cause| Setback::Passing(explain(cause), None);
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        if bytes.len() + chunk.len() > RESPONSE_BYTES {
            return Err(Setback::Lasting(format!(
                "its response is over {} MiB",
                RESPONSE_BYTES >> 20
            )));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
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
