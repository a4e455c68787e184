//! File transfers. The process that holds the connection runs all of its profile's, whichever
//! process started them. Frames go in and come out; the session moves them.

mod digest;
mod folder;
mod incoming;
mod outgoing;
mod pace;
mod part;
mod receiving;
mod source;
#[cfg(test)]
mod tests;

use std::{collections::VecDeque, time::Duration};

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use talk2copilot_protocol::{
    Card, Class, Envelope, FileSignal, Kind, MessageId, PersonKey, ProfileId, StatusContent,
    Visibility,
};
use ts_rs::TS;

pub(crate) use self::source::{Inspected, inspect, inspect_again};
use self::{folder::Folder, incoming::Incoming, outgoing::Outgoing};
use super::{Mailer, outbox::save_delivery};
use crate::{
    account::Account,
    model::{
        Direction, Error, LinkState, Mail, Millis, OwnReason, Rejection, RequestId, Result,
        Standing, State, millis, start_of,
    },
    store::{ProfileRecords, unless_damaged},
};

/// How long a transfer may stand still: two minutes' absence, and the back-off that follows it.
const PATIENCE: Duration = Duration::from_secs(180);
/// How often progress is shown and timers are looked at, while any transfer runs.
pub(crate) const TICK: Duration = Duration::from_millis(200);
/// Small frames that may wait to be sent. The rounds make up for any that is dropped.
const QUEUED_FRAMES: usize = 256;
/// Ended transfers that are remembered, so that an offer still on its way does not restart one.
const ENDINGS_KEPT: usize = 64;

/// A transfer that is under way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Transfer {
    pub request_id: RequestId,
    pub direction: Direction,
    pub colleague: ProfileId,
    /// Already made safe, if it is a colleague's.
    pub name: String,
    pub size: u64,
    /// How many bytes the receiver has.
    pub done: u64,
}

struct Frame {
    to: Card,
    id: MessageId,
    class: Class,
    kind: Kind,
    plain: Vec<u8>,
}

impl Frame {
    fn chunk(to: &Card, id: MessageId, kind: Kind, plain: Vec<u8>) -> Self {
        Self { to: to.clone(), id, class: Class::Chunk, kind, plain }
    }
}

#[derive(Default)]
pub(crate) struct Transfers {
    outgoing: Vec<Outgoing>,
    incoming: Vec<Incoming>,
    ended: VecDeque<(PersonKey, MessageId, Rejection)>,
    queued: VecDeque<Frame>,
}

/// Where received files are. It is made if need be, so that it can be opened.
pub(crate) fn folder(account: &Account) -> Result<std::path::PathBuf> {
    Folder::of(&account.places).create().map_err(Error::file(account.places.files()))?;
    Ok(account.places.files())
}

/// Ends one of our transfers, or one of those that are `running`. The receiver's parts are removed.
pub(crate) fn cancel(account: &Account, running: &[Transfer], request_id: &str) -> Result<()> {
    let typed = request_id.trim().to_lowercase();
    let running = running.iter().find(|each| each.request_id.as_str() == typed);
    account.store.write(|records| match (running, records.messages().named(request_id)) {
        (_, Ok(mail)) if mail.is_transferring() => {
            give_up(records, mail, given_up(OwnReason::Cancelled))
        }
        (Some(running), Err(_)) => records.update(|state| {
            state.cancelled_transfers.insert(0, running.request_id.clone());
            state.cancelled_transfers.truncate(ENDINGS_KEPT);
        }),
        _ => Err(Error::NoTransfer { request_id: start_of(&typed) }),
    })
}

fn given_up(reason: OwnReason) -> Standing {
    Standing::because(State::Refused, reason)
}

fn give_up(records: &ProfileRecords, mut mail: Mail, ending: Standing) -> Result<()> {
    if mail.message.file.as_ref().is_some_and(|file| file.has_left) {
        let unsure = Standing::because(ending.state, OwnReason::MayHaveArrived);
        return save_delivery(records, mail, |mail| mail.note_transport(unsure));
    }
    if ending == given_up(OwnReason::Cancelled) {
        // The user did this, and need not be told of it.
        mail.note_transport(ending);
        return records.messages().save(&mail);
    }
    save_delivery(records, mail, |mail| mail.note_transport(ending))
}

impl Transfers {
    /// For a process that has just taken the connection over. No earlier one is still writing.
    pub fn start(account: &Account) -> Result<Self> {
        let folder = Folder::of(&account.places);
        folder.remove_parts();
        account.store.write(|records| {
            records.update(|state| state.filing.take().inspect(|name| folder.remove(name)))
        })?;
        Ok(Self::default())
    }

    pub fn progress(&self) -> Vec<Transfer> {
        let outgoing = self.outgoing.iter().map(Outgoing::progress);
        outgoing.chain(self.incoming.iter().map(Incoming::progress)).collect()
    }

    /// Whatever was on its way over the last connection may be lost.
    pub fn reconnected(&mut self) {
        self.outgoing.iter_mut().for_each(Outgoing::pause);
        let losses: Vec<Frame> = self.incoming.iter().map(Incoming::lost).collect();
        losses.into_iter().for_each(|frame| self.queue(frame));
    }

    /// Brings the transfers in line with the records and the clock.
    pub fn tend(&mut self, account: &Account, link: LinkState) -> Result<()> {
        let now = account.clock.now();
        // The receiver's last word may be waiting on the relay.
        if link != LinkState::Connecting {
            self.tend_outgoing(account, link == LinkState::Connected, now)?;
        }
        if !self.incoming.is_empty() {
            self.tend_incoming(account, now)?;
        }
        Ok(())
    }

    fn tend_outgoing(&mut self, account: &Account, connected: bool, now: Millis) -> Result<()> {
        let chunks_in_flight = account.settings()?.chunks_in_flight as usize;
        account.store.write(|records| {
            let mut running = Vec::new();
            for mut mail in records.messages().transferring()? {
                let known = self.outgoing.iter().position(|each| each.id == mail.delivery.wire_id);
                let transfer = match known {
                    Some(index) => Some(self.outgoing.swap_remove(index)),
                    None => unless_damaged(Outgoing::load(records, &mail))?.flatten(),
                };
                let peer = records.room_mates().find(mail.peer())?;
                let (Some(mut transfer), Some(peer)) = (transfer, peer) else {
                    give_up(records, mail, State::Unreachable.into())?;
                    continue;
                };
                match transfer.tend(connected && peer.presence.online, chunks_in_flight, now) {
                    Ok(()) => {
                        transfer.note_activity(&mut mail);
                        records.messages().save(&mail)?;
                        running.push(transfer);
                    }
                    Err(reason) => {
                        give_up(records, mail, given_up(reason))?;
                        self.outgoing.push(transfer);
                    }
                }
            }
            for ended in std::mem::replace(&mut self.outgoing, running) {
                // A receiver that has the whole file ignores this.
                self.queue(ended.cancellation());
            }
            records.forget_ended_file_sources()
        })
    }

    /// Takes a chunk of any kind. What cannot be opened or understood counts as lost.
    pub fn take(
        &mut self,
        mailer: &Mailer,
        envelope: &Envelope,
        visibility: Visibility,
    ) -> Result<()> {
        let header = &envelope.header;
        let find = |records: &ProfileRecords| {
            records.room_mates().with_key(&header.peer_id, header.peer_key)
        };
        let Some(sender) = mailer.account.store.read(find)? else { return Ok(()) };
        let Some(plain) = mailer.open(&sender.card, envelope) else { return Ok(()) };
        match (header.kind, header.kind.eq(&Kind::FILE_SIGNAL).then(|| FileSignal::decode(&plain)))
        {
            (Kind::FILE_OFFER, _) => {
                self.take_offer(mailer, &sender.card, header.id, &plain, visibility)
            }
            (Kind::FILE_DATA, _) => self.take_data(mailer, &sender.card, header.id, &plain),
            (_, Some(Ok(FileSignal::Cancelled))) => {
                self.incoming.retain(|each| !each.is(sender.card.key, header.id));
                Ok(())
            }
            (_, Some(Ok(signal))) => {
                let is_meant =
                    |each: &&mut Outgoing| each.id == header.id && each.peer.key == sender.card.key;
                self.outgoing
                    .iter_mut()
                    .filter(is_meant)
                    .for_each(|each| each.take(signal, mailer.account.clock.now()));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub fn has_frame(&self) -> bool {
        !self.queued.is_empty() || self.outgoing.iter().any(Outgoing::has_frame)
    }

    /// Signals go first, then the transfers take turns.
    pub fn next_frame(&mut self, mailer: &Mailer) -> Result<Option<Bytes>> {
        if !self.queued.is_empty() {
            return Ok(self.next_signal(mailer));
        }
        let Some(turn) = self.outgoing.iter().position(Outgoing::has_frame) else {
            return Ok(None);
        };
        self.outgoing.rotate_left(turn + 1);
        let Some(transfer) = self.outgoing.last_mut() else { return Ok(None) };
        let frame = transfer.next_frame(mailer.account.clock.now());
        // Either a cancel is committed before this, and the file stays incomplete, or after it.
        let may_leave = !transfer.has_sent_all()
            || mailer.account.store.write(|records| {
                let running =
                    records.messages().sent_as(transfer.id)?.filter(Mail::is_transferring);
                let Some(mut mail) = running else { return Ok(false) };
                mail.message.file.iter_mut().for_each(|file| file.has_left = true);
                records.messages().save(&mail).map(|()| true)
            })?;
        Ok(frame.filter(|_| may_leave).and_then(|frame| seal(mailer, frame)))
    }

    pub fn next_signal(&mut self, mailer: &Mailer) -> Option<Bytes> {
        seal(mailer, self.queued.pop_front()?)
    }

    fn queue(&mut self, frame: Frame) {
        if self.queued.len() < QUEUED_FRAMES {
            self.queued.push_back(frame);
        }
    }

    fn queue_status(&mut self, to: &Card, id: MessageId, status: &StatusContent) {
        self.queue(Frame {
            class: Class::Status,
            ..Frame::chunk(to, id, Kind::STATUS, status.encode())
        });
    }
}

fn seal(mailer: &Mailer, Frame { to, id, class, kind, plain }: Frame) -> Option<Bytes> {
    mailer.seal(&to, class, kind, id, &plain)
}

fn has_stalled(last_progress: Millis, now: Millis) -> bool {
    now - last_progress > millis(PATIENCE)
}
