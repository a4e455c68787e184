use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A token or password. It has no `Display` and a blank `Debug`, so it cannot slip into a log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(from = "String")]
#[ts(type = "string")]
pub struct Secret(String);

impl Secret {
    /// Spaces, line ends and a byte order mark around a pasted secret are not part of it.
    pub fn new(text: &str) -> Self {
        Self(crate::names::trim(text).to_owned())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// A blank secret stands for none.
    pub fn non_empty(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}
