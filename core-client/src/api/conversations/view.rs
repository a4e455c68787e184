//! An exchange as hosts and models see it.

use serde::Serialize;
use talk2copilot_protocol::{FileFacts, Freshness, KeyCode, ProfileId, Provenance, RoomName};
use ts_rs::TS;

use super::RouteView;
use crate::{
    account::Account,
    mail::outbox,
    model::{
        Content, Dealing, Direction, Draft, Exchange, Mail, Message, Relation, RequestId, Result,
        Standing, State, Work,
        sharing::{is_worth_asking_again, may_share_answer_to},
        time,
        who_may_reply::{check_we_may_correct, check_we_may_reply},
    },
    sending::{forwardable, secret_in_quotes, shares::names},
    store::{ProfileRecords, unless_damaged},
    text::{Phrase, Voice},
};

/// A question with whatever has followed it. Texts are exactly as they were sent.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Conversation {
    pub request_id: RequestId,
    pub direction: Direction,
    /// Who asked.
    pub from: Option<ProfileId>,
    /// Who was asked. Of a question to a repository, who has answered or has it now.
    pub to: Option<ProfileId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub route: Option<RouteView>,
    /// The earlier question that this one follows up on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub follows: Option<RequestId>,
    /// The id under which a referred question has been sent on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub forwarded_as: Option<RequestId>,
    /// The colleague's name, whichever of the two they are.
    pub name: String,
    pub person: KeyCode,
    pub time: String,
    pub text: String,
    pub snippet: Option<String>,
    pub snippet_language: Option<String>,
    /// What the asker expects to find in the code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub keywords: Vec<String>,
    /// With a file, `text` is its note.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub file: Option<FileView>,
    pub unread: bool,
    pub replied: bool,
    /// `text` is a colleague's reply to a question that another copy of this profile has asked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub stray_reply: bool,
    /// Nobody has asked it: the user wants a new draft of a shared answer. `text` is that answer's
    /// title and `snippet` its old words. A reply takes their place.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub renewal: bool,
    /// The rooms that the user shares its answer with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub shared_with: Vec<RoomName>,
    /// It is a colleague's question, and the user may reply to it now.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub can_reply: bool,
    /// What else the user may do with it now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub actions: Vec<Action>,
    /// It is a colleague's question that the model is answering, or takes up in its turn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub in_work: bool,
    pub state: State,
    pub reason: Option<String>,
    /// The state and its reason as a sentence.
    pub explanation: String,
    #[serde(flatten)]
    pub reply: Reply,
    /// Replies that do not count, oldest first. Never shown to a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub other_replies: Vec<OtherReply>,
    /// Where our own reply is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reply_state: Option<State>,
    /// Never shown to a model.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub draft: Option<DraftView>,
    /// The texts were cut. Asking for the one `request_id` gives them whole.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub truncated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    FollowUp,
    Withdraw,
    Correct,
    Forward,
    /// Shares the answer, or sends and shares the draft.
    Share,
    Unshare,
    AskAgain,
}

/// One that a correction has replaced, or one from another recipient of a question to a repository.
#[derive(Debug, Clone, Serialize, TS)]
pub struct OtherReply {
    /// Which of the two it is, and whose, as a heading.
    pub explanation: String,
    #[serde(flatten)]
    pub reply: Reply,
}

#[derive(Debug, Clone, Default, Serialize, TS)]
#[ts(optional_fields)]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_snippet: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_snippet_language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// In RFC 3339. Of a reply that does not say when it was sent, it is when it came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_at: Option<String>,
    /// Whether the lines that it cites are still as they were. A decline has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freshness: Option<Freshness>,
    /// When its author last checked that, in RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked_at: Option<String>,
    /// It replaces an earlier reply.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub corrected: bool,
    /// With a decline: who might know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub referred_to: Option<ProfileId>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct FileView {
    #[serde(flatten)]
    pub facts: FileFacts,
    /// Where a received file is.
    pub saved_path: Option<String>,
}

/// An answer that waits for review.
#[derive(Debug, Clone, Serialize, TS)]
pub struct DraftView {
    /// An approval names it, so that a draft which has replaced this one cannot leave unseen.
    pub revision: u32,
    pub text: String,
    pub provenance: Option<Provenance>,
    pub model: Option<String>,
    /// What the reviewer should know: that a revision has failed, the secret guard's finding, that a
    /// citation is unverified, or that it rests on no file.
    pub warning: Option<String>,
    /// The user's instruction, while the model has yet to make the next revision from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub revising: Option<String>,
    /// The draft cites nothing, and this room mate's card fits the question. The asker is not told.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub might_know: Option<ProfileId>,
}

/// The exchange that starts with `first`.
pub(crate) fn view(
    account: &Account,
    records: &ProfileRecords,
    first: Mail,
    voice: Voice,
) -> Result<Conversation> {
    let messages = records.messages();
    let (exchange, own_id) = (messages.exchange(first)?, records.state()?.profile.id);
    let (first, their_id) = (&exchange.first, Some(exchange.first.peer().id.clone()));
    let (Content { body: question, provenance, .. }, standing) =
        (messages.content(first.id())?, outbox::standing(records, first)?);
    let own_reply = exchange
        .reply()
        .filter(|reply| !reply.is_incoming())
        .map(|reply| &reply.delivery.transport);
    let reply = exchange
        .reply()
        .map(|reply| messages.content(reply.id()).map(|it| Reply::new(reply, it)))
        .transpose()?;
    let freshness = reply.as_ref().and_then(|it| it.freshness).unwrap_or(Freshness::Unknown);
    let has_changed = freshness == Freshness::Changed;
    let saved_name = first.message.file.as_ref().and_then(|file| file.saved_name.as_ref());
    let saved_path = (saved_name.filter(|_| first.is_incoming()))
        .map(|name| account.places.files().join(name))
        .filter(|path| path.exists())
        .map(|path| path.to_string_lossy().into_owned());
    let (from, to, explanation) = match own_reply {
        _ if !first.is_incoming() && has_changed => (own_id, their_id, Phrase::LinesChanged),
        _ if !first.is_incoming() => (own_id, their_id, explain_own(&exchange, &standing)),
        _ if let Some(reply) = exchange.reply().filter(|_| first.is_renewal()) => {
            (their_id, own_id, explain_renewal(records, reply)?)
        }
        Some(transport) if exchange.reply().is_some_and(Mail::is_decline) => {
            (their_id, own_id, Phrase::OwnDecline(transport.clone()))
        }
        Some(transport) => (their_id, own_id, Phrase::OwnReply(transport.clone())),
        None if first.is_stray_reply() => {
            (their_id, own_id, Phrase::StrayReply { kind: first.message.kind.to_string() })
        }
        None if !first.expects_reply() && saved_path.is_none() => {
            (their_id, own_id, Phrase::FileDeleted)
        }
        None if !first.expects_reply() => (their_id, own_id, Phrase::FileStored),
        None => (their_id, own_id, Phrase::Received(standing.clone())),
    };
    // Of the messages that start an exchange, only a stray reply has a provenance.
    let stray = Reply {
        answered_at: provenance.as_ref().and_then(|it| it.answered_at.clone()),
        provenance,
        referred_to: first.message.referred_to.clone(),
        ..Reply::default()
    };
    let mut draft = None;
    if first.is_incoming()
        && first.is_open()
        && let Some(Some(waiting)) = unless_damaged(records.drafts().get(first.id()))?
    {
        let work = unless_damaged(records.questions().work(first.id()))?;
        draft = Some(DraftView::new(waiting, work.unwrap_or_default(), voice));
    }
    let file = first.message.file.clone().map(|file| FileView { facts: file.facts, saved_path });
    let asker = account.people().relation(records, first.peer())?;
    let is_referred = reply.as_ref().is_some_and(|reply| reply.referred_to.is_some());
    let forwarded_as =
        is_referred.then(|| records.threads().forwarded_as(first.id())).transpose()?.flatten();
    let share =
        first.is_incoming().then(|| records.shares().of_question(first.id())).transpose()?;
    let (share, mut actions) = (share.flatten(), actions(records, &exchange, asker)?);
    let has_answer = draft.is_some() || exchange.reply().is_some_and(|reply| !reply.is_decline());
    if has_answer && may_share_answer_to(first) {
        let may_share = account.policy()?.sharing.then_some(Action::Share);
        actions.extend(share.as_ref().map(|_| Action::Unshare).or(may_share));
    }
    if !first.is_incoming()
        && actions.contains(&Action::FollowUp)
        && is_worth_asking_again(freshness, asker)
    {
        actions.push(Action::AskAgain);
    }
    Ok(Conversation {
        request_id: first.id().clone(),
        direction: first.message.direction,
        from,
        to,
        route: RouteView::of(records, first, voice)?,
        follows: first.message.follows.clone(),
        forwarded_as,
        name: first.peer().name.clone(),
        person: first.peer().key.code(),
        time: time::rfc3339(first.message.time),
        text: question.text,
        snippet: question.snippet,
        snippet_language: question.snippet_language,
        keywords: question.keywords,
        file,
        unread: first.delivery.unread,
        replied: first.is_replied(),
        stray_reply: first.is_stray_reply(),
        can_reply: first.expects_reply() && check_we_may_reply(&exchange, asker).is_ok(),
        renewal: first.is_renewal(),
        shared_with: share.into_iter().flat_map(|it| it.rooms).map(|room| room.name).collect(),
        actions,
        other_replies: other_replies(records, &exchange, voice)?,
        in_work: first.is_in_work(),
        reason: standing.reason_code(),
        state: standing.state,
        explanation: voice.say(&explanation),
        reply: reply.unwrap_or(stray),
        reply_state: own_reply.map(|transport| transport.state.clone()),
        draft,
        truncated: false,
    })
}

/// What the user's `reply` to their own renewal has done.
pub(crate) fn explain_renewal(records: &ProfileRecords, reply: &Mail) -> Result<Phrase> {
    Ok(match records.shares().of_question(reply.request_id())? {
        _ if reply.is_decline() => Phrase::NotRenewed,
        Some(share) => Phrase::ReplacesShared { rooms: names(&share.rooms) },
        None => Phrase::RenewedNothing,
    })
}

fn explain_own(exchange: &Exchange, standing: &Standing) -> Phrase {
    match exchange.reply().map(|reply| &reply.message) {
        _ if !matches!(standing.state, State::Answered | State::Declined) => {
            Phrase::Sent(standing.clone())
        }
        Some(Message { referred_to: Some(to), .. }) => Phrase::ReferredTo { to: to.clone() },
        Some(Message { revision: 1.., .. }) => Phrase::Corrected,
        _ if exchange.is_answered_despite_withdrawal() => Phrase::AnsweredAnyway,
        _ => Phrase::Sent(standing.clone()),
    }
}

/// An action that needs a newer release on the other side is offered, so that the user learns why
/// it fails.
fn actions(
    records: &ProfileRecords,
    exchange: &Exchange,
    colleague: Relation,
) -> Result<Vec<Action>> {
    let (first, reply) = (&exchange.first, exchange.reply());
    let is_under_way = first.message.has_route && records.routes().is_under_way(first.id())?;
    let is_referred = reply.is_some_and(|reply| reply.message.referred_to.is_some());
    let may_write =
        colleague.allows(Dealing::Write) && colleague.shares_room && !first.is_renewal();
    let offered = [
        (Action::FollowUp, first.is_replied() && !is_under_way && may_write),
        (
            Action::Withdraw,
            is_under_way || (!first.is_incoming() && first.is_open() && !first.is_transferring()),
        ),
        (Action::Correct, check_we_may_correct(exchange, colleague).is_ok()),
        (
            Action::Forward,
            is_referred && !is_under_way && forwardable(records, first.id().as_str()).is_ok(),
        ),
    ];
    Ok(offered
        .into_iter()
        .filter_map(|(action, is_offered)| is_offered.then_some(action))
        .collect())
}

fn other_replies(
    records: &ProfileRecords,
    exchange: &Exchange,
    voice: Voice,
) -> Result<Vec<OtherReply>> {
    let (counting, mut others) = (exchange.reply(), Vec::new());
    for mail in exchange.later.iter().filter(|mail| mail.is_reply() && Some(*mail) != counting) {
        let explanation = match mail.delivery.place == exchange.first.delivery.place {
            true => Phrase::ReplacedReply,
            false => {
                Phrase::OtherReply { from: mail.peer().id.clone(), declined: mail.is_decline() }
            }
        };
        let content = records.messages().content(mail.id())?;
        if !content.body.text.is_empty() {
            others.push(OtherReply {
                explanation: voice.say(&explanation),
                reply: Reply::new(mail, content),
            });
        }
    }
    Ok(others)
}

impl Reply {
    pub(crate) fn new(
        Mail { message, .. }: &Mail,
        Content { body, provenance, check, .. }: Content,
    ) -> Self {
        let stated = provenance.as_ref().and_then(|provenance| provenance.answered_at.clone());
        Self {
            reply: Some(body.text),
            reply_snippet: body.snippet,
            reply_snippet_language: body.snippet_language,
            provenance,
            answered_at: Some(stated.unwrap_or_else(|| time::rfc3339(message.time))),
            freshness: check.map(|check| check.freshness),
            checked_at: check.and_then(|check| check.time).map(time::rfc3339),
            corrected: message.revision > 0,
            referred_to: message.referred_to.clone(),
        }
    }
}

impl DraftView {
    fn new(Draft { revision, content, .. }: Draft, work: Work, voice: Voice) -> Self {
        let revising = work.instruction;
        let warnings = [
            work.parked.filter(|_| revising.is_none()).map(|_| Phrase::NotRevised),
            talk2copilot_guard::scan(&content.body.text)
                .map(|found| Phrase::SecretInDraft { line: found.line, kind: found.kind }),
            secret_in_quotes(&content).map(|(path, found)| Phrase::SecretInQuote {
                path: path.to_owned(),
                kind: found.kind,
            }),
            Phrase::for_provenance(content.provenance.as_ref()),
        ];
        let warnings = voice.say_each(&Vec::from_iter(warnings.into_iter().flatten()));
        let warning = Some(voice.join(&Vec::from_iter(warnings.iter().map(String::as_str))))
            .filter(|it| !it.is_empty());
        let Content { body, provenance, model, .. } = content;
        Self {
            revision,
            text: body.text,
            provenance,
            model,
            warning,
            revising,
            might_know: work.might_know,
        }
    }
}
