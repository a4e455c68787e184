//! The line that `c2c listen` and `c2c serve` print for an event.

use jiff::{Timestamp, tz::TimeZone};
use serde_json::{Value, json};
use talk2copilot_core::{Direction, LinkState, Notice, NoticeKind, Status, tools::NOTICE};
use talk2copilot_protocol::ProfileId;

use super::{Page, Tone, conversation::beginning};
use crate::{
    model::Lent,
    text::{say, voice},
};

const EXCERPT_CHARS: usize = 100;

/// One event, in both forms.
pub struct Line {
    time: Timestamp,
    tone: Tone,
    pub text: String,
    pub json: Value,
}

impl Line {
    pub fn new(tone: Tone, text: String, json: Value) -> Self {
        Self { time: Timestamp::now(), tone, text, json }
    }

    pub fn saying(event: &str, tone: Tone, message: String) -> Self {
        let json = json!({ "event": event, "message": message });
        Self::new(tone, message, json)
    }

    pub fn missed(count: usize) -> Self {
        let message = say!("events-missed", count);
        Self::saying("missed", Tone::Warning, message)
    }

    pub fn link(status: &Status, model: Option<&Lent>) -> Option<Self> {
        let id = status.profile.id.as_ref()?;
        let (tone, headline) = match (status.link, model) {
            (LinkState::Connecting, _) => return None,
            (LinkState::Connected, None) => (Tone::Good, say!("now-online", id)),
            (LinkState::Connected, Some(model)) => {
                (Tone::Good, say!("now-answering", id, model = model.name()))
            }
            (LinkState::Offline | LinkState::Trouble, _) => (Tone::Warning, say!("now-offline")),
        };
        let out_of_reach = status.profile.out_of_reach.iter().filter(|_| model.is_some());
        let problem =
            status.problem.iter().chain(out_of_reach).map(|problem| problem.message.as_str());
        let text = voice().join(&Vec::from_iter([headline.as_str()].into_iter().chain(problem)));
        let mut line = Self::saying("link", tone, text);
        line.json["state"] = json!(status.link);
        line.json["id"] = json!(id);
        line.json["code"] = json!(status.problem.as_ref().map(|problem| &problem.code));
        Some(line)
    }

    pub fn notice(notice: &Notice, mut json: Value) -> Self {
        let Some(conversation) = &notice.conversation else {
            return Self::new(Tone::Warning, notice.message.clone(), json);
        };
        let id = &conversation.request_id;
        let next = match (notice.kind, conversation.direction) {
            (NoticeKind::Draft, _) => format!("c2c review {id}"),
            (NoticeKind::AnswerChanged, _) => format!("c2c ask-again {id}"),
            (_, Direction::Outgoing) => format!("c2c wait {id}"),
            (_, Direction::Incoming) => format!("c2c inbox {id}"),
        };
        let words = match (&conversation.reply.reply, notice.kind) {
            (Some(reply), NoticeKind::Reply) => reply,
            _ => &conversation.text,
        };
        let excerpt = beginning(words, 1, EXCERPT_CHARS).map(|start| format!("{start}…"));
        let excerpt = excerpt.as_deref().unwrap_or(words.trim_end());
        json["notice"] = NOTICE.into();
        let bar = if excerpt.is_empty() { "" } else { " │ " };
        let text = say!("notice", message = notice.message, next);
        Self::new(Tone::Plain, format!("{text}{bar}{excerpt}"), json)
    }

    pub fn of(mut self, profile: Option<&ProfileId>, is_one_of_several: bool) -> Self {
        self.json["profile"] = json!(profile);
        if let Some(id) = profile.filter(|_| is_one_of_several) {
            self.text = format!("[{id}] {}", self.text);
        }
        self
    }

    pub fn into_page(mut self, as_json: bool) -> Page {
        if as_json {
            self.json["time"] = format!("{:.3}", self.time).into();
            return [&self.json].into_iter().collect();
        }
        let time = self
            .time
            .to_zoned_datetime(TimeZone::system())
            .strftime("%Y-%m-%d %H:%M:%S")
            .to_string();
        let mut page = Page::default();
        page.columns([(self.tone, [time, self.text])]);
        page
    }
}
