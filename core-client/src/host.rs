//! What a host lends to the core, and what it is told.

use futures_util::future::BoxFuture;
use serde::Serialize;
use ts_rs::TS;

use crate::{
    Direction, Failure, ModelError, ModelReply, ModelRequest, Notice, RequestId, exchange::Exchange,
};

/// The core bounds every wait on these methods, so a host need not.
pub trait Host: Send + Sync + 'static {
    /// Must return at once.
    fn event(&self, event: Event);

    /// Asks the person, never a model. A host that cannot ask says no.
    fn confirm(&self, prompt: Prompt) -> BoxFuture<'_, bool>;

    /// One request to the model. Only called while the host says that its model is ready.
    fn complete(&self, _request: ModelRequest) -> BoxFuture<'_, Result<ModelReply, ModelError>> {
        Box::pin(async { Err(ModelError::NoModel) })
    }

    /// Opens a fresh chat under the read-only agent, or says why it could not.
    fn open_chat(&self, _request: ChatRequest) -> BoxFuture<'_, Result<(), String>> {
        Box::pin(async { Err("this host has no chat".to_owned()) })
    }

    /// Where tokens go when there is no keyring. Without one they go to an owner-only file.
    fn secrets(&self) -> Option<&dyn SecretStore> {
        None
    }
}

pub trait SecretStore: Send + Sync {
    fn read(&self, name: String) -> BoxFuture<'_, Result<Option<String>, String>>;
    fn write(&self, name: String, value: String) -> BoxFuture<'_, Result<(), String>>;
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Status, colleagues or conversations may have changed. Bursts are merged.
    Changed,
    /// Something that the user should hear of, once.
    Notice(Box<Notice>),
    /// Background work failed and is tried again.
    Fault(Failure),
}

/// A yes-or-no question for the person, to be shown whole and as plain text. A blank line ends
/// its headline. It never holds a colleague's text.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Prompt {
    pub message: String,
    /// The label of "yes".
    pub action: String,
}

/// What to put into a chat. Hosts execute a chat's query, so it holds nothing from a colleague.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ChatRequest {
    pub query: String,
}

impl ChatRequest {
    pub(crate) fn to_answer(id: &RequestId) -> Self {
        let query = format!(
            "A colleague has asked a question. Read it by calling list_inbox with request_id {id}, \
             find the answer in this workspace, and send it with reply_message."
        );
        Self { query }
    }

    pub(crate) fn to_continue(exchange: &Exchange) -> Self {
        let news = match (exchange.direction, &exchange.file) {
            (Direction::Outgoing, _) => "answered my question",
            (Direction::Incoming, Some(_)) => "sent me a file, which is at its saved_path",
            (Direction::Incoming, None) => "asked me a question",
        };
        let query = format!(
            "A colleague has {news}. Call list_inbox with request_id {}, and tell me what it means \
             for my work.",
            exchange.request_id
        );
        Self { query }
    }
}
