//! A question to a repository: who may get it, and when it goes on to the next of them.

use serde::{Deserialize, Serialize};

use super::{Counterpart, Mail, Millis, State};

/// It is fixed when the user is shown it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub repository: String,
    /// The index of each is the place of their delivery.
    pub stops: Vec<Stop>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub peer: Counterpart,
    /// The user has never written to this person. Any room mate can claim a repository.
    pub is_new: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Available,
    Away,
    Offline,
    /// They share no room with us under the key that is on the list.
    Gone,
}

/// How far a question has got along its route, while nobody has answered it.
pub(crate) struct Journey {
    /// One for each stop.
    pub reach: Vec<Reach>,
    /// The question as it stands with each of those who have been asked.
    pub copies: Vec<Mail>,
    /// The places of those who have declined, and have named someone else.
    pub referrals: Vec<u32>,
    /// Set once the current copy has left the outbox.
    pub turn_ends: Option<Millis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Move {
    /// The current recipient has their turn.
    Wait,
    Ask(u32),
    /// Nobody is left to ask, and this place is the most likely to answer.
    Rest(u32),
    /// Nobody is going to answer, and this place says best why.
    End(u32),
}

impl Journey {
    pub fn current(&self) -> Option<&Mail> {
        self.copies.iter().find(|copy| copy.delivery.is_current)
    }

    /// Those who are offline come last, so that nobody returns to a question that was answered
    /// within the minute. They do get it then, since the asker may be gone when they return.
    pub fn next_step(&self, now: Millis) -> Move {
        if self.current().is_some_and(|copy| self.has_turn(copy, now)) {
            return Move::Wait;
        }
        let is_asked = |place: u32| self.copies.iter().any(|copy| copy.delivery.place == place);
        let unasked = (0..).zip(&self.reach);
        let unasked = unasked.filter(|(place, reach)| !is_asked(*place) && **reach != Reach::Gone);
        if let Some((place, _)) = unasked.min_by_key(|(_, reach)| **reach == Reach::Offline) {
            return Move::Ask(place);
        }
        let open = self.copies.iter().filter(|copy| copy.is_open());
        let likeliest = open.min_by_key(|copy| {
            let reach = self.reach_of(copy);
            let is_held = copy.standing().state == State::Held;
            (reach == Reach::Gone, reach == Reach::Offline, is_held, copy.delivery.place)
        });
        if let Some(copy) = likeliest {
            return Move::Rest(copy.delivery.place);
        }
        let declined = self.copies.iter().find(|copy| copy.is_replied());
        let telling = declined.or(self.current()).map_or(0, |copy| copy.delivery.place);
        Move::End(self.referrals.first().copied().unwrap_or(telling))
    }

    /// Whether the current copy is about to give way to another, or to the end.
    pub fn is_moving_on(&self, now: Millis) -> bool {
        match self.next_step(now) {
            Move::Wait => false,
            // Until every copy has left, it is not true that everyone has been asked.
            Move::Rest(place) => self.copies.iter().any(|copy| match copy.delivery.is_current {
                true => copy.delivery.place != place,
                false => *copy.standing() == State::Outbox.into(),
            }),
            Move::Ask(_) | Move::End(_) => true,
        }
    }

    fn reach_of(&self, copy: &Mail) -> Reach {
        self.reach.get(copy.delivery.place as usize).copied().unwrap_or(Reach::Gone)
    }

    fn has_turn(&self, copy: &Mail, now: Millis) -> bool {
        let (standing, reach) = (copy.standing(), self.reach_of(copy));
        let is_stuck = match standing.state {
            State::Held => true,
            State::AwaitingApproval => reach == Reach::Away,
            State::Outbox => standing.reason.is_some(),
            _ => false,
        };
        copy.is_open()
            && matches!(reach, Reach::Available | Reach::Away)
            && !is_stuck
            && self.turn_ends.is_none_or(|end| now < end)
    }
}
