//! Says honestly where a message is when a call ends.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use talk2copilot_protocol::{FileFacts, Freshness, ProfileId};
use ts_rs::TS;

use super::{Audience, Call, NOTICE, Progress, Tools, WaitReply};
use crate::{
    api::{Reply, RouteView, conversations::explain_renewal},
    mail::Breaker,
    model::{
        Dealing, Draft, Error, Mail, Origin, OwnReason, RequestId, Result, Standing, State,
        limits::WAIT_SECONDS,
        waiting::{Ending, Look, Occasion, Wait},
    },
    sending::{
        shares::names,
        waiting::{Waited, Waiter, Whereabouts},
    },
    store::{ProfileRecords, Topics},
    text::{Naming, Phrase, Voice},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeStatus {
    Ok,
    Pending,
    Sent,
    Queued,
    Declined,
    Blocked,
    Error,
}

/// The result of sending or waiting.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(optional_fields)]
pub struct Outcome {
    pub status: OutcomeStatus,
    pub request_id: RequestId,
    /// Of a question to a repository, who has answered it or has it now.
    pub target: ProfileId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<RouteView>,
    pub state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Where things stand, and what to do next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(flatten)]
    pub reply: Reply,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<FileFacts>,
    /// The file's name in the receiver's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved_name: Option<String>,
    /// A question from the same colleague that nothing here is going to answer by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incoming: Option<RequestId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
    /// It concerns the user's own shared answer, so `target` has been sent nothing.
    #[serde(skip)]
    pub is_renewal: bool,
}

/// `seconds` is how long to wait for the answer to a question. Nothing else has one to wait for.
pub(super) async fn follow(
    tools: &Tools<'_>,
    id: &RequestId,
    seconds: Option<u32>,
    call: Call<'_>,
) -> Result<Outcome> {
    let sent = tools.services.account.store.read(|records| records.messages().get(id))?;
    let seconds = match sent {
        Some(mail) if mail.message.file.is_some() => {
            let report = reporter(tools, call);
            let mail = waiter(tools, &report).follow_transfer(id).await?;
            return Ok(Outcome::of_file(mail, tools.voice(call)));
        }
        Some(mail) if mail.is_reply() => tools.services.link.settled().await.map(|_| Some(0))?,
        Some(mail) if mail.message.has_route => {
            report_route(tools, &mail, call).map(|()| seconds)?
        }
        _ => seconds,
    };
    wait_for(tools, id, wait(tools, Occasion::Sending, seconds, call)?, call).await
}

fn report_route(tools: &Tools<'_>, question: &Mail, call: Call<'_>) -> Result<()> {
    let (store, voice) = (&tools.services.account.store, tools.services.voice);
    if let Some(route) = store.read(|records| RouteView::of(records, question, voice))? {
        let (state, message, route) = (State::Outbox, route.sentence(voice), Some(route));
        (call.progress)(Progress { state, reason: None, message, transfer: None, route });
    }
    Ok(())
}

pub(super) async fn follow_withdrawal(
    tools: &Tools<'_>,
    id: &RequestId,
    call: Call<'_>,
) -> Result<Outcome> {
    tools.services.link.settled().await?;
    let wait = wait(tools, Occasion::Withdrawing, Some(0), call)?;
    let outcome = wait_for(tools, id, wait, call).await?;
    let is = |reason: OwnReason| outcome.reason == Some(reason.to_string());
    let (status, code) = match outcome.state {
        State::Answered => (OutcomeStatus::Error, Some("too_late")),
        _ if is(OwnReason::TooLate) => (OutcomeStatus::Error, Some("too_late")),
        _ if is(OwnReason::OlderRelease) => (OutcomeStatus::Error, Some("needs_newer_release")),
        _ if is(OwnReason::Unconfirmed) => (OutcomeStatus::Queued, None),
        _ => (OutcomeStatus::Ok, None),
    };
    Ok(Outcome { status, code: code.map(str::to_owned), ..outcome })
}

/// `wait_reply`.
pub(super) async fn resume(tools: &Tools<'_>, input: WaitReply, call: Call<'_>) -> Result<Outcome> {
    let (account, id) = (&tools.services.account, input.request_id.as_str());
    let draft = account.store.read(|records| records.drafts().named(id))?;
    if let Some(unsent) = draft.filter(|draft| draft.origin == Origin::Agent) {
        return Ok(Outcome::unsent(&unsent, tools.voice(call)));
    }
    let mut wait = wait(tools, Occasion::Resuming, input.timeout_seconds, call)?;
    let is_replied = account.store.read(|records| match records.messages().named(id)? {
        stray if stray.is_stray_reply() => Err(Error::NotAQuestion { id: stray.message.id }),
        theirs if theirs.is_incoming() => Err(Error::NotOutgoing { id: theirs.message.id }),
        ours if wait.is_for_model
            && !account.people().allows(records, ours.peer(), Dealing::ShowHistory)? =>
        {
            Err(Error::ColleagueDisabled { id: ours.delivery.peer.id })
        }
        ours => Ok(ours.is_replied()),
    })?;
    if is_replied {
        // A correction may be waiting on the relay. Without the relay, the stored answer serves.
        tools.services.link.settled().await?;
    } else {
        account.store.changes.tell_of_own(Topics::WAITS);
        let started = account.clock.instant();
        tools.services.link.settled().await?.unless_refused()?;
        wait.length = wait.length.saturating_sub(account.clock.instant() - started);
    }
    let breaker = Breaker::of(account)?;
    let question = account.store.read(|records| {
        let question = records.messages().named(id)?;
        match breaker.tripped(records, question.peer().key)? {
            Some(full) if question.is_open() => Err(breaker.refusal(question.peer(), full)),
            _ => Ok(question),
        }
    })?;
    wait_for(tools, question.id(), wait, call).await
}

fn wait(
    tools: &Tools<'_>,
    occasion: Occasion,
    seconds: Option<u32>,
    call: Call<'_>,
) -> Result<Wait> {
    let is_for_model = call.audience == Audience::Model;
    let most = if is_for_model { WAIT_SECONDS } else { u32::MAX };
    let seconds = seconds.unwrap_or(tools.services.account.settings()?.wait_seconds).min(most);
    Ok(Wait { occasion, length: Duration::from_secs(seconds.into()), is_for_model })
}

async fn wait_for(
    tools: &Tools<'_>,
    id: &RequestId,
    wait: Wait,
    call: Call<'_>,
) -> Result<Outcome> {
    let report = reporter(tools, call);
    let waited = waiter(tools, &report).wait(id, wait).await?;
    let voice = tools.voice(call);
    let (route, remarks, renewed) = tools.services.account.store.read(|records| {
        let mail = &waited.look.mail;
        let route = RouteView::of(records, mail, voice)?;
        let remarks = remarks(records, mail, route.as_ref())?;
        let renewal = records.messages().get(mail.request_id())?.filter(Mail::is_renewal);
        Ok((route, remarks, renewal.map(|_| explain_renewal(records, mail)).transpose()?))
    })?;
    let mut outcome = Outcome::of_wait(waited, remarks, tools.capabilities.notices, voice);
    outcome.is_renewal = renewed.is_some();
    outcome.message = renewed.map(|phrase| voice.say(&phrase)).or(outcome.message);
    if route.is_some() {
        (outcome.route, outcome.notice) = (route, Some(NOTICE.to_owned()));
    }
    Ok(outcome)
}

/// What the caller should know of the conversation, besides where its mail is.
fn remarks(
    records: &ProfileRecords,
    mail: &Mail,
    route: Option<&RouteView>,
) -> Result<Vec<Phrase>> {
    let (id, mut remarks) = (mail.peer().id.clone(), Vec::new());
    let is_answered = mail.standing().state == State::Answered;
    if let Some(route) = route {
        let new = route.recipients.get(mail.delivery.place as usize).is_some_and(|it| it.new);
        if is_answered {
            remarks.push(Phrase::AnsweredBy { id: id.clone(), new });
        } else if records.routes().is_under_way(mail.id())? {
            let is_last = route.recipients.iter().all(|each| each.state.is_some());
            remarks.push(Phrase::NowWith { id: id.clone(), is_last });
        }
        let copies = records.messages().copies(mail.id())?.into_iter();
        let older = Standing::because(State::Withdrawn, OwnReason::OlderRelease);
        let untold = copies.filter(|copy| !copy.delivery.is_current && *copy.standing() == older);
        remarks.extend(untold.map(|copy| Phrase::StillHasIt { id: copy.delivery.peer.id }));
    }
    if is_answered
        && records.messages().exchange(mail.clone())?.is_answered_despite_withdrawal()
        && route.is_none()
    {
        remarks.push(Phrase::AnsweredAnyway);
    }
    if mail.is_reply() && !mail.is_incoming() && mail.message.revision > 0 {
        let share = records.shares().of_question(mail.request_id())?;
        remarks.extend(share.map(|share| Phrase::ReplacesShared { rooms: names(&share.rooms) }));
    }
    let is_follow_up = mail.message.follows.is_some();
    if (is_follow_up || mail.message.referred_to.is_some())
        && records.room_mates().cannot_converse(mail.peer())?
    {
        remarks.push(Phrase::OlderRelease { id, is_follow_up });
    }
    Ok(remarks)
}

fn waiter<'a>(tools: &'a Tools<'_>, report: &'a (dyn Fn(Whereabouts) + Send + Sync)) -> Waiter<'a> {
    Waiter {
        account: &tools.services.account,
        link: &tools.services.link,
        deadline: tools.deadline,
        report,
    }
}

fn reporter<'a>(tools: &Tools<'_>, call: Call<'a>) -> impl Fn(Whereabouts) + Send + Sync + use<'a> {
    let voice = tools.services.voice;
    move |whereabouts| {
        let (standing, phrase, transfer) = match whereabouts {
            Whereabouts::Standing { to, standing } => {
                (standing.clone(), Phrase::Progress { colleague: to, standing }, None)
            }
            Whereabouts::Transfer(transfer) => {
                let (colleague, done, size) =
                    (transfer.colleague.clone(), transfer.done.into(), transfer.size.into());
                let standing = Standing::because(State::Outbox, OwnReason::Transferring);
                (standing, Phrase::FileProgress { colleague, done, size }, Some(transfer))
            }
        };
        let (reason, message) = (standing.reason_code(), voice.say(&phrase));
        (call.progress)(Progress { state: standing.state, reason, message, transfer, route: None });
    }
}

impl Outcome {
    fn new(status: OutcomeStatus, id: &RequestId, target: &ProfileId, standing: &Standing) -> Self {
        Self {
            status,
            request_id: id.clone(),
            target: target.clone(),
            route: None,
            state: standing.state.clone(),
            reason: standing.reason_code(),
            code: None,
            message: None,
            reply: Reply::default(),
            file: None,
            saved_name: None,
            incoming: None,
            notice: None,
            is_renewal: false,
        }
    }

    pub(super) fn unsent(draft: &Draft, voice: Voice) -> Self {
        let message = Some(voice.say(&Phrase::AwaitsReview { id: draft.id.clone() }));
        let standing = State::AwaitingReview.into();
        Self {
            message,
            route: draft.route.clone().map(|route| RouteView::new(route, voice)),
            notice: draft.route.is_some().then(|| NOTICE.to_owned()),
            ..Self::new(OutcomeStatus::Pending, &draft.id, &draft.recipient.id, &standing)
        }
    }

    fn of_wait(
        Waited { look, ending, reply, trouble }: Waited,
        remarks: Vec<Phrase>,
        is_notified: bool,
        voice: Voice,
    ) -> Self {
        use OutcomeStatus as Status;
        let Look { mail, standing, incoming, .. } = look;
        let (id, reply) = (
            mail.request_id().clone(),
            reply.map(|(mail, content)| Reply::new(&mail, content)).unwrap_or_default(),
        );
        let (here, later) = match mail.is_reply() {
            true if mail.is_decline() => {
                (Phrase::OwnDecline(standing.clone()), Phrase::ReachesThem)
            }
            true => (Phrase::OwnReply(standing.clone()), Phrase::ReachesThem),
            false => {
                (Phrase::Sent(standing.clone()), Phrase::FetchLater { id: id.clone(), is_notified })
            }
        };
        let trouble = trouble.filter(|_| matches!(ending, Ending::InOutbox | Ending::Offline));
        let (status, phrases) = match ending {
            Ending::FileEnded => return Self::of_file(mail, voice),
            Ending::Replied if let Some(to) = reply.referred_to.clone() => {
                let send_on = Phrase::SendOn { id: id.clone(), to: to.clone() };
                (Status::Declined, vec![Phrase::ReferredTo { to }, send_on])
            }
            Ending::Replied if standing.state == State::Declined => (Status::Declined, vec![here]),
            Ending::Replied => {
                let flags = [
                    reply.corrected.then_some(Phrase::Corrected),
                    (reply.freshness == Some(Freshness::Changed)).then_some(Phrase::LinesChanged),
                    Phrase::for_provenance(reply.provenance.as_ref()),
                ];
                (Status::Ok, flags.into_iter().flatten().collect())
            }
            Ending::Failed | Ending::Withdrawn => (Status::Error, vec![here]),
            Ending::Offline if trouble.is_none() => (
                Status::Queued,
                vec![Phrase::Offline { colleague: mail.peer().id.clone() }, here, later],
            ),
            Ending::InOutbox | Ending::Offline => (Status::Queued, vec![here, later]),
            Ending::NotWaitedFor if mail.is_reply() => (Status::Sent, vec![here]),
            Ending::NotWaitedFor => (Status::Sent, vec![here, later]),
            Ending::Incoming => (
                Status::Pending,
                vec![here, Phrase::AskedToo { id: id.clone(), incoming: incoming.clone() }],
            ),
            Ending::NeedsPerson => (Status::Pending, vec![here, later]),
            Ending::TimedOut => {
                (Status::Pending, vec![here, Phrase::KeepWaiting { id: id.clone() }])
            }
        };
        let sentences = trouble
            .iter()
            .map(|cause| voice.say(cause))
            .chain(voice.say_each(&remarks))
            .chain(voice.say_each(&phrases));
        Self {
            code: matches!(ending, Ending::Failed | Ending::Withdrawn)
                .then(|| standing.state.to_string()),
            message: joined(voice, sentences.collect()),
            notice: (reply.reply.is_some() || standing.is_peers_own()).then(|| NOTICE.to_owned()),
            reply,
            incoming: incoming.filter(|_| ending != Ending::Replied),
            ..Self::new(status, &id, &mail.peer().id, &standing)
        }
    }

    /// How a transfer has ended, or that it goes on.
    fn of_file(mail: Mail, voice: Voice) -> Self {
        let (id, standing) = (mail.id().clone(), mail.standing());
        let here = Phrase::Sent(standing.clone());
        let (status, phrases) = match mail.failure() {
            Some(_) => (OutcomeStatus::Error, vec![here]),
            None if mail.is_transferring() => {
                (OutcomeStatus::Pending, vec![here, Phrase::KeepWaiting { id }])
            }
            None if mail.expects_reply() => {
                (OutcomeStatus::Ok, vec![Phrase::FileVerified, Phrase::FetchAnswerToNote { id }])
            }
            None => (OutcomeStatus::Ok, vec![Phrase::FileVerified]),
        };
        let (file, saved_name) =
            mail.message.file.clone().map(|file| (file.facts, file.saved_name)).unzip();
        Self {
            code: mail
                .failure()
                .map(|why| why.reason_code().unwrap_or_else(|| why.state.to_string())),
            message: joined(voice, voice.say_each(&phrases)),
            file,
            saved_name: saved_name.flatten(),
            notice: mail.failure().is_none().then(|| NOTICE.to_owned()),
            ..Self::new(status, mail.id(), &mail.peer().id, standing)
        }
    }
}

fn joined(voice: Voice, sentences: Vec<String>) -> Option<String> {
    (!sentences.is_empty())
        .then(|| voice.join(&Vec::from_iter(sentences.iter().map(String::as_str))))
}

impl Error {
    /// The error as a tool's result.
    pub fn to_result(&self, naming: Option<Naming>) -> Value {
        let blocked = matches!(self, Self::Breaker { .. } | Self::ColleagueDisabled { .. });
        let status = if blocked { OutcomeStatus::Blocked } else { OutcomeStatus::Error };
        let message = Voice::for_model(naming).say(self);
        let mut result = json!({ "status": status, "code": self.code(), "message": message });
        match self {
            Self::UnknownRecipient { candidates, .. } | Self::AmbiguousRecipient { candidates } => {
                result["candidates"] = json!(candidates);
                result["notice"] = NOTICE.into();
            }
            Self::Breaker { recovery_seconds, .. } => {
                result["recovery_seconds"] = json!(recovery_seconds);
            }
            _ => {}
        }
        result
    }
}
