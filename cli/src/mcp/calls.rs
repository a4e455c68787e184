//! A tool call that can stop at a question for the user, and go on when the answer comes.
//!
//! Under MCP 2026-07-28 the answer comes in a second request. The call is kept as it stands
//! between the two and is never run twice, so what it sends is what it showed.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use futures_util::future::BoxFuture;
use serde_json::Value;
use talk2copilot_core::{
    Client, Prompt,
    tools::{Audience, Call, HostCapabilities, Progress, Tool},
};
use tokio::sync::{mpsc, oneshot};

use super::elicitation::{Form, Question};

/// Reports of progress that may wait for a slow host. Further ones are dropped.
const QUEUED_STEPS: usize = 32;
/// Calls that wait for an answer. The oldest is forgotten, and has then sent nothing.
const PAUSED_CALLS: usize = 64;

pub enum CallEvent {
    Progress(Progress),
    Ask(Question, oneshot::Sender<bool>),
    Done(Value),
}

tokio::task_local! {
    /// Leads the core's question to the call that it is about. None if the host cannot ask.
    static ASKER: Option<mpsc::Sender<CallEvent>>;
}

pub async fn ask(prompt: Prompt, form: Form) -> bool {
    let Ok(Some(steps)) = ASKER.try_with(Clone::clone) else { return false };
    let (reply, answer) = oneshot::channel();
    steps.send(CallEvent::Ask(Question { prompt, form }, reply)).await.is_ok()
        && answer.await.unwrap_or(false)
}

/// It moves only within [`Running::next`], so no time-out ends it between two rounds. Dropping it
/// cancels the call.
pub struct Running {
    work: BoxFuture<'static, Value>,
    steps: mpsc::Receiver<CallEvent>,
}

impl Running {
    /// `form` is how a message is confirmed, and None if the host cannot ask.
    pub fn new(
        client: Arc<Client>,
        folders: Vec<PathBuf>,
        tool: Tool,
        input: Value,
        form: Option<Form>,
    ) -> Self {
        let (sender, steps) = mpsc::channel(QUEUED_STEPS);
        let asker = form.map(|_| sender.clone());
        let work = async move {
            let progress = |progress| drop(sender.try_send(CallEvent::Progress(progress)));
            let call = Call { audience: Audience::Model, naming: None, progress: &progress };
            let host =
                HostCapabilities { long_calls: false, notices: false, prompts: form.is_some() };
            let approve = |prompt| ask(prompt, form.unwrap_or(Form::Explicit));
            client
                .tools()
                .in_host(host, folders)
                .confirming()
                .call(tool, &input, call, approve)
                .await
        };
        Self { work: Box::pin(ASKER.scope(asker, work)), steps }
    }

    pub async fn next(&mut self) -> CallEvent {
        tokio::select! {
            biased;
            Some(step) = self.steps.recv() => step,
            result = &mut self.work => CallEvent::Done(result),
        }
    }
}

pub struct Paused {
    pub tool: Tool,
    pub input: Value,
    pub call: Running,
    pub form: Form,
    pub reply: oneshot::Sender<bool>,
}

#[derive(Default)]
pub struct PausedCalls(Mutex<VecDeque<(String, Paused)>>);

impl PausedCalls {
    /// Gives the handle that the host sends back with the answer.
    pub fn keep(&self, paused: Paused) -> String {
        let handle = format!("{:032x}", rand::random::<u128>());
        let mut calls = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        calls.push_front((handle.clone(), paused));
        calls.truncate(PAUSED_CALLS);
        handle
    }

    /// A handle serves once, and only for the very call that it was given for.
    pub fn take(&self, handle: &str, tool: Tool, input: &Value) -> Option<Paused> {
        let mut calls = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = calls.iter().position(|(known, _)| known == handle)?;
        let (_, paused) = calls.remove(place)?;
        (paused.tool == tool && paused.input == *input).then_some(paused)
    }
}
