//! Follows our mail until `model::waiting` says that the wait is over.

use std::time::Duration;

use talk2copilot_protocol::{Availability, ProfileId};
use tokio::time::Instant;

use crate::{
    account::Account,
    link::Link,
    mail::{
        outbox,
        transfers::{self, Transfer},
    },
    model::{
        Content, Error, LinkState, Mail, RequestId, Result, Standing,
        limits::RECEIPT_TIME,
        waiting::{Ending, Look, Wait},
    },
    store::{ProfileRecords, Topics},
};

/// Where our mail is, while a call waits.
pub(crate) enum Whereabouts {
    Standing { to: ProfileId, standing: Standing },
    Transfer(Transfer),
}

pub(crate) struct Waited {
    pub look: Look,
    pub ending: Ending,
    /// The colleague's reply, if the wait has ended with one.
    pub reply: Option<(Mail, Content)>,
    /// Why the relay is out of reach, if it is.
    pub trouble: Option<Error>,
}

pub(crate) struct Waiter<'a> {
    pub account: &'a Account,
    pub link: &'a Link,
    /// When the host cuts the call off, however long the relay and the user have taken before.
    pub deadline: Option<Instant>,
    pub report: &'a (dyn Fn(Whereabouts) + Send + Sync),
}

/// Unlike a message, a file is given up when its call is: that is the user's Cancel.
struct CancelOnDrop<'a>(&'a Waiter<'a>, &'a RequestId);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        // A window that reloads takes the transfer up again. One that has ended needs nothing.
        if !self.0.link.closing.is_cancelled() {
            transfers::cancel(self.0.account, &[], self.1.as_str()).ok();
        }
    }
}

impl Waiter<'_> {
    pub async fn wait(&self, id: &RequestId, wait: Wait) -> Result<Waited> {
        let (clock, store) = (&self.account.clock, &self.account.store);
        let changes = store.changes.subscribe(Topics::MESSAGES | Topics::PEOPLE | Topics::LINK);
        let (started, mut reported) = (clock.instant(), None);
        loop {
            let (look, is_overdue) =
                (store.read(|records| self.look(records, id))?, self.is_overdue());
            let waited = clock.instant() - started;
            if let Some(ending) = wait.verdict(&look, waited, is_overdue) {
                return self.conclude(look, ending, wait);
            }
            if reported.replace(look.standing.clone()).as_ref() != Some(&look.standing) {
                (self.report)(Whereabouts::Standing {
                    to: look.mail.delivery.peer.id,
                    standing: look.standing,
                });
            }
            let marks =
                [wait.length, RECEIPT_TIME].into_iter().filter(|time: &Duration| *time > waited);
            let next =
                marks.map(|time| started + time).chain(self.deadline.filter(|_| !is_overdue)).min();
            tokio::select! {
                _ = changes.next() => {}
                () = clock.sleep_until_instant(next) => {}
                () = self.link.closing.cancelled() => return Err(Error::Cancelled),
            }
        }
    }

    /// Gives our file once its transfer has ended, or at the deadline. The transfer bounds this
    /// wait, since it ends when it has stood still for three minutes.
    pub async fn follow_transfer(&self, id: &RequestId) -> Result<Mail> {
        let running = CancelOnDrop(self, id);
        let store = &self.account.store;
        let (changes, mut reported) =
            (store.changes.subscribe(Topics::MESSAGES | Topics::FIGURES), None);
        let mail = loop {
            let mail = store.read(|records| records.messages().named(id.as_str()))?;
            if !mail.is_transferring() || self.is_overdue() {
                break mail;
            }
            let transfer =
                self.link.status().transfers.into_iter().find(|each| each.request_id == *id);
            if let Some(transfer) =
                transfer.filter(|now| reported.replace(now.done) != Some(now.done))
            {
                (self.report)(Whereabouts::Transfer(transfer));
            }
            tokio::select! {
                _ = changes.next() => {}
                () = self.account.clock.sleep_until_instant(self.deadline) => {}
                () = self.link.closing.cancelled() => return Err(Error::Cancelled),
            }
        };
        // A file that outlasts its call goes on.
        std::mem::forget(running);
        // The caller learns of a failure here. A reply that has already come is left for `wait_reply`.
        if mail.failure().is_some() {
            store.write(|records| records.messages().set_unread(id, false))?;
        }
        Ok(mail)
    }

    fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| self.account.clock.instant() >= deadline)
    }

    fn look(&self, records: &ProfileRecords, id: &RequestId) -> Result<Look> {
        let unknown = || Error::UnknownRequest { request_id: id.to_string() };
        let mail = records.messages().get(id)?.ok_or_else(unknown)?;
        let link = self.link.status().state;
        let presence = records.room_mates().get(&mail.peer().id)?.map(|peer| peer.presence);
        let presence = presence.unwrap_or_default();
        let offline = !presence.online || link == LinkState::Trouble;
        Ok(Look {
            standing: outbox::standing(records, &mail)?,
            link,
            offline,
            away: offline || presence.availability != Availability::Available,
            incoming: records.unread().unattended_from(mail.peer().key)?,
            mail,
        })
    }

    fn conclude(&self, look: Look, ending: Ending, wait: Wait) -> Result<Waited> {
        let mut reply = None;
        if matches!(ending, Ending::Replied | Ending::Failed | Ending::FileEnded) {
            // The caller has it now, so the user need not be notified.
            reply = self.account.store.write_unsynced(|records| {
                let messages = records.messages();
                messages.set_unread(look.mail.request_id(), false)?;
                if !look.mail.is_replied() {
                    return Ok(None);
                }
                if wait.is_for_model {
                    records.agent_reads().note_read(look.mail.id())?;
                }
                // A correction may have come since the look.
                let exchange = messages.exchange(look.mail.clone())?;
                let reply = exchange.reply();
                reply.map(|reply| Ok((reply.clone(), messages.content(reply.id())?))).transpose()
            })?;
        }
        let status = self.link.status();
        let trouble = (status.state == LinkState::Trouble).then(|| status.trouble());
        Ok(Waited { look, ending, reply, trouble })
    }
}
