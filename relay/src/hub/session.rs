use std::collections::VecDeque;

use talk2copilot_protocol::{Operation, PersonKey, ProfileId};

use super::delivery::Window;

/// A connection whose log-in was accepted.
pub struct Session {
    pub id: ProfileId,
    pub key: PersonKey,
    pub version: String,
    pub admin: bool,
    pub window: Window,
    /// Empty, unless the first waits for a password's hash and the others wait their turn.
    pub requests: VecDeque<(u64, Operation)>,
}
