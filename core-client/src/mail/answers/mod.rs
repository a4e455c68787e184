//! Shared answers and the freshness of replies, on their way out and in.
//!
//! None of this is mail in the inbox's sense. It is state that an author keeps each room mate in step
//! with, so it has no outbox, no line in the receiver's ledger and no count in the breaker.

mod receiving;
mod round;

use sha2::{Digest, Sha256};
use talk2copilot_protocol::{MessageId, ProfileId};

pub(super) use self::receiving::{receive, take_wanted};
pub(crate) use self::round::{Round, RoundStep};

/// The id of the frame that carries one `purpose` of an `item` to one recipient. It is the same every
/// time, so that the relay keeps only the newest, and it tells the receipts of a round apart.
fn frame_id(purpose: &str, item: MessageId, recipient: &ProfileId) -> MessageId {
    let digest = Sha256::new().chain_update(purpose).chain_update(item.0);
    let digest = digest.chain_update(recipient.as_str()).finalize();
    MessageId(std::array::from_fn(|place| digest[place]))
}
