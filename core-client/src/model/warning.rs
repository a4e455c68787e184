//! What the user should know about something that has worked.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use talk2copilot_protocol::{ProfileId, RelayAddress};

use super::cause::lossy;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "warning", rename_all = "snake_case")]
pub enum Warning {
    NoKeyring {
        place: TokenPlace,
    },
    NewRelayKey,
    TokensWereReadable,
    LocalInvite {
        address: RelayAddress,
    },
    UnencryptedInvite {
        address: RelayAddress,
    },
    BannedUnusedId {
        id: ProfileId,
    },
    BannedKnowsToken {
        id: ProfileId,
    },
    /// Someone who was removed from one room shares these with the user still.
    StillInRooms {
        id: ProfileId,
        rooms: Vec<String>,
    },
    RetiredWithShares {
        count: usize,
    },
    RetiredWithMail {
        count: usize,
    },
    /// The retired profile's id is still in use, by another of the person's own.
    IdStays {
        id: ProfileId,
    },
    PreviousKeyKept {
        #[serde(serialize_with = "lossy")]
        folder: PathBuf,
    },
    MisspeltVariable {
        name: String,
        meant: String,
    },
    /// Another host's value of this setting is the stricter one.
    StricterElsewhere {
        setting: String,
    },
    UntrustedElsewhere {
        #[serde(serialize_with = "lossy")]
        folder: PathBuf,
    },
    DamagedRecords {
        count: u32,
    },
}

/// Where tokens go for want of a keyring.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "token_place", rename_all = "snake_case")]
pub enum TokenPlace {
    Editor,
    File {
        #[serde(serialize_with = "lossy")]
        path: PathBuf,
    },
}
