//! The one way out: check, propose, approve, commit.
//!
//! Whatever is about to leave is a draft. If a person has to be asked, the draft is stored, and it
//! leaves only for an approval that names its id and revision. Hosts differ only in how they show
//! it. What a person has typed needs no approval, and takes the same checks and the same commit.

mod checks;
mod commit;
mod guard;
mod questions;
mod recipients;
pub(crate) mod shares;
mod snippet;
pub(crate) mod waiting;

use std::sync::Arc;

use talk2copilot_protocol::Author;

use self::guard::SecretGuard;
use self::shares::{ApprovedShare, Candidate};
pub(crate) use self::{
    checks::{Checked, Checks, checked_body, checked_keywords},
    commit::commit_reply,
    guard::secret_in_quotes,
    questions::{correctable, forwardable, repliable, withdrawable},
};
pub use self::{shares::ShareRequest, snippet::Snippet};
use crate::{
    account::Account,
    link::Link,
    mail::withdrawals::withdraw_open_copies,
    model::{
        Content, Draft, DraftKind, Error, Millis, Origin, RequestId, Result, citations::Sources,
        sharing::title_of,
    },
};

/// The sends of the user's agent that may wait for review. All are read whenever one is added.
const MOST_WAITING: usize = 50;
/// No dialog stays open for longer, and no more are ever open at once.
const DIALOG_MILLIS: Millis = 86_400_000;
const MOST_DIALOGS: u32 = 256;

pub(crate) struct Sender {
    account: Arc<Account>,
    link: Arc<Link>,
    pub guard: SecretGuard,
}

/// A person's yes to one draft.
pub(crate) struct Approval<'a> {
    pub id: &'a str,
    pub revision: Option<u32>,
    /// Their own text in place of the draft's.
    pub edit: Option<String>,
}

impl Sender {
    pub fn new(account: Arc<Account>, link: Arc<Link>) -> Self {
        Self { guard: SecretGuard::new(account.clone()), account, link }
    }

    pub fn checks(&self) -> Checks<'_> {
        Checks { account: &self.account, link: &self.link }
    }

    /// Stores a draft for a person to approve. An agent that tries again gets the one that waits.
    pub async fn propose(&self, mut checked: Checked, origin: Origin) -> Result<Draft> {
        // Nobody should approve in vain, hours later or after a whole file has been read.
        if origin == Origin::Agent || checked.file.is_some() {
            checked.draft.guard_override = self.guard.pass(&checked).await?;
        }
        let draft = Draft { origin, ..checked.draft };
        self.account.store.write(|records| {
            let drafts = records.drafts();
            drafts.remove_abandoned(records.now() - DIALOG_MILLIS, MOST_DIALOGS)?;
            if origin == Origin::Agent {
                let waiting = drafts.all_of(origin)?;
                if let Some(same) = waiting.iter().find(|other| other.says_the_same_as(&draft)) {
                    return Ok(same.clone());
                }
                if waiting.len() >= MOST_WAITING {
                    return Err(Error::ReviewFull);
                }
            }
            drafts.insert(&draft).map(|()| draft)
        })
    }

    /// Sends a stored draft, and gives the id of the message. Everything is checked again, since
    /// days may have passed. What fails keeps waiting.
    pub async fn approve(
        &self,
        Approval { id, revision, edit }: Approval<'_>,
    ) -> Result<RequestId> {
        let mut draft = self.stored(id)?;
        let was_seen = draft.check_approved(revision).is_ok();
        let Content { body, provenance, anchor, .. } = &mut draft.content;
        let edit = edit.filter(|text| text.trim() != body.text.trim());
        if let Some(text) = &edit {
            let edited =
                checked_body(text, body.snippet.as_deref(), body.snippet_language.as_deref())?;
            if let Some(provenance) = provenance {
                let cited_before = provenance.files.clone();
                // Their own words may leave, but no quote of a draft that they have not been shown.
                provenance.files.retain(|_| was_seen);
                let Sources { files, unverified } =
                    Sources::after_edit(&body.text, provenance, text);
                (provenance.files, provenance.unverified) = (files, unverified);
                anchor.take_if(|_| provenance.files != cited_before);
            }
            body.text = edited.text;
            draft.guard_override = None;
        }
        let by = match edit {
            Some(_) => draft.check_edited(revision).map(|()| Author::Person)?,
            None => draft.check_approved(revision).map(|()| Author::Approved)?,
        };
        let checked = self.checks().again(draft).await?;
        self.commit(checked, by, true).await
    }

    /// Sends what a person has typed, or what a host's own approval of tools stands for.
    pub async fn send(&self, checked: Checked, by: Author) -> Result<RequestId> {
        self.commit(checked, by, false).await
    }

    /// Checks a person's wish to share an answer. Nothing leaves until the result is committed.
    pub async fn approve_share(
        &self,
        candidate: &Candidate,
        request: &ShareRequest,
    ) -> Result<ApprovedShare> {
        let chosen = candidate.choose(&self.account, &self.link, request).await?;
        let title = title_of(chosen.title.as_deref(), &candidate.content.body);
        let guard_override = self.guard.pass_shared(&title, &candidate.content).await?;
        Ok(ApprovedShare { guard_override, ..chosen })
    }

    /// Takes a question back from everyone who has it, and gives its id. This needs no connection,
    /// so that a question which is still in the outbox never leaves.
    pub fn withdraw(&self, request_id: &str) -> Result<RequestId> {
        self.account.store.write(|records| {
            let id = withdrawable(records, request_id)?.message.id;
            // A recipient who has just declined would otherwise go on standing for the question.
            if let Some(open) = records.messages().copies(&id)?.iter().rfind(|it| it.is_open()) {
                records.messages().make_current(&id, open.delivery.place)?;
            }
            records.routes().end(&id)?;
            withdraw_open_copies(records, &id, None).map(|()| id)
        })
    }

    /// Removes a draft of the user's own agent. The colleague never learns of it.
    pub fn discard(&self, id: &str) -> Result<()> {
        self.account.store.write(|records| {
            let draft =
                records.drafts().named(id)?.filter(|draft| draft.origin != Origin::Answerer);
            let draft =
                draft.ok_or_else(|| Error::AlreadyReviewed { request_id: id.to_owned() })?;
            records.drafts().remove(&draft.id).map(drop)
        })
    }

    pub fn stored(&self, id: &str) -> Result<Draft> {
        let draft = self.account.store.read(|records| records.drafts().named(id))?;
        draft.ok_or_else(|| Error::AlreadyReviewed { request_id: id.to_owned() })
    }

    async fn commit(&self, mut checked: Checked, by: Author, is_stored: bool) -> Result<RequestId> {
        if checked.draft.guard_override.is_none() {
            checked.draft.guard_override = self.guard.pass(&checked).await?;
        }
        if let (DraftKind::File { .. }, Some(file)) = (&checked.draft.kind, &checked.file) {
            // The guard's question may have taken minutes.
            self.checks().file_may_leave(&checked.draft.recipient, file)?;
        }
        commit::commit(&self.account, checked, by, is_stored)
    }
}
