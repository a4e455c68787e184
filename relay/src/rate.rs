//! A token bucket that is told the time, so that the hub can use it without a clock.

use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy)]
pub struct Rate {
    /// What one use costs.
    step: Duration,
    /// How much unused time can be saved up for a burst.
    saved: Duration,
}

impl Rate {
    /// `count` uses in each `period`, with those of `saved` allowed at once.
    pub fn new(count: u32, period: Duration, saved: Duration) -> Self {
        Self { step: period / count.max(1), saved }
    }

    pub fn per_minute(count: u32) -> Self {
        Self::new(count, Duration::from_secs(60), Duration::from_secs(60))
    }
}

#[derive(Debug, Default)]
pub struct Bucket {
    /// When every use so far will have been paid for.
    paid_at: Option<Instant>,
}

impl Bucket {
    /// Counts a use, and returns how long its user must wait to stay within the rate.
    pub fn take(&mut self, rate: Rate, now: Instant) -> Duration {
        let paid_at = self.paid_at.map_or(now, |paid_at| paid_at.max(now)) + rate.step;
        self.paid_at = Some(paid_at);
        (paid_at - now).saturating_sub(rate.saved)
    }

    /// Counts a use only if it needs no wait.
    pub fn try_take(&mut self, rate: Rate, now: Instant) -> bool {
        let allowed = self.take(rate, now).is_zero();
        if !allowed {
            self.give_back(rate);
        }
        allowed
    }

    pub fn give_back(&mut self, rate: Rate) {
        self.paid_at = self.paid_at.and_then(|paid_at| paid_at.checked_sub(rate.step));
    }

    /// Whether it is as good as new, and so can be forgotten.
    pub fn is_idle(&self, now: Instant) -> bool {
        self.paid_at.is_none_or(|paid_at| paid_at <= now)
    }
}
