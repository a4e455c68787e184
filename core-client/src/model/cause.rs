//! What stands inside errors, notices and questions: a cause, the name of a part, a size.

use std::{fmt::Display, path::Path};

use serde::{Deserialize, Serialize, Serializer};
use talk2copilot_protocol::Reason;

use super::error::Error;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "snake_case")]
pub enum Cause {
    /// In the words of the system, a library, a host or the relay.
    Foreign {
        text: String,
    },
    Relay {
        reason: Reason,
    },
    Failed {
        error: Box<Error>,
    },

    ConnectionRefused {
        text: String,
        number: i32,
    },
    NoAnswer {
        seconds: u64,
    },
    ProxyScheme,
    ProxyAuthorization,
    NoCertificate,
    NoChallenge,
    NoGreeting,
    NoWelcome,
    ClosedSilently,
    Closed {
        code: u16,
        text: String,
    },
    RelaySilent,
    RelayNotReading,
    EndlessList,

    NoReply {
        seconds: u64,
    },
    CalledNoTool,
    IgnoredToolResult,
    SmallContext,
    EmptyReply,
    OverlongReply,
    CallsAsText,

    OutOfRange {
        least: i64,
        most: i64,
    },
    BadGlob {
        glob: String,
        reason: String,
    },
    /// `expected` is a type of JSON Schema.
    WrongType {
        field: String,
        expected: String,
    },
    LongLanguage {
        limit: usize,
    },
    TooManyKeywords {
        limit: usize,
        characters: usize,
    },

    NotAKey,
    HoldsNoKey,
    AtLine {
        line: usize,
    },
    PathNotUnicode,
    NotAPlainFile,
    NotText,
    NotUtf8,
    EmptyFile,
    LargerThan {
        mib: u64,
    },
    NoManifest,
    TookTooLong,
}

impl Cause {
    pub fn foreign(text: impl Display) -> Self {
        Self::Foreign { text: text.to_string() }
    }
}

/// A part of a profile or of a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(tag = "part", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Part {
    Id,
    Name,
    Role,
    Scope,
    Topics,
    Message,
    Snippet,
    SnippetLanguage,
    Keywords,
    Quote,
    Title,
    File,
    Question,
    Reply,
}

/// A number of bytes, to be said in the unit that suits it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "size", rename = "bytes")]
pub struct Size {
    count: u64,
}

impl From<u64> for Size {
    fn from(count: u64) -> Self {
        Self { count }
    }
}

/// Serde refuses a path that is not Unicode, and an error about such a path must still be told.
pub(crate) fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

/// As much of what someone has typed as an error repeats.
pub(crate) fn start_of(typed: &str) -> String {
    typed.chars().take(80).collect()
}
