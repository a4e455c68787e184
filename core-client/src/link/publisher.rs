//! When a connection runs a round of telling room mates about our answers.

use std::time::Duration;

use talk2copilot_protocol::{Member, MessageId};
use tokio::time::Instant;

use crate::{
    mail::{
        Mailer,
        answers::{Round, RoundStep},
    },
    model::Result,
};

/// People often come and go in bursts, which then cost one round.
const AFTER_MEMBERS_CHANGE: Duration = Duration::from_millis(500);
/// A round looks this often whether a catalog is due to be repeated.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// The pause after a round that has not reached everyone. It doubles each time.
const FIRST_RETRY: Duration = Duration::from_secs(2);
/// A round that has had no word from the relay for this long is given up.
const STALL_TIME: Duration = Duration::from_secs(60);

pub(super) struct Publisher {
    round: Option<Round>,
    last_progress: Instant,
    due_at: Instant,
    retry_pause: Duration,
}

impl Publisher {
    pub fn at_log_in(now: Instant) -> Self {
        Self { round: None, last_progress: now, due_at: now, retry_pause: FIRST_RETRY }
    }

    /// A running round stops, so that a correction or a removal does not wait behind it.
    pub fn note_shares_changed(&mut self, now: Instant) {
        self.round.iter_mut().for_each(Round::stop);
        self.due_at = now;
    }

    pub fn note_members_changed(&mut self, now: Instant) {
        self.due_at = self.due_at.min(now + AFTER_MEMBERS_CHANGE);
    }

    /// When [`Publisher::step`] has something to do, unless the relay speaks first.
    pub fn wakes_at(&self) -> Instant {
        match &self.round {
            Some(round) if round.can_step() || round.is_over() => self.last_progress,
            Some(_) => self.last_progress + STALL_TIME,
            None => self.due_at,
        }
    }

    /// Whether a command that is about to end would leave something untold.
    pub fn has_work(&self, now: Instant) -> bool {
        self.round.is_some() || self.due_at <= now
    }

    /// With the number of its round.
    pub fn step(&mut self, mailer: &Mailer) -> Result<(RoundStep, i64)> {
        let now = mailer.account.clock.instant();
        self.last_progress = now;
        if let Some(round) = self.round.as_mut().filter(|round| round.can_step()) {
            return Ok((round.step(mailer)?, round.number));
        }
        match self.round.take().map(|round| round.end(mailer)).transpose()? {
            None => (self.round, self.due_at) = (Round::begin(mailer)?, now + LONGEST_PAUSE),
            Some(true) => self.retry_pause = FIRST_RETRY,
            Some(false) => {
                self.due_at = self.due_at.min(now + self.retry_pause);
                self.retry_pause = LONGEST_PAUSE.min(self.retry_pause * 2);
            }
        }
        Ok((RoundStep::Nothing, 0))
    }

    pub fn note_members(&mut self, number: i64, members: Option<Vec<Member>>) {
        if let Some(round) = self.round.as_mut().filter(|round| round.number == number) {
            round.note_members(members);
        }
    }

    /// Says whether the receipt was for a frame of the running round.
    pub fn note_receipt(
        &mut self,
        mailer: &Mailer,
        id: MessageId,
        is_stored: bool,
    ) -> Result<bool> {
        let Some(round) = &mut self.round else { return Ok(false) };
        let is_ours = round.note_receipt(mailer, id, is_stored)?;
        if is_ours {
            self.last_progress = mailer.account.clock.instant();
        }
        Ok(is_ours)
    }
}
