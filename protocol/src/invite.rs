use std::str::FromStr;

use data_encoding::BASE64URL_NOPAD;
use serde::{Deserialize, Serialize};

use crate::{RelayAddress, RoomName, Secret};

const PREFIX: &str = "c2c";
const FORMAT: u32 = 1;

/// Everything a newcomer needs, as one line: `c2c1:` and then this struct as base64url JSON.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invite {
    pub relay: RelayAddress,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<Secret>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomName>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub password: Option<Secret>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InviteError {
    #[error("That is not an invite. Paste the whole line, which starts with c2c1:")]
    NotAnInvite,
    #[error("The invite is cut short or damaged. Copy the whole line again.")]
    Damaged,
    #[error("The invite was made by a later release. Update Copilot2Copilot, then paste it again.")]
    Newer,
}

impl Invite {
    /// Not `Display`, because the line holds the token.
    pub fn to_line(&self) -> String {
        let json = crate::frames::to_json(self);
        format!("{PREFIX}{FORMAT}:{}", BASE64URL_NOPAD.encode(json.as_bytes()))
    }

    /// What to tell whoever is about to pass on an invite that cannot work elsewhere.
    pub fn local_warning(&self) -> Option<String> {
        self.relay.is_local().then(|| {
            format!(
                "This invite works on this machine only, because its address is {}.",
                self.relay
            )
        })
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(pasted: &str) -> Result<Self, InviteError> {
        // Mail and chat programs wrap long lines and quote them, and people write around them.
        let line: String = pasted.chars().filter(|c| c.is_ascii_graphic() && *c != '>').collect();
        let parts: Vec<&str> = line.split(':').collect();
        let found = parts.windows(2).find_map(|pair| {
            let head = pair[0].to_ascii_lowercase();
            Some((head.rsplit_once(PREFIX)?.1.parse::<u32>().ok()?, pair[1]))
        });
        match found {
            Some((FORMAT, rest)) => leading_invite(rest).ok_or(InviteError::Damaged),
            Some(_) => Err(InviteError::Newer),
            None => Err(InviteError::NotAnInvite),
        }
    }
}

/// Words may follow an invite, and only its JSON says where it ends.
fn leading_invite(text: &str) -> Option<Invite> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let mut digits: Vec<u8> = text.bytes().take_while(is_digit).collect();
    digits.resize(digits.len().next_multiple_of(4), b'A');
    let json = BASE64URL_NOPAD.decode(&digits).ok()?;
    serde_json::Deserializer::from_slice(&json).into_iter().next()?.ok()
}
