//! The incoming questions that are open, the answerer's notes on them, and the statuses that tell
//! their askers.

use rusqlite::params;

use super::{
    Topics, messages,
    sql::{Sql, unless_damaged},
};
use crate::model::{Counterpart, Mail, RequestId, Result, Standing, Work};

pub(crate) struct Questions<'a>(pub(super) &'a Sql<'a>);

impl Questions<'_> {
    pub fn work(&self, id: &RequestId) -> Result<Work> {
        let sql =
            "SELECT id, admitted, attempts, rests_until, in_chat, parked, requested, announced,
                       revision, instruction, might_know
                   FROM messages JOIN work ON message = seq WHERE id = ?";
        let work = self.0.first(sql, [id.as_str()], |row| {
            Ok(Work {
                admitted: row.skip().get()?,
                attempts: row.get()?,
                rests_until: row.get()?,
                in_chat: row.get()?,
                parked: row.parse_if_set()?,
                requested: row.get()?,
                announced: row.get()?,
                revision: row.get()?,
                instruction: row.get()?,
                might_know: row.parse_if_set()?,
            })
        })?;
        Ok(work.unwrap_or_default())
    }

    /// Saves the notes, and has triage look at the question again.
    pub fn save_for_triage(&self, id: &RequestId, work: &Work) -> Result<()> {
        self.write_work(id, work, true)
    }

    /// Saves the notes on a question whose next step is decided.
    pub fn save_work(&self, id: &RequestId, work: &Work) -> Result<()> {
        self.write_work(id, work, false)
    }

    fn write_work(&self, id: &RequestId, work: &Work, needs_triage: bool) -> Result<()> {
        let sql = "UPDATE work SET (admitted, attempts, rests_until, in_chat, parked, requested, announced,
                       revision, needs_triage, instruction, might_know)
                       = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
                   WHERE message = (SELECT seq FROM messages WHERE id = ?1)
                       AND (admitted, attempts, rests_until, in_chat, parked, requested, announced,
                       revision, needs_triage, instruction, might_know)
                       IS NOT (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)";
        let values = params![
            id.as_str(),
            work.admitted,
            work.attempts,
            work.rests_until,
            work.in_chat,
            work.parked.map(|hold| hold.to_string()),
            work.requested,
            work.announced,
            work.revision,
            needs_triage,
            work.instruction,
            work.might_know.as_ref().map(|id| id.as_str()),
        ];
        let topics = if needs_triage { Topics::QUESTIONS } else { Topics::NONE };
        self.0.change(topics, sql, values).map(drop)
    }

    /// Takes a question that has its reply off the answerer's lists.
    pub fn close(&self, id: &RequestId) -> Result<()> {
        let sql = "UPDATE work SET requested = 0, needs_triage = 0, instruction = NULL
                   WHERE message = (SELECT seq FROM messages WHERE id = ?) AND (requested OR needs_triage)";
        self.0.change(Topics::NONE, sql, [id.as_str()]).map(drop)
    }

    /// Those that are new, or whose notes have changed, oldest first.
    pub fn needing_triage(&self) -> Result<Vec<Mail>> {
        let clauses =
            "seq IN (SELECT message FROM work WHERE needs_triage) AND +awaits = 'us' ORDER BY seq";
        messages::all(self.0, clauses, [])
    }

    /// Those that the user has asked the model for and that nothing holds, oldest first.
    pub fn requested(&self) -> Result<Vec<Mail>> {
        let clauses = "seq IN (SELECT message FROM work WHERE requested)
                       AND +awaits = 'us' AND progress = 'delivered' ORDER BY seq";
        messages::all(self.0, clauses, [])
    }

    /// A question whose text is damaged is never ready, since every try at it would fail.
    pub fn is_ready_for_model(&self, id: &RequestId) -> Result<bool> {
        let messages = messages::Messages(self.0);
        let read = || match messages.get(id)?.filter(Mail::is_ready_for_model) {
            Some(_) => self.work(id).and_then(|_| messages.content(id)).map(|_| true),
            None => Ok(false),
        };
        Ok(unless_damaged(read())? == Some(true))
    }

    /// Those whose draft waits for review or is being revised, oldest first.
    pub fn with_draft(&self) -> Result<Vec<Mail>> {
        let clauses = "id IN (SELECT id FROM drafts WHERE origin = 'answerer') AND +awaits = 'us' ORDER BY seq";
        messages::all(self.0, clauses, [])
    }

    /// How many each asker has in each state. One to which the user's agent has drafted a reply
    /// is left out, since that draft stands for it.
    pub fn totals(&self) -> Result<Vec<(Counterpart, Standing, u32)>> {
        let sql = "SELECT relay, peer_id, peer_key, '', progress, nullif(reason, ''), sum(count) FROM (
                       SELECT relay, peer_id, peer_key, progress, reason, count FROM open_totals
                       UNION ALL
                       SELECT relay, peer_id, peer_key, progress, progress_reason, -1
                       FROM deliveries WHERE +awaits = 'us' AND message IN (
                           SELECT messages.seq FROM drafts CROSS JOIN messages ON messages.id = drafts.refers_to
                           WHERE origin = 'agent'))
                   GROUP BY 1, 2, 3, 5, 6";
        self.0.all(sql, [], |row| {
            Ok((messages::read_counterpart(row)?, messages::read_standing(row)?, row.get()?))
        })
    }

    /// Saves a question, and numbers a change of its progress so that the asker is told.
    pub fn save_progress(&self, question: &mut Mail, progress: Standing) -> Result<()> {
        if question.delivery.progress == progress {
            return Ok(());
        }
        let sql =
            "UPDATE status_counters SET newest = min(newest + 1, 4294967295) RETURNING newest";
        (question.delivery.progress, question.delivery.counter) =
            (progress, Some(self.0.value(sql, [])?));
        messages::Messages(self.0).save(question)
    }

    /// Those whose progress has changed since the status numbered `counter`.
    pub fn changed_since(&self, counter: u32) -> Result<Vec<Mail>> {
        let clauses = "seq IN (SELECT message FROM deliveries INDEXED BY deliveries_to_tell
                               WHERE awaits = 'us' AND counter > ?) ORDER BY counter";
        messages::all(self.0, clauses, [counter])
    }

    /// The counter of the newest status that the relay is known to have.
    pub fn status_told(&self) -> Result<u32> {
        self.0.value("SELECT told FROM status_counters", [])
    }

    pub fn note_status_told(&self, counter: u32) -> Result<()> {
        let sql = "UPDATE status_counters SET told = ?1 WHERE told != ?1";
        self.0.change(Topics::NONE, sql, [counter]).map(drop)
    }
}
