//! The operations that the relay has yet to answer on one connection.

use std::collections::HashMap;

use talk2copilot_protocol::{Listing, Operation, ToRelay};
use tokio::sync::oneshot;

use crate::{
    model::{Cause, Error, Result},
    store::to_json,
};

/// Further callers wait until fewer are open.
const MOST_OPEN: usize = 32;
/// One operation's list, over all its parts. That of all rooms is the longest.
const LISTING_BYTES: usize = 16 << 20;

/// Who is to hear an operation's result.
pub(super) enum Requester {
    Caller(oneshot::Sender<Result<Listing>>),
    Pending(Operation),
    /// The round of sharing with this number.
    Round(i64),
}

struct Open {
    requester: Requester,
    listing: Listing,
    bytes: usize,
    leaves_room: bool,
}

#[derive(Default)]
pub(super) struct OpenRequests {
    by_number: HashMap<u64, Open>,
    last_number: u64,
}

impl OpenRequests {
    /// Gives the frame that asks for it.
    pub fn add(&mut self, operation: Operation, requester: Requester) -> ToRelay {
        let leaves_room = matches!(
            operation,
            Operation::LeaveRoom { .. } | Operation::DissolveRoom { .. } | Operation::Retire { .. }
        );
        self.last_number += 1;
        let open = Open { requester, listing: Listing::default(), bytes: 0, leaves_room };
        self.by_number.insert(self.last_number, open);
        ToRelay::Request { request: self.last_number, operation }
    }

    pub fn add_part(&mut self, number: u64, part: Listing) -> Result<()> {
        let Some(open) = self.by_number.get_mut(&number) else { return Ok(()) };
        open.bytes += to_json(&part).len();
        if open.bytes > LISTING_BYTES {
            return Err(Error::ConnectionLost { cause: Cause::EndlessList });
        }
        open.listing.extend(part);
        Ok(())
    }

    /// With all the parts of its list. None if the relay answers what nobody has asked.
    pub fn close(&mut self, number: u64) -> Option<(Requester, Listing)> {
        self.by_number.remove(&number).map(|open| (open.requester, open.listing))
    }

    /// For a connection that has ended. Its callers must not repeat what may have been done.
    pub fn give_up(self) {
        for open in self.by_number.into_values() {
            if let Requester::Caller(caller) = open.requester {
                caller.send(Err(super::unanswered())).ok();
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.by_number.len() >= MOST_OPEN
    }

    pub fn has_pending_operation(&self) -> bool {
        self.by_number.values().any(|open| matches!(open.requester, Requester::Pending(_)))
    }

    pub fn leaves_a_room(&self) -> bool {
        self.by_number.values().any(|open| open.leaves_room)
    }
}
