//! What hosts call: one small handle for each topic, and the views that they return.

mod answering;
mod answers;
mod audit;
pub mod bridge;
mod colleagues;
mod configuration;
mod conversations;
mod desktop;
mod doctor;
mod files;
mod host;
mod needs_me;
mod notices;
mod profile;
mod profiles;
mod relay;
mod review;
mod rooms;
mod status;
pub mod tools;
mod updates;
mod views;
mod who_knows;

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures_util::FutureExt;

pub use self::{
    answering::{Answering, HiddenPath, Preview, PreviewRequest, VisibleFiles},
    answers::{
        Answer, AnswerAction, AnswerSource, Answers, AnswersRequest, FoundAnswers, OfferedRoom,
        ShareOffer, Sharing,
    },
    audit::{Audit, AuditRequest},
    colleagues::Colleagues,
    configuration::Configuration,
    conversations::{
        Action, Conversation, Conversations, DraftView, FileView, OtherReply, Reply,
        RouteRecipient, RouteView,
    },
    desktop::{Desktop, DesktopNotice},
    doctor::{Check, Doctor, Step, Verdict},
    files::Files,
    host::{Event, Host, Notice, Options, Prompt},
    needs_me::NeedsMe,
    profile::Profile,
    profiles::{ProfileStanding, ProfileSummary, Profiles},
    relay::Relay,
    review::{Decision, Review, Unsent},
    rooms::{Banned, NewInvite, Rooms},
    status::{ProfileView, Status},
    updates::{Update, UpdateOffer, Updates},
    views::{InviteLine, Offboarding, PolicyRule, PolicyView, Warnings},
    who_knows::RankedColleague,
};
pub(crate) use self::{
    desktop::{mark_window_open, notify_desktop},
    host::WordedHost,
    notices::{announce_notices, report_changes},
};
use crate::{
    account::Account,
    answering::Answerer,
    link::Link,
    model::{Error, Result},
    sending::Sender,
    text::Voice,
};

/// What the handles work with.
pub(crate) struct Services {
    pub account: Arc<Account>,
    pub link: Arc<Link>,
    pub sender: Sender,
    pub answerer: Arc<Answerer>,
    pub host: Arc<WordedHost>,
    /// How the user is spoken to.
    pub voice: Voice,
}

pub(crate) async fn catch_panic<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    outcome.unwrap_or_else(|payload| Err(Error::from_panic(&*payload)))
}
