//! What becomes of incoming questions: which is held, which is next, and the model's answer to it.

mod attempt;
mod card;
mod fitting;
mod hidden;
mod lent_model;
mod lock;
mod model_text;
mod preview;
mod prompt;
mod rounds;
mod steps;
mod triage;
mod window;

use std::sync::Arc;

use futures_util::{FutureExt, StreamExt, future::OptionFuture, stream::FuturesUnordered};
use talk2copilot_protocol::{Body, MessageId};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

pub(crate) use self::preview::{FirstRequest, first_request};
pub use self::steps::WorkStep;
use self::{
    attempt::Attempt,
    card::CardAnswers,
    hidden::AllHidden,
    lent_model::LentModel,
    lock::{AnswererLock, Role},
    steps::Steps,
    triage::{Plan, Triage},
};
use crate::{
    account::{Account, Connectivity},
    model::{
        Dealing, Error, Hold, Mail, Millis, ModelAccess, Origin, RequestId, Result, Share, State,
        Work, limits::INSTRUCTION_BYTES, sharing::title_of,
    },
    sending::{repliable, shares::own_counterpart},
    store::{ProfileRecords, Topics},
};

/// How soon a process on standby notices that the one in charge has exited.
const STANDBY_MILLIS: Millis = 1000;
/// Answers that have begun, and that the user has yet to be shown.
const UNSHOWN_ANSWERS: usize = 16;

pub(crate) struct Answerer {
    account: Arc<Account>,
    connectivity: Arc<Connectivity>,
    lock: AnswererLock,
    triage: Triage,
    card: CardAnswers,
    pub model: LentModel,
    pub steps: Steps,
    pub all_hidden: AllHidden,
    /// Names each question that the model begins on while the user wants to watch.
    pub watched: broadcast::Sender<RequestId>,
}

impl Answerer {
    pub fn new(account: Arc<Account>, connectivity: Arc<Connectivity>, stays_online: bool) -> Self {
        Self {
            lock: AnswererLock::in_folder(&account.places.profile),
            triage: Triage::default(),
            card: CardAnswers::new(account.clone(), stays_online),
            model: LentModel::new(account.clone()),
            steps: Steps::new(account.store.changes.clone()),
            all_hidden: AllHidden::new(account.clone()),
            watched: broadcast::Sender::new(UNSHOWN_ANSWERS),
            account,
            connectivity,
        }
    }

    pub async fn run(self: Arc<Self>, closing: CancellationToken) -> Result<()> {
        let topics = Topics::QUESTIONS | Topics::ACCOUNT | Topics::PEOPLE | Topics::LINK;
        let changes = self.account.store.changes.subscribe(topics);
        let (mut answers, mut quota_check) = (FuturesUnordered::new(), None);
        self.triage.start_over();
        loop {
            let plan = self.plan(self.connectivity.is_connected())?;
            answers.extend(plan.answer.into_iter().map(|claim| Attempt::begin(&self, claim).run()));
            if plan.check_quota && quota_check.is_none() {
                quota_check = Some(self.model.check_quota().boxed());
            }
            tokio::select! {
                _ = changes.next() => {}
                () = self.account.clock.sleep_until(plan.wake_at) => {}
                Some(outcome) = answers.next() => outcome?,
                Some(outcome) = OptionFuture::from(quota_check.as_mut()) => {
                    quota_check = None;
                    outcome?;
                }
                () = closing.cancelled() => return Ok(()),
            }
        }
    }

    /// Puts the way of answering on the card before the first log-in, which saves a second one.
    pub fn prepare_card(&self) -> Result<()> {
        let has_model = self.account.model_access() != ModelAccess::None;
        match self.lock.role(has_model, true)? {
            Role::InCharge { .. } => self.card.keep_true(true).map(drop),
            Role::Standby | Role::None => Ok(()),
        }
    }

    /// Decides about the questions that have just come, without starting on one.
    pub fn decide_now(&self) -> Result<()> {
        // The turns that this gives are not taken, so those questions have to line up again.
        if !self.plan(false)?.answer.is_empty() {
            self.triage.start_over();
            self.account.store.changes.tell(Topics::QUESTIONS);
        }
        Ok(())
    }

    fn plan(&self, is_connected: bool) -> Result<Plan<'_>> {
        let has_model = self.account.model_access() != ModelAccess::None;
        let wake_at = match self.lock.role(has_model, self.connectivity.holds_connection())? {
            Role::InCharge { after_another } => {
                if after_another {
                    self.triage.start_over();
                }
                let card_due_at = self.card.keep_true(after_another)?;
                let plan = self.triage.run(&self.account, &self.model, is_connected)?;
                let wake_at = plan.wake_at.into_iter().chain(card_due_at).min();
                return Ok(Plan { wake_at, ..plan });
            }
            Role::Standby => Some(self.account.clock.now() + STANDBY_MILLIS),
            Role::None => None,
        };
        self.triage.start_over();
        Ok(Plan { wake_at, ..Plan::default() })
    }

    /// A closed client may live on for long, as under a garbage collector.
    pub fn hand_over(&self) {
        self.lock.release();
    }

    /// For when the user may have chosen another model, or bought more quota.
    pub fn reconsider(&self) {
        self.model.expect_quota();
        self.triage.forget_too_long();
        self.account.store.changes.tell(Topics::ACCOUNT);
    }

    /// Has the model answer whatever the mode or the breaker say. With `in_chat` the user watches
    /// it, and the answer is never sent unreviewed.
    pub fn request(&self, request_id: &str, in_chat: bool) -> Result<()> {
        self.check_folder_in_reach()?;
        self.reconsider();
        self.account.store.write(|records| {
            let mut question = repliable(&self.account, records, request_id)?;
            let (id, questions) = (question.id().clone(), records.questions());
            if in_chat {
                self.check_model_may_take(records, &question)?;
            }
            if question.is_replied() {
                return Err(Error::AlreadyReplied { id });
            }
            let mut work = questions.work(&id)?;
            work.in_chat |= in_chat;
            match question.delivery.progress.state {
                State::Answering => questions.save_for_triage(&id, &work),
                State::AwaitingApproval if in_chat => Ok(()),
                _ if work.instruction.is_some() => {
                    let work =
                        Work { instruction: work.instruction.clone(), ..work.requested_anew() };
                    questions.save_for_triage(&id, &work)
                }
                _ => {
                    records.drafts().remove(&id)?;
                    questions.save_for_triage(&id, &work.requested_anew())?;
                    questions.save_progress(&mut question, State::Delivered.into())
                }
            }
        })
    }

    /// Has the model change its draft as the user says. The draft stays until the new one is there.
    pub fn revise(&self, request_id: &str, revision: Option<u32>, instruction: &str) -> Result<()> {
        let instruction = instruction.trim();
        if !(1..=INSTRUCTION_BYTES).contains(&instruction.len()) {
            return Err(Error::InvalidInstruction { limit: INSTRUCTION_BYTES });
        }
        self.check_folder_in_reach()?;
        self.reconsider();
        self.account.store.write(|records| {
            let mut question = repliable(&self.account, records, request_id)?;
            let (id, questions) = (question.id().clone(), records.questions());
            let draft = records.drafts().get(&id)?.filter(|draft| draft.origin == Origin::Answerer);
            let Some(draft) = draft else { return Err(Error::NoDraft { id }) };
            draft.check_edited(revision)?;
            if question.delivery.progress.state == State::Answering {
                return Err(Error::BeingRevised { id, revision: draft.revision });
            }
            self.check_model_may_take(records, &question)?;
            let instruction = Some(instruction.to_owned());
            questions.save_for_triage(
                &id,
                &Work { instruction, ..questions.work(&id)?.requested_anew() },
            )?;
            questions.save_progress(&mut question, State::Delivered.into())
        })
    }

    /// Has the model write a shared answer anew, and gives the id under which its draft is reviewed.
    /// While one renewal is open, that is the one.
    pub fn renew(&self, find: impl FnOnce(&ProfileRecords) -> Result<Share>) -> Result<RequestId> {
        self.check_folder_in_reach()?;
        self.reconsider();
        self.account.store.write(|records| {
            let share = find(records)?;
            let earlier =
                share.renewal.as_ref().map(|id| records.messages().get(id)).transpose()?;
            if let Some(open) = earlier.flatten().filter(Mail::is_open) {
                return Ok(open.message.id);
            }
            let old = records.shares().content(&share)?.body;
            let text = title_of(share.title.as_deref(), &old);
            let body = Body { text, snippet: Some(old.text), ..Body::default() };
            let user = own_counterpart(&self.account, records)?;
            let question = Mail::renewal(MessageId(rand::random()), user, records.now());
            records.messages().insert(&question, &body.into())?;
            let work = Work { announced: true, ..Work::default().requested_anew() };
            records.questions().save_for_triage(question.id(), &work)?;
            records.shares().note_renewal(&share, question.id()).map(|()| question.message.id)
        })
    }

    /// The user of a host with a model expects that to answer, unless another process does.
    fn check_folder_in_reach(&self) -> Result<()> {
        match self.account.folders().to_read() {
            Err(error)
                if self.account.environment().model != ModelAccess::None
                    && !self.lock.is_taken()? =>
            {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// For a user who expects the model to begin at once.
    fn check_model_may_take(&self, records: &ProfileRecords, question: &Mail) -> Result<()> {
        let asker = self.account.people().relation(records, question.peer())?;
        let untrusted = (!self.account.is_trusted()?).then_some(Hold::UntrustedWorkspace);
        let reason = asker.objection(Dealing::RunModel).map(Hold::from).or(untrusted);
        reason.map_or(Ok(()), |reason| Err(Error::Held { reason }))
    }
}
