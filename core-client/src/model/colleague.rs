//! A colleague's workspace as users see it, and whom a name means.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use talk2copilot_protocol::{Availability, CardDetails, KeyCode, PersonKey, ProfileId, fold};
use ts_rs::TS;

use super::{CardTopics, Error, Result};

/// How many candidates an error lists.
const CANDIDATES: usize = 20;

/// One workspace of a colleague. Name, role and scope are their own words.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Colleague {
    pub id: ProfileId,
    pub name: String,
    /// The key code, which all of a person's workspaces share.
    pub person: KeyCode,
    pub role: String,
    pub scope: String,
    #[serde(flatten)]
    pub details: CardDetails,
    /// They are not in `details`, since a room's worth of them would fill a model's context.
    #[serde(skip)]
    pub topics: Arc<CardTopics>,
    pub online: bool,
    pub availability: Availability,
    pub last_seen: String,
    /// Their key is not the one that was pinned, and the user has yet to accept it.
    pub key_changed: bool,
    pub disabled: bool,
    pub send_automatically: bool,
    #[serde(skip)]
    pub(crate) key: PersonKey,
    /// Not seen for so long that it is left out of lists. Its id still works.
    #[serde(skip)]
    pub(crate) hidden: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Disable,
    Enable,
    /// Send drafts to this person without review.
    Trust,
    Untrust,
}

/// The one workspace that `to` means, by its id or by its person's name.
pub(crate) fn resolve(to: Option<&str>, directory: Vec<Colleague>) -> Result<Colleague> {
    let wanted = to.map(|to| fold(to.trim().trim_start_matches('@'))).filter(|to| !to.is_empty());
    if let Some(exact) = directory.iter().find(|each| Some(each.id.as_str()) == wanted.as_deref()) {
        return Ok(exact.clone());
    }
    let words = |text: &str| fold(text).split_whitespace().collect::<String>();
    let is_meant =
        |each: &Colleague| wanted.as_ref().is_none_or(|to| words(to) == words(&each.name));
    let (disabled, enabled): (Vec<_>, Vec<_>) =
        directory.into_iter().filter(|each| !each.hidden).partition(|each| each.disabled);
    let (mut meant, mut others): (Vec<_>, Vec<_>) = enabled.into_iter().partition(is_meant);

    if meant.len() > 1 {
        meant.sort_by_key(|each| !each.online);
        meant.truncate(CANDIDATES);
        return Err(Error::AmbiguousRecipient { candidates: meant });
    }
    let named_but_disabled =
        || disabled.into_iter().find(|each| wanted.is_some() && is_meant(each));
    if let Some(only) = meant.pop().or_else(named_but_disabled) {
        return Ok(only);
    }
    let (Some(wanted), false) = (wanted, others.is_empty()) else {
        return Err(Error::NoColleagues);
    };
    others.sort_by_cached_key(|each| {
        let resembles = each.id.as_str().contains(&wanted) || fold(&each.name).contains(&wanted);
        (!resembles, !each.online)
    });
    others.truncate(CANDIDATES);
    let to = super::start_of(to.unwrap_or_default());
    Err(Error::UnknownRecipient { to, candidates: others })
}
