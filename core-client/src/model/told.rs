//! What one room mate has been told of our answers, and so what they have to be sent next.

use serde::{Deserialize, Serialize};
use talk2copilot_protocol::{CatalogEntry, Freshness, MessageId};

use super::Millis;

/// A catalog is repeated this often, even an empty one. It may have expired on the relay, or have gone
/// to another machine of its receiver.
const REPEATED_AFTER: Millis = 86_400_000;
/// A room mate can have everything sent again only this often.
const WANTED_EVERY: Millis = 600_000;
/// The version of an answer that a room mate may or may not have.
const DOUBTFUL: i64 = 0;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Told {
    /// Our relay, id and key at the time. To a receiver, another sender has told it nothing.
    sender: String,
    shares: Listed,
    replies: Listed,
    wanted_at: Millis,
}

/// The content of one catalog.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Listed {
    pub entries: Vec<CatalogEntry>,
    pub checked_at: Option<Millis>,
    time: Millis,
    /// A later one may have arrived, or this one may not have.
    is_in_doubt: bool,
}

/// What a room mate is sent in one round.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Difference {
    pub answers: Vec<MessageId>,
    pub removed: Vec<MessageId>,
    pub shares: Option<Listed>,
    pub replies: Option<Listed>,
    /// When they had last asked for everything, as it was planned.
    wanted_at: Millis,
}

impl Listed {
    /// Each entry comes with the time of its check. The oldest that vouches for anything stands for all.
    pub fn new(checked: Vec<(CatalogEntry, Option<Millis>)>, now: Millis) -> Self {
        let current = checked.iter().filter(|(entry, _)| entry.freshness == Freshness::Current);
        let oldest = current.filter_map(|(_, time)| *time).min();
        let checked_at = oldest.or_else(|| checked.iter().filter_map(|(_, time)| *time).max());
        let entries = checked.into_iter().map(|(entry, _)| entry).collect();
        Self { entries, checked_at, time: now, is_in_doubt: false }
    }

    fn version_of(&self, id: MessageId) -> Option<i64> {
        self.entries.iter().find(|entry| entry.id == id).map(|entry| entry.version)
    }

    fn was_sent(&self) -> bool {
        self.time != 0
    }

    fn is_worth_repeating_as(&self, newer: &Self) -> bool {
        let has_later_check = newer.checked_at > self.checked_at.map(|time| time + REPEATED_AFTER);
        has_later_check || (newer.time - self.time).abs() > REPEATED_AFTER
    }

    /// An asker takes a reply for current when it comes, so only the others are news.
    fn not_current(&self) -> impl Iterator<Item = &CatalogEntry> {
        self.entries.iter().filter(|entry| entry.freshness != Freshness::Current)
    }
}

impl Told {
    pub fn by(mut self, sender: &str) -> Self {
        if std::mem::replace(&mut self.sender, sender.to_owned()) != sender {
            self.doubt_shares();
        }
        self
    }

    pub fn has_version(&self, id: MessageId, version: i64) -> bool {
        self.shares.version_of(id) == Some(version)
    }

    /// Whether they may hold a copy, also of an answer that we have taken back.
    pub fn has_shares(&self) -> bool {
        self.shares.was_sent() || self.shares.is_in_doubt
    }

    /// The relay drops what waits for someone when they cease to be a room mate.
    pub fn note_parted(&mut self) {
        self.shares.is_in_doubt |= self.shares.was_sent();
        self.replies.is_in_doubt |= self.replies.was_sent();
    }

    /// They say that they lack something. Says whether that counts.
    pub fn note_wanted(&mut self, now: Millis) -> bool {
        let counts = (now - self.wanted_at).abs() >= WANTED_EVERY;
        if counts {
            self.wanted_at = now;
            self.doubt_shares();
        }
        counts
    }

    /// None if they know all of this already.
    pub fn difference_to(&self, shares: Listed, replies: Listed) -> Option<Difference> {
        let had = &self.shares;
        let mut difference = Difference { wanted_at: self.wanted_at, ..Difference::default() };
        let is_due = had.was_sent() && had.is_worth_repeating_as(&shares);
        if had.is_in_doubt || had.entries != shares.entries || is_due {
            let new = shares.entries.iter().filter(|it| had.version_of(it.id) != Some(it.version));
            let gone = had.entries.iter().filter(|it| shares.version_of(it.id).is_none());
            difference.answers = new.map(|entry| entry.id).collect();
            difference.removed = gone.map(|entry| entry.id).collect();
            difference.shares = Some(shares);
        }
        let had = &self.replies;
        let is_news = had.is_in_doubt || had.not_current().ne(replies.not_current());
        if !replies.entries.is_empty() && (is_news || had.is_worth_repeating_as(&replies)) {
            difference.replies = Some(replies);
        }
        Some(difference).filter(|it| it.shares.is_some() || it.replies.is_some())
    }

    /// To be stored before the first frame leaves, since any part of the difference may be all that arrives.
    pub fn note_begun(&mut self, difference: &Difference) {
        self.shares.entries.retain(|entry| !difference.answers.contains(&entry.id));
        let doubtful = |&id| CatalogEntry { id, version: DOUBTFUL, freshness: Freshness::Unknown };
        self.shares.entries.extend(difference.answers.iter().map(doubtful));
        for entry in self.shares.entries.iter_mut().filter(|it| difference.removed.contains(&it.id))
        {
            entry.version = DOUBTFUL;
        }
        self.shares.is_in_doubt |= difference.shares.is_some();
        self.replies.is_in_doubt |= difference.replies.is_some();
    }

    /// The relay has stored every frame of the difference, except for the answers in `refused`.
    pub fn note_stored(&mut self, difference: Difference, refused: &[MessageId]) {
        let Difference { shares, replies, wanted_at, .. } = difference;
        if let Some(mut shares) = shares {
            for entry in shares.entries.iter_mut().filter(|entry| refused.contains(&entry.id)) {
                entry.version = DOUBTFUL;
            }
            self.shares = shares;
        }
        self.replies = replies.unwrap_or_else(|| self.replies.clone());
        // Their answer to the catalog can come before the relay's receipt for it.
        if wanted_at != self.wanted_at {
            self.doubt_shares();
        }
    }

    fn doubt_shares(&mut self) {
        self.shares.entries.iter_mut().for_each(|entry| entry.version = DOUBTFUL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Millis = REPEATED_AFTER;
    const ID: MessageId = MessageId([1; 16]);

    fn listed(version: i64, freshness: Freshness, now: Millis) -> Listed {
        Listed::new(vec![(CatalogEntry { id: ID, version, freshness }, Some(now))], now + 1)
    }

    fn told_of(shares: Listed) -> Told {
        let mut told = Told::default();
        told.note_stored(told.difference_to(shares, Listed::default()).unwrap(), &[]);
        told
    }

    #[test]
    fn an_answer_travels_only_when_its_words_have_changed() {
        let told = told_of(listed(1, Freshness::Current, 0));
        let sent = |shares| told.difference_to(shares, Listed::default()).map(|it| it.answers);
        assert_eq!(sent(listed(1, Freshness::Current, DAY)), None);
        assert_eq!(sent(listed(1, Freshness::Current, DAY + 1)), Some(vec![]));
        assert_eq!(sent(listed(1, Freshness::Changed, 0)), Some(vec![]));
        assert_eq!(sent(listed(2, Freshness::Current, 0)), Some(vec![ID]));
    }

    #[test]
    fn what_may_have_arrived_before_a_crash_is_still_taken_back() {
        let mut told = Told::default();
        let difference = told.difference_to(listed(1, Freshness::Current, 0), Listed::default());
        told.note_begun(&difference.unwrap());
        assert_eq!(told.difference_to(Listed::default(), Listed::default()).unwrap().removed, [ID]);
    }

    #[test]
    fn what_may_have_been_taken_back_before_a_crash_is_sent_again() {
        let shares = listed(1, Freshness::Current, 0);
        let mut told = told_of(shares.clone());
        told.note_begun(&told.difference_to(Listed::default(), Listed::default()).unwrap());
        assert_eq!(told.difference_to(shares, Listed::default()).unwrap().answers, [ID]);
    }

    #[test]
    fn a_removal_is_repeated_but_someone_who_never_had_anything_is_sent_nothing() {
        let nothing = |now| Listed::new(Vec::new(), now);
        let is_sent = |told: &Told, now| told.difference_to(nothing(now), nothing(now)).is_some();
        let mut told = told_of(listed(1, Freshness::Current, 0));
        told.note_stored(told.difference_to(nothing(5), nothing(5)).unwrap(), &[]);
        assert_eq!([6, DAY + 6].map(|now| is_sent(&told, now)), [false, true]);
        told.note_parted();
        assert!(is_sent(&told, 6) && !is_sent(&Told::default(), 9 * DAY));
    }

    #[test]
    fn a_want_that_overtakes_the_catalogs_receipt_still_counts() {
        let (mut told, later) = (told_of(listed(1, Freshness::Current, 0)), 2 * DAY);
        let difference_of = |told: &Told| {
            told.difference_to(listed(1, Freshness::Current, later), Listed::default()).unwrap()
        };
        let repeated = difference_of(&told);
        told.note_begun(&repeated);
        assert!(told.note_wanted(later));
        told.note_stored(repeated, &[]);
        assert_eq!(difference_of(&told).answers, [ID]);
    }

    #[test]
    fn a_room_mate_cannot_have_everything_sent_over_and_over() {
        let mut told = told_of(listed(1, Freshness::Current, 0));
        assert_eq!([DAY, DAY + 1].map(|now| told.note_wanted(now)), [true, false]);
    }
}
