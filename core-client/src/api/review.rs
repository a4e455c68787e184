//! What waits for the user's approval, and their decision on it.

use serde::{Deserialize, Serialize};
use talk2copilot_protocol::{Author, Body, ProfileId, RoomName};
use ts_rs::TS;

use super::{
    Conversation, RouteView, Services,
    conversations::view,
    tools::{Call, Outcome, Tools},
};
use crate::{
    freshness::check_once,
    model::{Draft, DraftKind, Error, Origin, RequestId, Result, time},
    sending::{Approval, repliable},
    store::unless_damaged,
    text::Phrase,
};

/// `revision` is that of the draft which the user was shown. Only `c2c` may leave it out, since it
/// notes what it has printed.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Decision {
    /// Sends the draft as it is.
    Send {
        #[ts(type = "number")]
        revision: Option<u32>,
    },
    /// Sends this in its place, with those of the draft's citations that it still makes.
    Edit {
        #[ts(type = "number")]
        revision: Option<u32>,
        text: String,
    },
    /// Works on any open question. A draft is not sent, and a note is optional.
    Decline { note: Option<String> },
    /// The same, naming a room mate who might know. Only the asker can send the question on.
    Refer { to: String, note: Option<String> },
}

/// A question, reply or file that the user's own agent wants to send, and that has not left.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Unsent {
    pub request_id: RequestId,
    pub revision: u32,
    pub time: String,
    pub to: ProfileId,
    /// The colleague's own words.
    pub name: String,
    /// Who may get a question to a repository. `to` is then the first of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub route: Option<RouteView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub follows: Option<RequestId>,
    /// The rooms whose shared copy this correction would replace.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub shared_with: Vec<RoomName>,
    #[serde(flatten)]
    pub kind: DraftKind,
    #[serde(flatten)]
    pub body: Body,
}

pub struct Review<'a>(pub(crate) &'a Services);

impl Review<'_> {
    /// The questions whose draft waits for review or is being revised, oldest first.
    pub fn drafts(&self) -> Result<Vec<Conversation>> {
        let (account, voice) = (&self.0.account, self.0.voice);
        account.store.read(|records| {
            let describe =
                |question| unless_damaged(view(account, records, question, voice)).transpose();
            records.questions().with_draft()?.into_iter().filter_map(describe).collect()
        })
    }

    /// Notes that these drafts are being printed whole, so that an approval can refer to them.
    pub fn note_shown(&self, conversations: &[Conversation]) -> Result<()> {
        self.0.account.store.write(|records| {
            conversations.iter().try_for_each(|Conversation { request_id, draft, .. }| {
                draft
                    .iter()
                    .try_for_each(|draft| records.drafts().mark_shown(request_id, draft.revision))
            })
        })
    }

    /// Oldest first.
    pub fn unsent(&self) -> Result<Vec<Unsent>> {
        let drafts = self.0.account.store.read(|records| records.drafts().all_of(Origin::Agent))?;
        drafts.into_iter().map(|draft| Unsent::new(draft, self.0)).collect()
    }

    pub fn unsent_by_id(&self, request_id: &str) -> Result<Option<Unsent>> {
        let draft = self.0.account.store.read(|records| records.drafts().named(request_id))?;
        draft.filter(|it| it.origin == Origin::Agent).map(|it| Unsent::new(it, self.0)).transpose()
    }

    /// The colleague never learns of it.
    pub fn discard_unsent(&self, request_id: &str) -> Result<()> {
        self.0.sender.discard(request_id)
    }

    /// `request_id` names a question, or something unsent.
    pub async fn decide(
        &self,
        request_id: &str,
        decision: Decision,
        call: Call<'_>,
    ) -> Result<Outcome> {
        let Services { account, sender, .. } = self.0;
        let (revision, edit) = match decision {
            Decision::Send { revision } => (revision, None),
            Decision::Edit { revision, text } => (revision, Some(text)),
            Decision::Decline { note } => {
                let sent =
                    sender.send(sender.checks().decline(request_id, note)?, Author::Person).await?;
                return Tools::new(self.0).follow(&sent, Some(0), call).await;
            }
            Decision::Refer { to, note } => return self.refer(request_id, &to, note, call).await,
        };
        account.store.read(|records| match records.drafts().named(request_id)? {
            // A plain "send" may be meant for the revision that the user has asked for.
            Some(draft)
                if revision.is_none()
                    && edit.is_none()
                    && records.questions().work(&draft.id)?.instruction.is_some() =>
            {
                Err(Error::BeingRevised { id: draft.id, revision: draft.revision })
            }
            Some(_) => Ok(()),
            None => Err(Error::NoDraft { id: repliable(account, records, request_id)?.message.id }),
        })?;
        let sent = sender.approve(Approval { id: request_id, revision, edit }).await?;
        // A draft may have waited for days. Its asker is told at once if its lines have changed since.
        check_once(account).await.ok();
        Tools::new(self.0).follow(&sent, Some(0), call).await
    }

    async fn refer(
        &self,
        request_id: &str,
        to: &str,
        note: Option<String>,
        call: Call<'_>,
    ) -> Result<Outcome> {
        let (Services { account, sender, .. }, voice) = (self.0, self.0.voice);
        let mut checked = sender.checks().refer(request_id, to, note).await?;
        let asker = &checked.draft.recipient;
        let is_too_old =
            account.store.read(|records| records.room_mates().cannot_converse(asker))?;
        // An older release shows only the text of a decline.
        if let (true, Some(id)) = (is_too_old, checked.referred_to.clone()) {
            let text = &mut checked.draft.content.body.text;
            *text =
                format!("{}\n\n{text}", voice.say(&Phrase::PleaseAsk { id })).trim_end().to_owned();
        }
        let sent = sender.send(checked, Author::Person).await?;
        Tools::new(self.0).follow(&sent, Some(0), call).await
    }
}

impl Unsent {
    fn new(
        Draft { id, revision, time, recipient, route, follows, kind, content, .. }: Draft,
        Services { account, voice, .. }: &Services,
    ) -> Result<Self> {
        let route = route.map(|route| RouteView::new(route, *voice));
        let share = account.store.read(|records| records.shares().replaced_by(&kind))?;
        let rooms = share.into_iter().flat_map(|share| share.rooms);
        let (shared_with, body) = (rooms.map(|room| room.name).collect(), content.body);
        let (to, name, time) = (recipient.id, recipient.name, time::rfc3339(time));
        Ok(Self {
            request_id: id,
            revision,
            time,
            to,
            name,
            route,
            follows,
            shared_with,
            kind,
            body,
        })
    }
}
