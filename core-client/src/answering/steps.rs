//! The model's work on a question, step by step, for a host that shows it as it happens.

use std::{collections::HashMap, sync::Mutex};

use serde::Serialize;
use talk2copilot_protocol::FileRead;
use talk2copilot_workspace::is_received;
use ts_rs::TS;

use crate::{
    model::RequestId,
    store::{Changes, Topics, lock},
};

/// How many files one step names.
const FILES_NAMED: usize = 5;

/// It holds nothing that the colleague or the model has written, so that it can stand in a chat
/// whose history another agent may read.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum WorkStep {
    /// The model has this request, counted from 1.
    Asking { request: u32 },
    /// It is shown lines of the files at `paths`, and of `more` others.
    Reading { paths: Vec<String>, more: usize },
}

impl WorkStep {
    pub(super) fn reading(read: &[FileRead]) -> Self {
        let mut paths = Vec::from_iter(read.iter().map(|file| file.path.clone()));
        paths.dedup();
        let count = paths.len();
        // The colleague has named the files that they sent.
        paths.retain(|path| !is_received(path));
        paths.truncate(FILES_NAMED);
        Self::Reading { more: count - paths.len(), paths }
    }
}

/// The steps of the answers that are under way, and of those that have ended since the last one
/// began. They are not stored, since a restart begins an answer again.
pub(crate) struct Steps {
    latest: Mutex<HashMap<RequestId, Vec<WorkStep>>>,
    changes: Changes,
}

impl Steps {
    pub(super) fn new(changes: Changes) -> Self {
        Self { latest: Mutex::default(), changes }
    }

    /// Empty unless this process is answering that question, or has answered it last.
    pub fn of(&self, request_id: &str) -> Vec<WorkStep> {
        let id = request_id.parse::<RequestId>().ok();
        id.and_then(|id| lock(&self.latest).get(&id).cloned()).unwrap_or_default()
    }

    pub(super) fn start(&self, question: &RequestId, is_under_way: impl Fn(&RequestId) -> bool) {
        let mut latest = lock(&self.latest);
        latest.retain(|id, _| is_under_way(id));
        latest.insert(question.clone(), Vec::new());
    }

    pub(super) fn note(&self, question: &RequestId, step: WorkStep) {
        if let Some(steps) = lock(&self.latest).get_mut(question) {
            steps.push(step);
            steps.dedup();
        }
        self.changes.tell(Topics::FIGURES);
    }
}
