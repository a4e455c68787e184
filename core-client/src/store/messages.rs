//! Inbox and outbox: threads, their messages, and each message's deliveries.

use rusqlite::{Params, params};
use talk2copilot_protocol::{FileFacts, MessageId, PersonKey, ProfileId};

use super::{
    Topics, answers, contents, search,
    sql::{Columns, Read, Sql, unless_damaged},
    unread::UnreadKind,
};
use crate::model::{
    Attachment, Content, Counterpart, Delivery, Direction, Error, Exchange, Mail, Message,
    RequestId, Result, Standing, State, StateReason, start_of,
};

pub(crate) struct Messages<'a>(pub(super) &'a Sql<'a>);

impl Messages<'_> {
    /// A message that refers to or follows another joins that one's thread, and any other starts one.
    pub fn insert(&self, mail: &Mail, content: &Content) -> Result<()> {
        let message = &mail.message;
        let thread = match message.refers_to.as_ref().or(message.follows.as_ref()) {
            Some(earlier) => self.thread_number(earlier)?,
            None => {
                self.0.change(Topics::MESSAGES, "INSERT INTO threads VALUES (NULL, -1, 0)", [])?;
                self.0.db.last_insert_rowid()
            }
        };
        let stored = contents::insert(self.0, content)?;
        let values = params![
            message.id.as_str(),
            thread,
            message.kind.to_string(),
            message.refers_to.as_ref().map(RequestId::as_str),
            mail.is_incoming(),
            message.time,
            stored,
            message.follows.as_ref().map(RequestId::as_str),
            message.revision,
            message.referred_to.as_ref().map(ProfileId::as_str),
        ];
        self.0.change(
            Topics::MESSAGES,
            "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            values,
        )?;
        let number = self.0.db.last_insert_rowid();
        if let Some(Attachment { facts, .. }) = &message.file {
            let values = params![number, facts.name, facts.size as i64, facts.sha256];
            self.0.change(
                Topics::MESSAGES,
                "INSERT INTO files VALUES (?, ?, ?, ?, NULL, 0)",
                values,
            )?;
        }
        if mail.is_reply() && !mail.is_decline() && !mail.is_stray_reply() {
            answers::insert(self.0, stored, Some(mail), content)?;
        }
        if mail.is_incoming() && mail.is_open() {
            self.0.change(Topics::QUESTIONS, "INSERT INTO work (message) VALUES (?)", [number])?;
        }
        self.insert_delivery(mail, content.body.bytes())
    }

    /// Adds a recipient to a message whose text and snippet have this many bytes.
    pub fn insert_delivery(&self, mail: &Mail, bytes: usize) -> Result<()> {
        let Delivery { place, wire_id, is_current, peer, .. } = &mail.delivery;
        let sql = "INSERT INTO deliveries (message, place, wire_id, is_current, relay, peer_name,
                       bytes, peer_id, peer_key, queued_at, transport, progress, sending)
                   SELECT seq, ?, ?, ?, ?, ?, ?, '', '', 0, '', '', 0 FROM messages WHERE id = ?";
        let values = params![
            place,
            wire_id.to_string(),
            is_current,
            peer.relay.to_string(),
            peer.name,
            bytes as i64,
            mail.id().as_str(),
        ];
        self.0.change(Topics::MESSAGES, sql, values)?;
        self.save(mail)?;
        search::note_new_words(self.0, self.thread_number(mail.id())?)
    }

    /// Has this delivery stand for its message. Only that one is ever unread.
    pub fn make_current(&self, id: &RequestId, place: u32) -> Result<()> {
        let sql =
            "UPDATE deliveries SET is_current = place = ?2, unread = iif(place = ?2, unread, NULL)
                   WHERE message = (SELECT seq FROM messages WHERE id = ?1)
                       AND is_current != (place = ?2)";
        self.0.change(Topics::MESSAGES, sql, params![id.as_str(), place]).map(drop)
    }

    /// Writes nothing if nothing has changed.
    pub fn save(&self, mail: &Mail) -> Result<()> {
        let Delivery { place, peer, queued_at, transport, progress, counter, .. } = &mail.delivery;
        let is_waiting_for_us = mail.is_incoming() && mail.is_open();
        let topics = match transport.state {
            _ if is_waiting_for_us => Topics::STATUSES,
            State::Withdrawn | State::Answered if mail.is_incoming() => Topics::WITHDRAWALS,
            _ if mail.message.file.is_some() => Topics::TRANSFERS,
            State::Outbox => Topics::OUTBOX,
            _ => Topics::NONE,
        } | Topics::MESSAGES;
        let topics = if mail.message.has_route { topics | Topics::ROUTES } else { topics };
        let sql =
            "UPDATE deliveries SET (peer_id, peer_key, queued_at, transport, transport_reason,
                       progress, progress_reason, counter, sending, awaits, unread)
                       = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
                   WHERE message = (SELECT seq FROM messages WHERE id = ?1) AND place = ?2
                       AND (peer_id, peer_key, queued_at, transport, transport_reason,
                       progress, progress_reason, counter, sending, awaits, unread)
                       IS NOT (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)";
        let values = params![
            mail.id().as_str(),
            place,
            peer.id.as_str(),
            peer.key.to_string(),
            queued_at,
            transport.state.to_string(),
            transport.reason_code(),
            progress.state.to_string(),
            progress.reason_code(),
            counter,
            mail.is_sending(),
            mail.is_open().then_some(if is_waiting_for_us { "us" } else { "them" }),
            UnreadKind::of(mail).map(|kind| kind.to_string()),
        ];
        if self.0.change(topics, sql, values)? > 0 {
            self.touch_thread(mail.id())?;
        }
        if let Some(Attachment { saved_name, has_left, .. }) = &mail.message.file {
            let sql = "UPDATE files SET saved_name = ?2, has_left = ?3
                       WHERE message = (SELECT seq FROM messages WHERE id = ?1)
                           AND (saved_name, has_left) IS NOT (?2, ?3)";
            self.0.change(
                Topics::MESSAGES,
                sql,
                params![mail.id().as_str(), saved_name, has_left],
            )?;
        }
        Ok(())
    }

    /// Saves mail whose colleague has another id or key now, which triage has to know of.
    pub fn save_and_triage(&self, mail: &Mail) -> Result<()> {
        self.save(mail)?;
        let sql = "UPDATE work SET needs_triage = 1
                   WHERE message = (SELECT seq FROM mail WHERE id = ? AND awaits = 'us')";
        self.0.change(Topics::QUESTIONS, sql, [mail.id().as_str()]).map(drop)
    }

    /// Does nothing for a message that has been trimmed meanwhile, or is damaged.
    pub fn set_unread(&self, id: &RequestId, unread: bool) -> Result<()> {
        let Some(mut mail) = unless_damaged(self.get(id))?.flatten() else { return Ok(()) };
        mail.delivery.unread = unread;
        self.save(&mail)
    }

    /// Saves an exchange whose colleague may have taken another id.
    pub fn save_exchange(&self, exchange: &Exchange) -> Result<()> {
        self.save_and_triage(&exchange.first)?;
        exchange.later.iter().try_for_each(|mail| self.save(mail))?;
        search::note_new_words(self.0, self.thread_number(exchange.first.id())?)
    }

    /// A thread counts as new in the history when it begins, when it closes, and when its last mail
    /// is through.
    fn touch_thread(&self, id: &RequestId) -> Result<()> {
        let sql = "UPDATE threads SET activity = now.activity, touched = (SELECT max(touched) + 1 FROM threads)
                   FROM (SELECT max(iif(awaits IS NULL, sending, 2)) AS activity
                         FROM messages JOIN deliveries ON message = seq WHERE thread = ?1) AS now
                   WHERE seq = ?1 AND threads.activity != now.activity";
        self.0.change(Topics::MESSAGES, sql, [self.thread_number(id)?]).map(drop)
    }

    fn thread_number(&self, id: &RequestId) -> Result<i64> {
        self.0.value("SELECT thread FROM messages WHERE id = ?", [id.as_str()])
    }

    pub fn content(&self, id: &RequestId) -> Result<Content> {
        contents::of(self.0, "messages", id)
    }

    /// With its current delivery.
    pub fn get(&self, id: &RequestId) -> Result<Option<Mail>> {
        first(self.0, "id = ? AND is_current", [id.as_str()])
    }

    /// The message with each of its deliveries, by their places.
    pub fn copies(&self, id: &RequestId) -> Result<Vec<Mail>> {
        all(self.0, "id = ? ORDER BY place", [id.as_str()])
    }

    /// The question or file that a person or a model has named.
    pub fn named(&self, typed: &str) -> Result<Mail> {
        let found = typed.parse().ok().map(|id| self.get(&id)).transpose()?.flatten();
        let unknown = || Error::UnknownRequest { request_id: start_of(typed) };
        found.filter(|mail| mail.message.refers_to.is_none()).ok_or_else(unknown)
    }

    pub fn exchange(&self, first: Mail) -> Result<Exchange> {
        let clauses =
            "thread = (SELECT thread FROM messages WHERE id = ?1) AND refers_to = ?1 ORDER BY seq";
        let exchange = Exchange { later: all(self.0, clauses, [first.id().as_str()])?, first };
        if exchange.first.is_replied() && exchange.reply().is_none() {
            return Err(Error::DamagedRecord { request_id: Some(exchange.first.id().to_string()) });
        }
        Ok(exchange)
    }

    pub fn sent_as(&self, wire_id: MessageId) -> Result<Option<Mail>> {
        first(self.0, "wire_id = ? AND NOT +incoming", [wire_id.to_string()])
    }

    /// The question or file that a colleague has sent under this id.
    pub fn received_as(&self, sender: PersonKey, wire_id: MessageId) -> Result<Option<Mail>> {
        let clauses = "wire_id = ? AND +peer_key = ? AND +incoming AND refers_to IS NULL";
        first(self.0, clauses, [wire_id.to_string(), sender.to_string()])
    }

    /// The outbox, in the order in which it was filled.
    pub fn sending(&self) -> Result<Vec<Mail>> {
        all(self.0, "sending ORDER BY +seq", [])
    }

    /// The part of the outbox that the relay has not taken yet, in the same order.
    pub fn not_yet_stored(&self) -> Result<Vec<Mail>> {
        all(self.0, "sending AND transport = 'outbox' ORDER BY message", [])
    }

    /// Our files that are on their way.
    pub fn transferring(&self) -> Result<Vec<Mail>> {
        all(self.0, "id IN (SELECT request_id FROM sources) AND +sending ORDER BY +seq", [])
    }

    pub fn questions_on_their_way(&self) -> Result<u32> {
        self.0.value("SELECT count(*) FROM mail WHERE sending AND refers_to IS NULL", [])
    }

    /// The open questions that went in one direction, oldest first.
    pub fn open(&self, direction: Direction) -> Result<Vec<Mail>> {
        let awaits = if direction == Direction::Incoming { "us" } else { "them" };
        all(self.0, "awaits = ? ORDER BY +seq", [awaits])
    }

    /// The workspaces with which a question is open, in either direction.
    pub fn with_open_questions(&self) -> Result<Vec<Counterpart>> {
        let sql =
            "SELECT DISTINCT relay, peer_id, peer_key, '' FROM deliveries WHERE awaits IS NOT NULL";
        self.0.all(sql, [], read_counterpart)
    }

    /// The newest open questions that have arrived here from `peer`, or there from us, each with
    /// the counter of its status.
    pub fn open_with(
        &self,
        peer: &Counterpart,
        direction: Direction,
        most: u32,
    ) -> Result<Vec<(MessageId, u32)>> {
        let awaits = if direction == Direction::Incoming { "us" } else { "them" };
        let sql = "SELECT wire_id, coalesce(counter, 0)
                   FROM deliveries INDEXED BY deliveries_by_peer CROSS JOIN messages ON seq = message
                   WHERE peer_key = ? AND awaits = ? AND peer_id = ? AND relay = ? AND NOT sending
                   ORDER BY message DESC LIMIT ?";
        let (key, relay) = (peer.key.to_string(), peer.relay.to_string());
        let values = params![key, awaits, peer.id.as_str(), relay, most];
        self.0.all(sql, values, |row| Ok((row.parse()?, row.get()?)))
    }

    pub fn with_person(&self, key: PersonKey) -> Result<Vec<Mail>> {
        all(self.0, "peer_key = ?", [key.to_string()])
    }

    /// The names under which received files are stored, of one person or of all, newest first.
    pub fn saved_names(&self, from: Option<PersonKey>) -> Result<Vec<String>> {
        let sql = "SELECT saved_name FROM files CROSS JOIN messages ON seq = files.message
                   CROSS JOIN deliveries ON deliveries.message = seq
                   WHERE incoming AND saved_name IS NOT NULL AND peer_key = coalesce(?, peer_key)
                   ORDER BY files.message DESC";
        self.0.all(sql, [from.map(|key| key.to_string())], |row| row.get())
    }
}

fn first(sql: &Sql, clauses: &str, values: impl Params) -> Result<Option<Mail>> {
    sql.first(&format!("SELECT * FROM mail WHERE {clauses}"), values, read)
}

pub(super) fn all(sql: &Sql, clauses: &str, values: impl Params) -> Result<Vec<Mail>> {
    sql.all(&format!("SELECT * FROM mail WHERE {clauses}"), values, read)
}

/// Reads a row of the view `mail`.
pub(super) fn read(row: &mut Columns) -> Read<Mail> {
    let mut message = Message {
        id: row.parse()?,
        kind: row.parse()?,
        refers_to: row.parse_if_set()?,
        follows: row.parse_if_set()?,
        revision: row.get()?,
        referred_to: row.parse_if_set()?,
        has_route: row.get()?,
        direction: if row.get()? { Direction::Incoming } else { Direction::Outgoing },
        time: row.get()?,
        file: None,
    };
    let delivery = Delivery {
        peer: read_counterpart(row)?,
        place: row.get()?,
        wire_id: row.parse()?,
        is_current: row.get()?,
        queued_at: row.get()?,
        transport: read_standing(row)?,
        progress: read_standing(row)?,
        counter: row.get()?,
        unread: row.get::<Option<String>>()?.is_some(),
    };
    if let Some(facts) = read_file_facts(row)? {
        message.file = Some(Attachment { facts, saved_name: row.get()?, has_left: row.get()? });
    }
    Ok(Mail { message, delivery })
}

pub(super) fn read_counterpart(row: &mut Columns) -> Read<Counterpart> {
    Ok(Counterpart { relay: row.parse()?, id: row.parse()?, key: row.parse()?, name: row.get()? })
}

pub(super) fn read_file_facts(row: &mut Columns) -> Read<Option<FileFacts>> {
    let Some(name) = row.get()? else { return Ok(None) };
    Ok(Some(FileFacts { name, size: row.get::<i64>()?.unsigned_abs(), sha256: row.get()? }))
}

pub(super) fn read_standing(row: &mut Columns) -> Read<Standing> {
    Ok(Standing {
        state: row.parse()?,
        reason: row.get::<Option<String>>()?.map(StateReason::from),
    })
}
