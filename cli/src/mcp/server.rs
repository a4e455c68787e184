//! MCP's requests as calls of the core.

use std::sync::Arc;

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitResult,
        ElicitationAction, Implementation, InputRequest, InputRequiredResult, ListToolsResult,
        PaginatedRequestParams, ProgressNotificationParam, ProtocolVersion, ServerCapabilities,
        ServerConfig, ToolAnnotations,
    },
    service::{NotificationContext, RequestContext},
};
use serde_json::Value;
use talk2copilot_core::{
    Error, Result,
    tools::{Approval, Definition, Progress, SHORT_CALL_TIME, Tool},
};
use talk2copilot_protocol::VERSION;
use tokio::time::{Instant, timeout_at};

use super::{
    calls::{CallEvent, Paused, PausedCalls, Running},
    elicitation::{self, Form},
    profile::Profile,
    roots, unattended,
};
use crate::output::printable;

/// The name of the one question in a round.
const QUESTION: &str = "confirmation";
const ROOTS: &str = "roots";

type Context = RequestContext<RoleServer>;

pub struct Server {
    profile: Arc<Profile>,
    may_ask: bool,
    paused: PausedCalls,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("c2c", VERSION).with_title("Copilot2Copilot"))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let has_roots =
            context.peer.peer_info().is_some_and(|host| host.capabilities.roots.is_some());
        let mut wants_roots = self.profile.wants_roots.lock().await;
        if has_roots && std::mem::take(&mut *wants_roots) && self.profile.follows_roots() {
            self.profile.move_to(roots::ask(&context.peer).await).await;
        }
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        *self.profile.wants_roots.lock().await = true;
        self.on_initialized(context).await;
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(Tool::ALL.iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(&tool) = Tool::ALL.iter().find(|tool| tool.to_string() == request.name) else {
            let message = format!("There is no tool {:?}. tools/list names them.", request.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let work = context.ct.run_until_cancelled(self.run(tool, request, &context));
        let outcome = work.await.unwrap_or(Err(Error::Cancelled));
        Ok(outcome.unwrap_or_else(|error| self.fail(error.to_result(None))))
    }
}

impl Server {
    pub fn new(profile: Arc<Profile>, may_ask: bool) -> Self {
        Self { profile, may_ask, paused: PausedCalls::default() }
    }

    async fn run(
        &self,
        tool: Tool,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let deadline = Instant::now() + SHORT_CALL_TIME;
        let input = Value::Object(request.arguments.unwrap_or_default());
        let has_rounds = (context.protocol_version())
            .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str());
        let mut answers = request.input_responses.unwrap_or_default();
        let mut wants_roots = self.profile.wants_roots.lock().await;
        if *wants_roots
            && context.client_capabilities().is_some_and(|host| host.roots.is_some())
            && self.profile.follows_roots()
        {
            let found = match answers.remove(ROOTS) {
                Some(answer) => roots::from_answer(answer),
                None if has_rounds => {
                    let asked = [(ROOTS.into(), roots::request())];
                    return Ok(InputRequiredResult::new(Some(asked.into()), None).into());
                }
                None => roots::ask(&context.peer).await,
            };
            *wants_roots = false;
            self.profile.move_to(found).await;
        }
        drop(wants_roots);
        let answer = answers.remove(QUESTION);
        let answer = answer.and_then(|answer| serde_json::from_value::<ElicitResult>(answer).ok());
        let paused =
            request.request_state.and_then(|handle| self.paused.take(&handle, tool, &input));
        let mut call = match (paused, answer) {
            (Some(Paused { call, form, reply, .. }), Some(answer)) => {
                reply.send(form.is_yes(&answer)).ok();
                call
            }
            (None, Some(answer)) if answer.action != ElicitationAction::Accept => {
                return Err(Error::NotConfirmed);
            }
            // A yes to a question that is not known here counts for nothing, and it is put again.
            _ => {
                let (client, folders) = (self.profile.client()?, self.profile.hosts_folders());
                Running::new(client, folders, tool, input.clone(), self.form(context))
            }
        };

        let mut reported = 0.0;
        loop {
            match call.next().await {
                CallEvent::Done(result) => return Ok(self.respond(result)),
                CallEvent::Progress(progress) => report(context, progress, &mut reported).await,
                CallEvent::Ask(question, reply) if has_rounds => {
                    let asked =
                        [(QUESTION.into(), InputRequest::Elicitation(question.to_request()))];
                    let form = question.form;
                    let handle = self.paused.keep(Paused { tool, input, call, form, reply });
                    return Ok(InputRequiredResult::new(Some(asked.into()), Some(handle)).into());
                }
                CallEvent::Ask(question, reply) => {
                    let Ok(is_yes) = timeout_at(deadline, question.put(&context.peer)).await else {
                        return Ok(self.fail(unanswered()));
                    };
                    reply.send(is_yes).ok();
                }
            }
        }
    }

    /// How a message of this call is confirmed. None if nobody can be asked.
    fn form(&self, context: &Context) -> Option<Form> {
        let can_ask = self.may_ask
            && elicitation::has_forms(context.client_capabilities())
            && !unattended::is_call(&context.meta);
        can_ask.then(|| Form::for_messages(context.client_info()))
    }

    /// For a failure that has not come through the core's call, which counts what is unread.
    fn fail(&self, mut result: Value) -> CallToolResponse {
        self.profile.client().inspect(|client| client.tools().add_unread(&mut result)).ok();
        self.respond(result)
    }

    fn respond(&self, mut result: Value) -> CallToolResponse {
        let advice = match result["code"].as_str() {
            Some("no_relay" | "incomplete_profile" | "unconfirmed_profile" | "no_room") => format!(
                " This host has no panel: tell the user to run that command {}. The server needs no restart.",
                self.profile.whereabouts()
            ),
            Some("not_confirmed") => {
                " A form's field must be set to count as a yes. If the user saw no question, their host does not show it: tell them to read `c2c mcp --help`.".to_owned()
            }
            _ => String::new(),
        };
        if let Some(Value::String(message)) = result.get_mut("message") {
            message.push_str(&advice);
        }
        // Hosts print this text to terminals.
        let mut response =
            CallToolResult::success(vec![ContentBlock::text(printable::json(&result))]);
        response.is_error = Some(result.get("code").is_some());
        response.structured_content = Some(result);
        response.into()
    }
}

fn describe(tool: &Tool) -> rmcp::model::Tool {
    let Definition { title, description, input_schema, approval } = tool.definition();
    let sends = approval != Approval::NotNeeded;
    let hints = ToolAnnotations::with_title(title)
        .read_only(!sends)
        .destructive(false)
        .idempotent(!sends)
        .open_world(true);
    let schema = input_schema.as_object().cloned().unwrap_or_default();
    rmcp::model::Tool::new(tool.to_string(), description, schema)
        .with_title(title)
        .with_annotations(hints)
}

fn unanswered() -> Value {
    let mut result = Error::NotConfirmed.to_result(None);
    result["message"] = format!(
        "The user had not answered when the call's {} seconds ended, so the question was withdrawn and nothing was sent. Call again only if they still want it sent.",
        SHORT_CALL_TIME.as_secs()
    )
    .into();
    result
}

/// The figure must rise with each report. It counts a file's bytes, or else the reports.
async fn report(context: &Context, progress: Progress, reported: &mut f64) {
    let Some(token) = context.meta.get_progress_token() else { return };
    let bytes = progress.transfer.map(|file| (file.done as f64, file.size as f64));
    let figure = bytes.map_or(*reported + 1.0, |(done, _)| done);
    if figure > *reported {
        *reported = figure;
        let mut notification =
            ProgressNotificationParam::new(token, figure).with_message(progress.message);
        notification.total = bytes.map(|(_, size)| size);
        context.peer.notify_progress(notification).await.ok();
    }
}
