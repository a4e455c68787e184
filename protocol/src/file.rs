//! What the two ends of a file transfer say under seal. All of it travels as chunks, under the
//! transfer's id. The receiver's last word, that it has the file or refuses it, is a status.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Body, ContentError, content, frames::to_json};

/// In the card of a client that takes files.
pub const FILES_CAPABILITY: &str = "files";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileFacts {
    pub name: String,
    pub size: u64,
    /// Of the whole file, as lower-case hex.
    pub sha256: String,
}

/// Opens a round: the receiver answers with where it stands, and data follows from there. After any
/// loss the sender opens a new round, and whatever is still on its way from an old one is ignored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileOffer {
    pub round: u32,
    pub file: FileFacts,
    /// A question about the file. It may be empty.
    pub note: String,
}

#[derive(Serialize, Deserialize)]
struct OfferFields {
    round: u32,
    #[serde(flatten)]
    file: FileFacts,
}

impl FileOffer {
    pub fn encode(&self) -> Result<Vec<u8>, ContentError> {
        let fields = OfferFields { round: self.round, file: self.file.clone() };
        content::encode(&fields, &Body { text: self.note.clone(), ..Body::default() })
    }

    pub fn decode(plain: &[u8]) -> Result<Self, ContentError> {
        let (OfferFields { round, file }, body) = content::decode(plain)?;
        Ok(Self { round, file, note: body.text })
    }
}

/// `round(4) offset(8) bytes(rest)`
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileData<'a> {
    pub round: u32,
    pub offset: u64,
    pub bytes: &'a [u8],
}

impl<'a> FileData<'a> {
    pub fn encode(&self) -> Vec<u8> {
        [&self.round.to_be_bytes()[..], &self.offset.to_be_bytes(), self.bytes].concat()
    }

    pub fn decode(plain: &'a [u8]) -> Result<Self, ContentError> {
        let (round, rest) = plain.split_first_chunk().ok_or(ContentError::Malformed)?;
        let (offset, bytes) = rest.split_first_chunk().ok_or(ContentError::Malformed)?;
        Ok(Self { round: u32::from_be_bytes(*round), offset: u64::from_be_bytes(*offset), bytes })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "signal", rename_all = "snake_case")]
pub enum FileSignal {
    /// The receiver has all bytes before `offset`. This answers the offer, and then each chunk.
    Received { round: u32, offset: u64 },
    /// The receiver has missed something of this round, and waits for a new one.
    Lost { round: u32 },
    /// The sender has given the transfer up.
    Cancelled,
    /// A signal from a later release.
    #[serde(other)]
    Unknown,
}

impl FileSignal {
    pub fn encode(&self) -> Vec<u8> {
        to_json(self).into_bytes()
    }

    pub fn decode(plain: &[u8]) -> Result<Self, ContentError> {
        serde_json::from_slice(plain).map_err(|_| ContentError::Malformed)
    }
}
