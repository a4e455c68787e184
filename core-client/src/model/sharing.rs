//! An answer that its author shares with rooms, and how long a check of its lines counts.

use serde::{Deserialize, Serialize};
use talk2copilot_protocol::{
    Body, CatalogEntry, Freshness, MessageId, OwnRoom, RelayId, RoomName,
    limits::{SHARED_ANSWER_BYTES, TITLE_CHARS},
};
use talk2copilot_workspace::{RECEIVED, is_received};

use super::{
    Content, Dealing, Error, Mail, Millis, Relation, RequestId, Result, limits::CHECK_COUNTS_FOR,
    millis,
};

/// What the author's machine has last found of an answer's cited lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct LastCheck {
    pub freshness: Freshness,
    pub time: Option<Millis>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SharedRoom {
    pub id: i64,
    pub name: RoomName,
}

/// Everything about one of our shared answers but its content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Share {
    /// The id that room mates know it by. It says nothing about the question.
    pub id: MessageId,
    /// The question that it has answered, which may have left the history since.
    pub request_id: RequestId,
    /// Without one, the answer's first sentence stands for it, and changes with it.
    pub title: Option<String>,
    pub version: i64,
    pub relay: RelayId,
    pub rooms: Vec<SharedRoom>,
    /// The question by which the user has last asked for a new draft of it.
    pub renewal: Option<RequestId>,
    pub check: LastCheck,
}

impl Default for LastCheck {
    fn default() -> Self {
        Self { freshness: Freshness::Unknown, time: None }
    }
}

impl LastCheck {
    /// A change stays a change, but an old check no longer shows that there is none.
    pub fn as_of(self, now: Millis) -> Self {
        let counts = self.time.is_some_and(|time| now - time <= millis(CHECK_COUNTS_FOR));
        match self.freshness {
            Freshness::Current if !counts => Self { freshness: Freshness::Unknown, ..self },
            _ => self,
        }
    }

    /// As a colleague has told it. A time in the future would keep it `current` for ever.
    pub fn stated(freshness: Freshness, time: Option<Millis>, now: Millis) -> Self {
        Self { freshness, time: time.map(|time| time.clamp(0, now)) }
    }
}

impl Share {
    pub fn entry(&self) -> CatalogEntry {
        CatalogEntry { id: self.id, version: self.version, freshness: self.check.freshness }
    }

    /// Those of its rooms that still exist, under the names that they have now.
    pub fn rooms_among(&self, own: &[OwnRoom]) -> Vec<SharedRoom> {
        let now = self.rooms.iter().filter_map(|room| {
            let found = own.iter().find(|it| it.id == Some(room.id))?;
            Some(SharedRoom { id: room.id, name: found.name.clone() })
        });
        now.collect()
    }
}

/// Whether the answer to this is the user's to share. That to a renewal replaces a shared one.
pub(crate) fn may_share_answer_to(question: &Mail) -> bool {
    question.is_incoming() && !question.is_stray_reply() && !question.is_renewal()
}

/// Whether the user is offered to ask an answer's author the same again.
pub(crate) fn is_worth_asking_again(freshness: Freshness, author: Relation) -> bool {
    freshness == Freshness::Changed && author.shares_room && author.allows(Dealing::Write)
}

/// What is shared of an answer. It holds nothing of the files that the asker has sent.
pub(crate) fn shareable(mut content: Content) -> Result<Content> {
    if content.body.bytes() > SHARED_ANSWER_BYTES {
        return Err(Error::TooLargeToShare { limit: SHARED_ANSWER_BYTES / 1024 });
    }
    let Body { text, snippet, .. } = &content.body;
    let mut names_one = snippet.iter().chain([text]).any(|text| text.contains(RECEIVED));
    if let Some(provenance) = &mut content.provenance {
        let read = provenance.files.extract_if(.., |file| is_received(&file.path));
        names_one |= read.filter(|file| file.quote.is_some()).count() > 0;
        names_one |= provenance.unverified.iter().any(|file| is_received(&file.path));
    }
    if names_one { Err(Error::AboutAskersFile) } else { Ok(content) }
}

/// The title that a person has typed, on one line. None if it is blank.
pub(crate) fn checked_title(typed: &str) -> Result<Option<String>> {
    let title = on_one_line(typed);
    match title.chars().count() {
        0 => Ok(None),
        1..=TITLE_CHARS => Ok(Some(title)),
        _ => Err(Error::LongTitle { limit: TITLE_CHARS }),
    }
}

/// As much of the start of a text as a title can hold.
pub(crate) fn as_title(text: &str) -> String {
    let line = on_one_line(&text[..text.floor_char_boundary(8 * TITLE_CHARS)]);
    match line.chars().count() {
        ..=TITLE_CHARS => line,
        _ => line.chars().take(TITLE_CHARS - 1).chain(['…']).collect(),
    }
}

/// The sharer's own title, or else the first sentence of the answer.
pub(crate) fn title_of(chosen: Option<&str>, Body { text, .. }: &Body) -> String {
    let is_prose =
        |line: &&str| line.chars().any(char::is_alphanumeric) && !line.starts_with("```");
    let line = text.lines().map(str::trim).find(is_prose).unwrap_or(text);
    let line = line.trim_start_matches(['#', '>', ' ']);
    let ends = [". ", "? ", "! ", "。", "？", "！"].map(|end| Some(line.find(end)? + end.len()));
    as_title(chosen.unwrap_or(&line[..ends.into_iter().flatten().min().unwrap_or(line.len())]))
}

fn on_one_line(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_current_wears_off() {
        let late = millis(CHECK_COUNTS_FOR) + 1;
        for (before, now, after) in [
            (Freshness::Current, late - 1, Freshness::Current),
            (Freshness::Current, late, Freshness::Unknown),
            (Freshness::Changed, late, Freshness::Changed),
        ] {
            assert_eq!(LastCheck { freshness: before, time: Some(0) }.as_of(now).freshness, after);
        }
        let boast = LastCheck::stated(Freshness::Current, Some(Millis::MAX), 0);
        assert_eq!(boast.as_of(late).freshness, Freshness::Unknown);
    }

    #[test]
    fn an_answer_without_a_title_goes_by_its_first_sentence() {
        for (text, title) in [
            ("It is 2.5 s. See `a.rs:3`.", "It is 2.5 s."),
            ("\r\n## Paging\r\n\r\nBy cursor.", "Paging"),
            ("```rust\nlet a = 1;\n```", "let a = 1;"),
            ("每页 50 条。见 `a.rs:3`。", "每页 50 条。"),
        ] {
            assert_eq!(title_of(None, &Body { text: text.into(), ..Body::default() }), title);
        }
        assert_eq!(as_title(&"长".repeat(900)).chars().count(), TITLE_CHARS);
    }
}
