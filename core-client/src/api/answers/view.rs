//! A kept answer as hosts and models see it, wherever it is kept.

use serde::Serialize;
use talk2copilot_protocol::{Freshness, PersonKey, ProfileId, Provenance, RoomName};
use ts_rs::TS;

use crate::{
    account::Account,
    model::{
        Content, Counterpart, Dealing, Millis, RequestId, Result, sharing::is_worth_asking_again,
        time,
    },
    sending::shares::own_counterpart,
    store::{AnswerPlace, KeptAnswer, OwnAnswer, ProfileRecords},
    text::{Phrase, Voice},
};

/// Every text but `explanation` may be a colleague's.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Answer {
    /// Of a colleague's shared answer, an id of its own. Of any other, that of its question.
    pub request_id: RequestId,
    pub source: AnswerSource,
    /// Of one that is not shared, the start of its question.
    pub title: String,
    pub reply: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reply_snippet: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reply_snippet_language: Option<String>,
    pub author: ProfileId,
    pub author_name: String,
    pub provenance: Option<Provenance>,
    pub answered_at: String,
    pub freshness: Freshness,
    /// When its author last checked the cited lines.
    pub checked_at: Option<String>,
    /// What `freshness` means for it, as a sentence.
    pub explanation: String,
    /// The rooms that the user shares it with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub rooms: Vec<RoomName>,
    /// The conversation in which its new draft is being made or reviewed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub renewal: Option<RequestId>,
    /// What the user may do with it now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub actions: Vec<AnswerAction>,
    /// It was cut. A search for its `request_id` gives it whole.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub truncated: bool,
    #[serde(skip)]
    pub(super) author_key: PersonKey,
    #[serde(skip)]
    pub(super) time: Millis,
    #[serde(skip)]
    pub(super) has_quotes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AnswerSource {
    /// A colleague, or another of the user's workspaces, has shared it.
    Shared,
    /// This workspace shares it.
    Mine,
    /// It was the reply to a question of the user's.
    Received,
    /// It was this workspace's reply to a colleague, and is not shared.
    Given,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AnswerAction {
    /// For one that is shared already, this changes its title or its rooms.
    Share,
    Unshare,
    Renew,
    AskAgain,
    /// Removes all that its author has shared. They are no room mate any more.
    Forget,
}

/// Makes the views of one search or list.
pub(super) struct Viewer<'a> {
    pub account: &'a Account,
    pub records: &'a ProfileRecords<'a>,
    pub voice: Voice,
}

impl Viewer<'_> {
    /// None for an answer that may not be shown.
    pub fn of_copy(&self, kept: KeptAnswer) -> Result<Option<Answer>> {
        let KeptAnswer { id, author, shelf, answered_at, title, content } = kept;
        let relation = self.account.people().relation(self.records, &author)?;
        // Another of the user's workspaces has stored this one's own answers for its searches.
        let is_own = author.key == self.account.identity().key()
            && shelf == self.records.shares().shelf()?.id;
        if is_own || !relation.allows(Dealing::FindAnswer) || !self.account.policy()?.sharing {
            return Ok(None);
        }
        let can_ask = self.records.room_mates().find(&author)?.is_some();
        let mut answer =
            self.answer(id, AnswerSource::Shared, title, content, (author, answered_at));
        let asks_again = can_ask && is_worth_asking_again(answer.freshness, relation);
        answer.actions.extend(asks_again.then_some(AnswerAction::AskAgain));
        answer.actions.extend((!relation.shares_room).then_some(AnswerAction::Forget));
        Ok(Some(answer))
    }

    pub fn of_own(&self, OwnAnswer { title, content, place }: OwnAnswer) -> Result<Option<Answer>> {
        let (user, may_share) =
            (own_counterpart(self.account, self.records)?, self.account.policy()?.sharing);
        let (question, reply) = match place {
            AnswerPlace::History(exchange) => *exchange,
            AnswerPlace::Shared(share) => {
                let renewal =
                    share.renewal.map(|id| self.records.messages().get(&id)).transpose()?;
                let renewal = renewal.flatten().filter(|it| it.is_open()).map(|it| it.message.id);
                let by = (user, share.version);
                let mut answer =
                    self.answer(share.request_id, AnswerSource::Mine, title, content, by);
                answer
                    .actions
                    .extend((may_share && renewal.is_none()).then_some(AnswerAction::Renew));
                answer.actions.extend(may_share.then_some(AnswerAction::Share));
                answer.actions.push(AnswerAction::Unshare);
                let rooms = share.rooms.into_iter().map(|room| room.name).collect();
                return Ok(Some(Answer { rooms, renewal, ..answer }));
            }
        };
        let relation = self.account.people().relation(self.records, question.peer())?;
        let (id, is_given) = (question.id().clone(), question.is_incoming());
        if !relation.allows(if is_given { Dealing::ShowHistory } else { Dealing::FindAnswer }) {
            return Ok(None);
        }
        // Its words may have been renewed since, and its question may be what a search has matched.
        if is_given && let Some(share) = self.records.shares().of_question(&id)? {
            return self.of_own(self.records.answers().shared(share)?);
        }
        let (source, author) = match is_given {
            true => (AnswerSource::Given, user),
            false => (AnswerSource::Received, question.delivery.peer),
        };
        let mut answer = self.answer(id, source, title, content, (author, reply.message.time));
        let asks_again = !is_given && is_worth_asking_again(answer.freshness, relation);
        answer.actions.extend((is_given && may_share).then_some(AnswerAction::Share));
        answer.actions.extend(asks_again.then_some(AnswerAction::AskAgain));
        Ok(Some(answer))
    }

    fn answer(
        &self,
        request_id: RequestId,
        source: AnswerSource,
        title: String,
        content: Content,
        (author, stored_at): (Counterpart, Millis),
    ) -> Answer {
        let (check, explanation) =
            (content.check.unwrap_or_default(), Phrase::for_freshness(&content));
        let has_quotes = content.has_quotes();
        let Content { body, provenance, .. } = content;
        let stated = provenance.as_ref().and_then(|it| it.answered_at.as_deref());
        let time = stated.map_or(stored_at, |_| time::stated_or(stated, self.records.now()));
        Answer {
            request_id,
            source,
            title,
            reply: body.text,
            reply_snippet: body.snippet,
            reply_snippet_language: body.snippet_language,
            author: author.id,
            author_name: author.name,
            provenance,
            answered_at: time::rfc3339(time),
            freshness: check.freshness,
            checked_at: check.time.map(time::rfc3339),
            explanation: self.voice.say(&explanation),
            rooms: Vec::new(),
            renewal: None,
            actions: Vec::new(),
            truncated: false,
            author_key: author.key,
            time,
            has_quotes,
        }
    }
}
