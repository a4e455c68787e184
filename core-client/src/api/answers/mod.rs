//! The answers that the team keeps: finding them, and the user's own acts of sharing.

mod finding;
mod view;

use std::time::Duration;

use serde::Serialize;
use talk2copilot_protocol::{Author, Body, ProfileId, Provenance, RoomName};
use ts_rs::TS;

pub(super) use self::finding::find;
use self::view::Viewer;
pub use self::{
    finding::{AnswersRequest, FoundAnswers},
    view::{Answer, AnswerAction, AnswerSource},
};
use super::{
    Decision, Review, Services,
    tools::{Call, Outcome, OutcomeStatus, Tools},
};
use crate::{
    freshness::check_once,
    model::{Error, RequestId, Result, Share, start_of},
    sending::{
        ShareRequest,
        shares::{Candidate, check_allowed, commit_removal, is_published, joined_rooms, names},
    },
    store::{ProfileRecords, Topics},
    text::{Phrase, Reader},
};

const FIRST_CHECK_TIME: Duration = Duration::from_secs(3);

/// All that would be shared, for the user to see first.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ShareOffer {
    pub request_id: RequestId,
    /// For the user to edit. Unless the answer is shared already, these are the asker's words.
    pub title: String,
    #[serde(flatten)]
    pub body: Body,
    pub provenance: Option<Provenance>,
    /// Every room that this workspace is in.
    pub rooms: Vec<OfferedRoom>,
    /// It is a draft, which sharing also sends to the asker.
    pub is_draft: bool,
    /// For [`ShareRequest::seen`].
    pub seen: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct OfferedRoom {
    pub name: RoomName,
    pub is_chosen: bool,
}

/// The result of sharing an answer, or of taking it back.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Sharing {
    /// `ok` once the relay has it for every room mate, and otherwise `queued`.
    pub status: OutcomeStatus,
    pub message: String,
    /// What is shared, or was.
    #[serde(flatten)]
    pub answer: Answer,
}

pub struct Answers<'a>(pub(crate) &'a Services);

impl Answers<'_> {
    /// Among those that are here already. The tool fetches waiting mail first.
    pub fn find(&self, request: &AnswersRequest) -> Result<FoundAnswers> {
        find(&self.0.account, request, self.0.voice)
    }

    pub async fn offer(&self, request_id: &str) -> Result<ShareOffer> {
        let (Services { account, link, .. }, candidate) =
            (self.0, self.candidate(request_id).await?);
        let joined = joined_rooms(account)?;
        // Without the relay the user can still choose rooms.
        let usual = candidate.usual_rooms(account, link, &joined).await.unwrap_or_default();
        let rooms = joined
            .into_iter()
            .map(|it| OfferedRoom { is_chosen: usual.contains(&it), name: it.name });
        Ok(ShareOffer {
            seen: candidate.digest(),
            title: candidate.offered_title(account)?,
            request_id: candidate.request_id,
            body: candidate.content.body,
            provenance: candidate.content.provenance,
            rooms: rooms.collect(),
            is_draft: candidate.revision.is_some(),
        })
    }

    /// A draft is sent to its asker first. Nothing leaves unless all checks of the sharing have passed.
    pub async fn share(&self, request: ShareRequest, call: Call<'_>) -> Result<Sharing> {
        let Services { account, sender, .. } = self.0;
        let candidate = self.candidate(&request.request_id).await?;
        let approved = sender.approve_share(&candidate, &request).await?;
        let (id, rooms) = (candidate.request_id, names(&approved.rooms));
        let mut said = Vec::new();
        if candidate.revision.is_some() {
            let revision = candidate.revision.filter(|_| request.seen.is_some());
            let sent =
                Review(self.0).decide(id.as_str(), Decision::Send { revision }, call).await?;
            // An editor shows where the reply is as that changes, and this sentence would stay.
            let is_shown =
                self.0.voice.reader == Reader::Editor && sent.status != OutcomeStatus::Error;
            said.extend(sent.message.filter(|_| !is_shown));
        } else {
            check_once(account).await?;
        }
        let version = approved.commit(account)?;
        let answer = self.checked(&id).await?;
        self.sharing(answer, version, said, Phrase::Shared { rooms }).await
    }

    pub async fn unshare(&self, request_id: &str) -> Result<Sharing> {
        let account = &self.0.account;
        let answer = self.named(&account.store.read(|it| shared(it, request_id))?.request_id)?;
        let version = account
            .store
            .write(|records| commit_removal(account, records, &shared(records, request_id)?))?;
        let answer = Answer { rooms: Vec::new(), actions: Vec::new(), ..answer };
        self.sharing(answer, version, Vec::new(), Phrase::Unshared).await
    }

    /// Has the model write a shared answer anew. Gives the id under which its draft is reviewed.
    pub fn renew(&self, request_id: &str) -> Result<RequestId> {
        check_allowed(&self.0.account)?;
        self.0.answerer.renew(|records| shared(records, request_id))
    }

    /// Asks an answer's author the same again: the user's own question, or a shared answer's title.
    pub async fn ask_again(
        &self,
        request_id: &str,
        seconds: Option<u32>,
        call: Call<'_>,
    ) -> Result<Outcome> {
        let sender = &self.0.sender;
        let sent = sender.send(sender.checks().repeat(request_id).await?, Author::Person).await?;
        Tools::new(self.0).follow(&sent, seconds, call).await
    }

    /// Removes an author's answers, and says how many they were. Those that a room mate still shares
    /// come again with their next catalog.
    pub fn forget(&self, author: &str) -> Result<usize> {
        let (store, id) = (&self.0.account.store, author.parse::<ProfileId>()?);
        match store.write_person(|me| me.shelves().forget(&id))? {
            0 => Err(Error::NoAnswersOf { id }),
            count => Ok(count),
        }
    }

    /// The relay's rooms and its policy may have changed since they were stored.
    async fn candidate(&self, request_id: &str) -> Result<Candidate> {
        let Services { account, link, .. } = self.0;
        link.settled().await?.unless_refused()?;
        account.store.read(|records| Candidate::named(account, records, request_id))
    }

    fn named(&self, id: &RequestId) -> Result<Answer> {
        let (account, voice) = (&self.0.account, self.0.voice);
        let found = account
            .store
            .read(|records| finding::named(&Viewer { account, records, voice }, id))?;
        found.ok_or_else(|| Error::NotShared { request_id: id.to_string() })
    }

    /// Gives another process, which may be the one that checks lines, a moment for a new share.
    async fn checked(&self, id: &RequestId) -> Result<Answer> {
        let account = &self.0.account;
        let changes = account.store.changes.subscribe(Topics::FIGURES | Topics::SHARES);
        let is_unchecked = |answer: Answer| answer.checked_at.is_none() && answer.has_quotes;
        let first_check = async {
            while self.named(id).is_ok_and(is_unchecked) {
                changes.next().await;
            }
        };
        account.clock.within(FIRST_CHECK_TIME, first_check).await;
        self.named(id)
    }

    /// Waits until the relay has this version of the shelf, and says how far it has come.
    async fn sharing(
        &self,
        answer: Answer,
        version: i64,
        mut said: Vec<String>,
        done: Phrase,
    ) -> Result<Sharing> {
        let Services { account, link, voice, .. } = self.0;
        let is_shared = matches!(done, Phrase::Shared { .. });
        let (status, done) = match is_published(account, link, version).await? {
            true => (OutcomeStatus::Ok, done),
            false => (OutcomeStatus::Queued, Phrase::SharingQueued { is_shared }),
        };
        said.push(voice.say(&done));
        let mates = account.store.read(|records| records.room_mates().all())?;
        if let (true, count @ 1..) =
            (is_shared, mates.iter().filter(|it| !it.peer.keeps_answers()).count())
        {
            said.push(voice.say(&Phrase::OlderRoomMates { count }));
        }
        let message = voice.join(&Vec::from_iter(said.iter().map(String::as_str)));
        Ok(Sharing { status, message, answer })
    }
}

fn shared(records: &ProfileRecords, typed: &str) -> Result<Share> {
    records.shares().named(typed)?.ok_or_else(|| Error::NotShared { request_id: start_of(typed) })
}
