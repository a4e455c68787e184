//! The client that every host is built on. All rules live here; a host lends a model, a way to
//! ask its user and perhaps a secret store, and shows what comes back.
//!
//! Start at [`Client::open`]. `docs/architecture.md` has the map of the layers.

mod account;
mod answering;
mod api;
mod client;
mod clock;
mod failpoint;
mod freshness;
mod link;
mod mail;
mod model;
mod sending;
mod store;
pub mod text;

pub use account::{
    Environment, ModelError, ModelReply, ModelRequest, ModelState, Places, ProfileForm, RoomChoice,
    SecretStore, Settings, ToolCall, ToolOutput, ToolSpec, Turn, Unreviewed, UnsavedFile,
};
pub use answering::WorkStep;
pub use api::RankedColleague;
pub use api::{Action, Desktop, DesktopNotice, NeedsMe, OtherReply, RouteRecipient, RouteView};
pub use api::{
    Answer, AnswerAction, AnswerSource, Answers, AnswersRequest, FoundAnswers, OfferedRoom,
    ShareOffer, Sharing,
};
pub use api::{
    Answering, Audit, AuditRequest, Banned, Check, Colleagues, Configuration, Conversation,
    Conversations, Decision, Doctor, DraftView, Event, FileView, Files, HiddenPath, Host,
    InviteLine, NewInvite, Notice, Offboarding, Options, PolicyRule, PolicyView, Preview,
    PreviewRequest, Profile, ProfileStanding, ProfileSummary, ProfileView, Profiles, Prompt, Relay,
    Reply, Review, Rooms, Status, Step, Unsent, Update, UpdateOffer, Updates, Verdict,
    VisibleFiles, Warnings, bridge, tools,
};
pub use client::Client;
pub use clock::Clock;
pub use link::{Connection, ConnectionMode, Waiting, skips_proxy};
pub use mail::transfers::Transfer;
pub use model::own_details::{DetailsForm, OwnDetails, OwnTopic};
pub use model::{
    Cause, Choice, Colleague, Direction, DraftKind, Error, FilesRead, Hiding, LinkState, Mode,
    ModelAccess, News, NoticeKind, Part, Query, RequestId, Result, Size, State, TokenPlace,
    UpdateError, Warning, WorkspaceFault, limits::MOST_JOBS,
};
pub use sending::ShareRequest;
pub use store::AuditEntry;
pub use text::Failure;
