//! The answers that this workspace shares, and what each room mate has been told of them.

use std::collections::HashSet;

use rusqlite::{Params, params};
use talk2copilot_protocol::{MessageId, OwnRoom, PersonKey, ProfileId, RelayId};

use super::{
    Topics, answers, contents,
    sql::{Sql, to_json, unless_damaged},
};
use crate::model::{Content, DraftKind, Error, LastCheck, RequestId, Result, Share, told::Told};

pub(crate) struct Shares<'a>(pub(super) &'a Sql<'a>);

/// All of this workspace's shared answers together.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shelf {
    pub id: MessageId,
    /// It rises with every change to them.
    pub version: i64,
    /// The relay has stored every change up to this version, for every room mate.
    pub published: i64,
    pub round: i64,
}

impl Shares<'_> {
    pub fn shelf(&self) -> Result<Shelf> {
        let shelf = self.0.first("SELECT * FROM shelf", [], |row| {
            Ok(Shelf {
                id: row.parse()?,
                version: row.get()?,
                published: row.get()?,
                round: row.get()?,
            })
        });
        shelf?.ok_or(Error::DamagedRecord { request_id: None })
    }

    /// Newest first.
    pub fn all(&self) -> Result<Vec<Share>> {
        self.select("true ORDER BY version DESC", [])
    }

    pub fn count_changed(&self) -> Result<u32> {
        let sql = "SELECT count(*) FROM shares CROSS JOIN answers ON seq = content WHERE freshness = 'changed'";
        self.0.value(sql, [])
    }

    /// The share that this question, or a renewal with this id, belongs to.
    pub fn of_question(&self, id: &RequestId) -> Result<Option<Share>> {
        Ok(self.select("?1 IN (request_id, renewal)", [id.as_str()])?.pop())
    }

    /// Takes the id as a person or a model typed it.
    pub fn named(&self, typed: &str) -> Result<Option<Share>> {
        typed.parse().ok().map_or(Ok(None), |id| self.of_question(&id))
    }

    /// The share that sending this draft would replace in its rooms.
    pub fn replaced_by(&self, draft: &DraftKind) -> Result<Option<Share>> {
        draft.question().map_or(Ok(None), |id| self.of_question(id))
    }

    /// The numbers that they have in the index of answers.
    pub fn numbers(&self) -> Result<HashSet<i64>> {
        Ok(HashSet::from_iter(self.0.all("SELECT content FROM shares", [], |row| row.get())?))
    }

    pub(super) fn with_content(&self, number: i64) -> Result<Option<Share>> {
        Ok(self.select("content = ?", [number])?.pop())
    }

    pub fn content(&self, share: &Share) -> Result<Content> {
        contents::of(self.0, "(SELECT request_id AS id, content FROM shares)", &share.request_id)
    }

    /// Adds or replaces it under a new version, and gives that.
    pub fn put(&self, share: &Share, content: &Content) -> Result<i64> {
        let version = self.remove(share)?;
        let number = contents::insert(self.0, content)?;
        answers::insert(self.0, number, None, content)?;
        let values = params![
            share.request_id.as_str(),
            share.id.to_string(),
            share.title,
            version,
            share.relay.to_string(),
            to_json(&share.rooms),
            share.renewal.as_ref().map(RequestId::as_str),
            number,
        ];
        let sql = "INSERT INTO shares VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        self.0.change(Topics::SHARES, sql, values).map(|_| version)
    }

    /// Gives the shelf's new version. It goes by the clock, so that a restored backup does not give
    /// other words a version that room mates already have.
    pub fn remove(&self, share: &Share) -> Result<i64> {
        let sql = "DELETE FROM shares WHERE request_id = ?";
        self.0.change(Topics::SHARES, sql, [share.request_id.as_str()])?;
        self.0
            .value("UPDATE shelf SET version = max(version + 1, ?) RETURNING version", [self.0.now])
    }

    pub fn note_renewal(&self, share: &Share, renewal: &RequestId) -> Result<()> {
        let sql = "UPDATE shares SET renewal = ? WHERE request_id = ?";
        self.0.change(Topics::FIGURES, sql, [renewal.as_str(), share.request_id.as_str()]).map(drop)
    }

    /// Follows renamed rooms, and forgets those that are gone.
    pub fn follow_rooms(&self, relay: RelayId, own: &[OwnRoom]) -> Result<()> {
        for share in self.select("relay = ?", [relay.to_string()])? {
            let sql = "UPDATE shares SET rooms = ?1 WHERE request_id = ?2 AND rooms != ?1";
            let values = params![to_json(&share.rooms_among(own)), share.request_id.as_str()];
            self.0.change(Topics::SHARES, sql, values)?;
        }
        Ok(())
    }

    pub fn note_round(&self, round: i64) -> Result<()> {
        self.0
            .change(Topics::NONE, "UPDATE shelf SET round = ?1 WHERE round < ?1", [round])
            .map(drop)
    }

    pub fn note_published(&self, version: i64) -> Result<()> {
        let sql = "UPDATE shelf SET published = ?1 WHERE published < ?1";
        self.0.change(Topics::FIGURES, sql, [version]).map(drop)
    }

    /// Whether anyone may hold an answer of ours.
    pub fn has_told_anyone(&self) -> Result<bool> {
        self.0.value("SELECT EXISTS (SELECT * FROM told WHERE has_shares)", [])
    }

    /// A damaged record counts as none, so everything is sent again.
    pub fn told(&self, id: &ProfileId, key: PersonKey) -> Result<Told> {
        let sql = "SELECT data FROM told WHERE peer_key = ? AND peer_id = ?";
        let found = self.0.first(sql, [key.to_string(), id.to_string()], |row| row.json());
        Ok(unless_damaged(found)?.flatten().unwrap_or_default())
    }

    pub fn save_told(&self, id: &ProfileId, key: PersonKey, told: &Told) -> Result<()> {
        let values = params![key.to_string(), id.as_str(), told.has_shares(), to_json(told)];
        self.0
            .change(Topics::NONE, "INSERT OR REPLACE INTO told VALUES (?, ?, ?, ?)", values)
            .map(drop)
    }

    /// For someone who has not been a room mate for a while.
    pub fn note_parted(&self, id: &ProfileId, key: PersonKey) -> Result<()> {
        let mut told = self.told(id, key)?;
        let before = told.clone();
        told.note_parted();
        if told == before { Ok(()) } else { self.save_told(id, key, &told) }
    }

    fn select(&self, clauses: &str, values: impl Params) -> Result<Vec<Share>> {
        let sql = format!(
            "SELECT request_id, id, title, version, relay, rooms, renewal, freshness, checked_at
             FROM shares CROSS JOIN answers ON seq = content WHERE {clauses}"
        );
        self.0.all(&sql, values, |row| {
            Ok(Share {
                request_id: row.parse()?,
                id: row.parse()?,
                title: row.get()?,
                version: row.get()?,
                relay: row.parse()?,
                rooms: row.json()?,
                renewal: row.parse_if_set()?,
                check: LastCheck { freshness: row.get::<String>()?.into(), time: row.get()? }
                    .as_of(self.0.now),
            })
        })
    }
}
