//! Plain data and pure rules. Nothing here does I/O, reads a clock or words a sentence.

mod addressee;
pub(crate) mod answer_ranking;
mod breaker;
mod card_topics;
mod cause;
pub(crate) mod citations;
mod colleague;
pub(crate) mod copies;
mod draft;
mod error;
mod exchange;
pub(crate) mod file_name;
mod hiding;
pub(crate) mod knowing;
pub(crate) mod limits;
mod mail;
mod message;
mod message_state;
mod news;
pub(crate) mod own_details;
pub(crate) mod policy;
mod query;
mod registration;
mod relay;
mod request_id;
pub(crate) mod route;
pub(crate) mod sharing;
pub(crate) mod time;
pub(crate) mod told;
mod triage;
mod trust;
mod turns;
pub(crate) mod waiting;
mod warning;
pub(crate) mod who_may_reply;
pub(crate) mod who_may_send_files;
mod workspace_fault;

pub(crate) use self::{
    addressee::{Addressee, addressee},
    breaker::{BreakerRule, Full},
    card_topics::CardTopics,
    cause::{lossy, start_of},
    colleague::resolve,
    draft::{Draft, Origin},
    exchange::Exchange,
    knowing::{clearly_best, readiness},
    mail::{Mail, ReplyForm},
    message::{Attachment, Content, Counterpart, Delivery, FileSource, Message, MessageKind},
    message_state::{OwnReason, Rejection, StateReason},
    policy::KeptPolicy,
    registration::{Anchor, Folder, Owner, Registration, Stage, Stamp, StoredPath},
    relay::{RelayChoice, RelayTrust, is_same_relay},
    route::Route,
    sharing::{LastCheck, Share, SharedRoom},
    time::{Millis, millis},
    triage::{Circumstances, ReviewFacts, Work},
    trust::{Dealing, Objection, Relation},
    turns::Turns,
};
pub use self::{
    cause::{Cause, Part, Size},
    colleague::{Choice, Colleague},
    draft::DraftKind,
    error::{Error, Result, UpdateError, WorkspaceFault},
    hiding::Hiding,
    message::Direction,
    message_state::{Hold, Standing, State},
    news::{FilesRead, News, NoticeKind},
    query::Query,
    relay::LinkState,
    request_id::RequestId,
    triage::{Mode, ModelAccess},
    warning::{TokenPlace, Warning},
};
