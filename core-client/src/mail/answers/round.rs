//! One round of bringing every room mate up to date on our answers.
//!
//! It goes by the shares as they were when it began. Each recipient gets the answers that they lack,
//! and then the catalog that makes their copies complete.

use std::collections::{HashMap, HashSet, VecDeque};

use bytes::Bytes;
use talk2copilot_protocol::{
    Card, Catalog, Class, KeyCode, Kind, Member, MessageId, ProfileId, RoomName, SharedAnswer,
    limits::SHELF_ANSWERS,
};

use super::frame_id;
use crate::{
    mail::Mailer,
    model::{
        Counterpart, Dealing, Result, Share, SharedRoom,
        sharing::title_of,
        told::{Difference, Listed, Told},
    },
    store::{GivenReply, ProfileRecords, Shelf, unless_damaged},
};

/// What may be on its way without a receipt. A question waits behind no more than this.
const FRAMES_IN_FLIGHT: usize = 32;
const BYTES_IN_FLIGHT: usize = 128 * 1024;
/// The recipients whose differences are planned in one commit.
const PLANNED_TOGETHER: usize = 32;

pub(crate) enum RoundStep {
    /// The relay has to name this room's members, for [`Round::note_members`].
    ListMembers(RoomName),
    Send(Bytes),
    Nothing,
}

pub(crate) struct Round {
    pub number: i64,
    shelf: Shelf,
    shares: Vec<Share>,
    replies: Vec<GivenReply>,
    /// The rooms whose members are not known yet, and whether the last has been asked for.
    unlisted: Vec<SharedRoom>,
    is_listing: bool,
    /// Who is in each room of a share. None stands for every room mate.
    members: HashMap<i64, Option<HashSet<KeyCode>>>,
    unplanned: Vec<Card>,
    recipients: HashMap<ProfileId, Recipient>,
    unsent: VecDeque<(ProfileId, Item)>,
    in_flight: HashMap<MessageId, (ProfileId, Item, usize)>,
    /// Each answer is the same for everyone until it is sealed.
    encoded: HashMap<MessageId, Vec<u8>>,
    is_complete: bool,
}

struct Recipient {
    card: Card,
    difference: Difference,
    /// How many of its frames have no receipt yet.
    open: usize,
    refused: Vec<Item>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Item {
    Answer(MessageId),
    Removal(MessageId),
    Shares,
    Replies,
}

impl Round {
    /// None if there is nothing that anyone could be told.
    pub fn begin(mailer: &Mailer) -> Result<Option<Self>> {
        let may_share = mailer.account.policy()?.sharing;
        mailer.account.store.read(|records| {
            let (state, shelf) = (records.state()?, records.shares().shelf()?);
            let (mut shares, mut replies) = (records.shares().all()?, records.answers().given()?);
            shares.retain(|share| may_share && share.relay == mailer.relay);
            replies.retain(|reply| reply.asker.relay == mailer.relay);
            let concerns_all = !shares.is_empty() || records.shares().has_told_anyone()?;
            let is_idle = !concerns_all && replies.is_empty() && shelf.published >= shelf.version;
            if is_idle || !state.relay_carries_answers() {
                return Ok(None);
            }
            let everyone = records.room_mates().all()?;
            let mut mates = Vec::from_iter(everyone.iter().map(|it| &it.peer));
            mates.retain(|mate| {
                let has_asked = || replies.iter().any(|reply| reply.asker.id == mate.card.id);
                mate.keeps_answers() && (concerns_all || has_asked())
            });
            // Those who are online come last in the list, and so are served first.
            mates.sort_by_key(|mate| mate.presence.online);
            let joined = Vec::from_iter(state.rooms.into_iter().filter(|room| room.joined));
            let is_used = |id| shares.iter().any(|share| share.rooms.iter().any(|it| it.id == id));
            let used = joined.iter().filter_map(|room| {
                Some(SharedRoom { id: room.id.filter(|id| is_used(*id))?, name: room.name.clone() })
            });
            let (unlisted, members) = match joined.len() {
                1 => (Vec::new(), used.map(|room| (room.id, None)).collect()),
                _ => (used.collect(), HashMap::new()),
            };
            // A word on a reply that is still in the outbox has to follow in another round.
            let is_complete = replies.iter().all(|reply| reply.has_left);
            replies.retain(|reply| reply.has_left);
            Ok(Some(Self {
                number: records.now().max(shelf.round.saturating_add(1)),
                shelf,
                shares,
                replies,
                unlisted,
                is_listing: false,
                members,
                unplanned: mates.into_iter().map(|mate| mate.card.clone()).collect(),
                recipients: HashMap::new(),
                unsent: VecDeque::new(),
                in_flight: HashMap::new(),
                encoded: HashMap::new(),
                is_complete,
            }))
        })
    }

    /// Whether [`Round::step`] has something to do without any word from the relay.
    pub fn can_step(&self) -> bool {
        let bytes: usize = self.in_flight.values().map(|(.., bytes)| bytes).sum();
        let has_room = self.in_flight.len() < FRAMES_IN_FLIGHT && bytes < BYTES_IN_FLIGHT;
        !self.is_listing && has_room && (!self.unsent.is_empty() || !self.unplanned.is_empty())
    }

    pub fn is_over(&self) -> bool {
        self.unplanned.is_empty() && self.unsent.is_empty() && self.in_flight.is_empty()
    }

    /// Sends no more. It is over once the open receipts have come, which the next round would take
    /// for its own.
    pub fn stop(&mut self) {
        self.is_complete &= self.unplanned.is_empty() && self.unsent.is_empty();
        self.unplanned.clear();
        self.unsent.clear();
    }

    /// Says whether everyone has been told everything.
    pub fn end(self, mailer: &Mailer) -> Result<bool> {
        let is_complete = self.is_complete && self.is_over();
        if is_complete && self.shelf.published < self.shelf.version {
            let version = self.shelf.version;
            mailer
                .account
                .store
                .write_unsynced(|records| records.shares().note_published(version))?;
        }
        Ok(is_complete)
    }

    pub fn step(&mut self, mailer: &Mailer) -> Result<RoundStep> {
        if let Some(room) = self.unlisted.last() {
            self.is_listing = true;
            return Ok(RoundStep::ListMembers(room.name.clone()));
        }
        let Some((to, item)) = self.unsent.pop_front() else {
            return mailer
                .account
                .store
                .write(|records| self.plan(mailer, records))
                .map(|()| RoundStep::Nothing);
        };
        let (id, kind, plain) = self.frame(mailer, &to, item)?;
        let card = &self.recipients[&to].card;
        let frame = plain.and_then(|plain| mailer.seal(card, Class::Shared, kind, id, &plain));
        self.in_flight.insert(id, (to, item, frame.as_ref().map_or(0, Bytes::len)));
        match frame {
            Some(frame) => Ok(RoundStep::Send(frame)),
            None => self.note_receipt(mailer, id, false).map(|_| RoundStep::Nothing),
        }
    }

    /// Without the list the round stops, because a guess could give an answer to the wrong room, or
    /// take it from the right one.
    pub fn note_members(&mut self, members: Option<Vec<Member>>) {
        self.is_listing = false;
        match self.unlisted.pop().zip(members) {
            Some((room, members)) => {
                self.members
                    .insert(room.id, Some(members.into_iter().map(|it| it.person).collect()));
            }
            None => self.stop(),
        }
    }

    /// Says whether the receipt was for a frame of this round.
    pub fn note_receipt(
        &mut self,
        mailer: &Mailer,
        id: MessageId,
        is_stored: bool,
    ) -> Result<bool> {
        let Some((to, item, _)) = self.in_flight.remove(&id) else { return Ok(false) };
        let Some(recipient) = self.recipients.get_mut(&to) else { return Ok(true) };
        recipient.open -= 1;
        recipient.refused.extend((!is_stored).then_some(item));
        self.is_complete &= is_stored;
        if recipient.open == 0
            && let Some(recipient) = self.recipients.remove(&to)
        {
            // Without this commit, the same would only be sent again.
            mailer.account.store.write_unsynced(|records| recipient.settle(records))?;
        }
        Ok(true)
    }

    fn plan(&mut self, mailer: &Mailer, records: &ProfileRecords) -> Result<()> {
        let sender = format!("{} {} {}", mailer.relay, mailer.id, mailer.identity.key());
        let first = self.unplanned.len().saturating_sub(PLANNED_TOGETHER);
        for card in self.unplanned.split_off(first).into_iter().rev() {
            let mut told = records.shares().told(&card.id, card.key)?.by(&sender);
            let peer = Counterpart::new(mailer.relay, &card);
            let is_welcome = mailer.account.people().allows(records, &peer, Dealing::Share)?;
            let Some(difference) = self.update_for(&card, &told, is_welcome, records.now()) else {
                continue;
            };
            told.note_begun(&difference);
            records.shares().save_told(&card.id, card.key, &told)?;
            records.shares().note_round(self.number)?;

            let removals = difference.removed.iter().map(|id| Item::Removal(*id));
            let items = removals.chain(difference.answers.iter().map(|id| Item::Answer(*id)));
            let catalogs = [
                difference.shares.as_ref().map(|_| Item::Shares),
                difference.replies.as_ref().map(|_| Item::Replies),
            ];
            let items = Vec::from_iter(items.chain(catalogs.into_iter().flatten()));
            self.unsent.extend(items.iter().map(|item| (card.id.clone(), *item)));
            let (open, refused) = (items.len(), Vec::new());
            self.recipients.insert(card.id.clone(), Recipient { card, difference, open, refused });
        }
        Ok(())
    }

    /// Someone who is not welcome gets no new words. They still hear whether what they have holds.
    fn update_for(
        &self,
        card: &Card,
        told: &Told,
        is_welcome: bool,
        now: i64,
    ) -> Option<Difference> {
        let person = card.key.code();
        let is_in = |room: &SharedRoom| {
            let members = self.members.get(&room.id);
            members.is_some_and(|members| members.as_ref().is_none_or(|it| it.contains(&person)))
        };
        let may_have = |share: &&Share| is_welcome || told.has_version(share.id, share.version);
        let shares = self.shares.iter().filter(|it| it.rooms.iter().any(is_in)).filter(may_have);
        let replies =
            self.replies.iter().filter(|it| (&it.asker.id, it.asker.key) == (&card.id, card.key));
        let shares = shares.map(|share| (share.entry(), share.check.time)).collect();
        let replies = replies.take(SHELF_ANSWERS).map(|it| (it.entry, it.checked_at)).collect();
        told.difference_to(Listed::new(shares, now), Listed::new(replies, now))
    }

    fn frame(
        &mut self,
        mailer: &Mailer,
        to: &ProfileId,
        item: Item,
    ) -> Result<(MessageId, Kind, Option<Vec<u8>>)> {
        let (shelf, round, difference) =
            (self.shelf.id, self.number, &self.recipients[to].difference);
        let catalog = |listed: &Option<Listed>| {
            let Listed { entries, checked_at, .. } = listed.clone()?;
            Some(Catalog { shelf, round, checked_at, entries }.encode())
        };
        Ok(match item {
            Item::Shares => {
                (frame_id("shares", shelf, to), Kind::CATALOG, catalog(&difference.shares))
            }
            Item::Replies => {
                (frame_id("replies", shelf, to), Kind::FRESHNESS, catalog(&difference.replies))
            }
            Item::Removal(id) => (frame_id("answer", id, to), Kind::UNSHARED, Some(Vec::new())),
            Item::Answer(id) => {
                (frame_id("answer", id, to), Kind::SHARED_ANSWER, self.encode(mailer, id)?)
            }
        })
    }

    /// None if it has been replaced or taken back since the round began, or cannot be read.
    fn encode(&mut self, mailer: &Mailer, id: MessageId) -> Result<Option<Vec<u8>>> {
        let Some(share) = self.shares.iter().find(|share| share.id == id) else { return Ok(None) };
        if !self.encoded.contains_key(&id) {
            let content = mailer.account.store.read(|records| {
                let now = records.shares().of_question(&share.request_id)?;
                let same = now.filter(|now| now.version == share.version);
                Ok(unless_damaged(same.map(|it| records.shares().content(&it)).transpose())?
                    .flatten())
            })?;
            let answer = content.map(|content| SharedAnswer {
                shelf: self.shelf.id,
                round: self.number,
                entry: share.entry(),
                title: title_of(share.title.as_deref(), &content.body),
                body: content.body,
                provenance: content.provenance,
            });
            self.encoded.extend(answer.and_then(|it| it.encode().ok()).map(|plain| (id, plain)));
        }
        Ok(self.encoded.get(&id).cloned())
    }
}

impl Recipient {
    fn settle(self, records: &ProfileRecords) -> Result<()> {
        let Self { card, mut difference, refused, .. } = self;
        difference.shares.take_if(|_| refused.contains(&Item::Shares));
        difference.replies.take_if(|_| refused.contains(&Item::Replies));
        let answers =
            difference.answers.iter().copied().filter(|id| refused.contains(&Item::Answer(*id)));
        let answers = Vec::from_iter(answers);
        let mut told = records.shares().told(&card.id, card.key)?;
        told.note_stored(difference, &answers);
        records.shares().save_told(&card.id, card.key, &told)
    }
}
