//! Whatever waits for a person's approval.

use std::path::PathBuf;

use rusqlite::params;

use super::{
    Topics, contents, messages,
    sql::{Columns, Read, Sql, to_json},
};
use crate::model::{Content, Draft, DraftKind, Millis, Origin, RequestId, Result};

const SELECT: &str = "SELECT id, revision, origin, relay, peer_id, peer_key, peer_name, time,
    guard_override, was_shown, follows, route, corrects, refers_to,
    file_path, file_source, file_name, file_size, file_sha256
    FROM drafts";

pub(crate) struct Drafts<'a>(pub(super) &'a Sql<'a>);

impl Drafts<'_> {
    pub fn insert(&self, draft: &Draft) -> Result<()> {
        let file = match &draft.kind {
            DraftKind::File { path, source, file } => Some((path, source, file)),
            _ => None,
        };
        let values = params![
            draft.id.as_str(),
            draft.revision,
            draft.origin.to_string(),
            draft.kind.question().map(RequestId::as_str),
            draft.recipient.relay.to_string(),
            draft.recipient.id.as_str(),
            draft.recipient.key.to_string(),
            draft.recipient.name,
            draft.time,
            contents::insert(self.0, &draft.content)?,
            draft.guard_override,
            file.map(|(path, ..)| path.to_string_lossy()),
            file.map(|(_, source, _)| source.to_string_lossy()),
            file.map(|(.., facts)| &facts.name),
            file.map(|(.., facts)| facts.size as i64),
            file.map(|(.., facts)| &facts.sha256),
            matches!(draft.kind, DraftKind::Correction { .. }),
            draft.follows.as_ref().map(RequestId::as_str),
            draft.route.as_ref().map(to_json),
        ];
        let sql = "INSERT INTO drafts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.0.change(Topics::MESSAGES, sql, values).map(drop)
    }

    pub fn get(&self, id: &RequestId) -> Result<Option<Draft>> {
        let found = self.0.first(&format!("{SELECT} WHERE id = ?"), [id.as_str()], read)?;
        found.map(|draft| self.with_content(draft)).transpose()
    }

    /// Takes the id as a person or a model typed it.
    pub fn named(&self, typed: &str) -> Result<Option<Draft>> {
        typed.parse().ok().map_or(Ok(None), |id| self.get(&id))
    }

    /// Oldest first.
    pub fn all_of(&self, origin: Origin) -> Result<Vec<Draft>> {
        let mut drafts = Vec::new();
        let sql = format!("{SELECT} WHERE origin = ? ORDER BY seq");
        self.0.each(&sql, [origin.to_string()], read, |draft| {
            drafts.push(self.with_content(draft)?);
            Ok(true)
        })?;
        Ok(drafts)
    }

    pub fn count(&self, origin: Origin) -> Result<u32> {
        self.0.value("SELECT count(*) FROM drafts WHERE origin = ?", [origin.to_string()])
    }

    /// How many of the answerer's drafts wait, and how many of their questions have been read.
    pub fn count_answers(&self) -> Result<(u32, u32)> {
        let sql =
            "SELECT coalesce(sum(count), 0), coalesce(sum(count * is_read), 0) FROM open_totals
                   WHERE progress = 'awaiting_approval'";
        Ok(self.0.first(sql, [], |row| Ok((row.get()?, row.get()?)))?.unwrap_or_default())
    }

    pub fn mark_shown(&self, id: &RequestId, revision: u32) -> Result<()> {
        let sql = "UPDATE drafts SET was_shown = 1 WHERE id = ? AND revision = ? AND NOT was_shown";
        self.0.change(Topics::NONE, sql, params![id.as_str(), revision]).map(drop)
    }

    /// Says whether there was one.
    pub fn remove(&self, id: &RequestId) -> Result<bool> {
        Ok(self.0.change(Topics::MESSAGES, "DELETE FROM drafts WHERE id = ?", [id.as_str()])? > 0)
    }

    /// Removes the replies that wait for review of a question which has its reply now.
    pub fn remove_replies_to(&self, question: &RequestId) -> Result<()> {
        let sql = "DELETE FROM drafts WHERE refers_to = ? AND +origin != 'dialog'";
        self.0.change(Topics::MESSAGES, sql, [question.as_str()]).map(drop)
    }

    /// Removes what dialogs have left behind whose host ended: all that is older than `time`, and
    /// all but the newest `most`.
    pub fn remove_abandoned(&self, time: Millis, most: u32) -> Result<()> {
        let sql = "DELETE FROM drafts WHERE origin = 'dialog' AND (time < ? OR seq IN (
                       SELECT seq FROM drafts WHERE origin = 'dialog' ORDER BY seq DESC LIMIT -1 OFFSET ?))";
        self.0.change(Topics::NONE, sql, params![time, most]).map(drop)
    }

    fn with_content(&self, draft: Draft) -> Result<Draft> {
        Ok(Draft { content: contents::of(self.0, "drafts", &draft.id)?, ..draft })
    }
}

fn read(row: &mut Columns) -> Read<Draft> {
    Ok(Draft {
        id: row.parse()?,
        revision: row.get()?,
        origin: row.parse()?,
        recipient: messages::read_counterpart(row)?,
        time: row.get()?,
        guard_override: row.get()?,
        was_shown: row.get()?,
        follows: row.parse_if_set()?,
        route: row.json_if_set()?,
        kind: read_kind(row)?,
        content: Content::default(),
    })
}

fn read_kind(row: &mut Columns) -> Read<DraftKind> {
    match (row.get()?, row.parse_if_set()?) {
        (true, Some(question)) => return Ok(DraftKind::Correction { question }),
        (false, Some(question)) => return Ok(DraftKind::Reply { question }),
        (_, None) => {}
    }
    let Some(path) = row.parse_if_set::<PathBuf>()? else { return Ok(DraftKind::Question) };
    let source = row.parse()?;
    let file = messages::read_file_facts(row)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
    Ok(DraftKind::File { path, source, file })
}
