//! Sharing an answer with rooms, and taking it back. Only a person's own act leads here.

use std::time::Duration;

use data_encoding::HEXLOWER;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use talk2copilot_protocol::{
    FileRead, MessageId, Operation, RoomName, fold, limits::SHELF_ANSWERS,
};
use ts_rs::TS;

use crate::{
    account::Account,
    link::Link,
    model::{
        Content, Counterpart, Direction, Error, LastCheck, LinkState, Mail, Origin, RequestId,
        Result, Share, SharedRoom,
        sharing::{as_title, checked_title, may_share_answer_to, shareable, title_of},
    },
    store::{Entry, EntryKind, ProfileRecords, Topics, to_json},
};

/// How long a call waits for the relay to store a change for every room mate.
const PUBLISHING_TIME: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ShareRequest {
    pub request_id: String,
    /// Without one, a shared answer keeps its title. A blank one is the answer's first sentence.
    pub title: Option<String>,
    /// Without them, the rooms that the user has in common with the asker.
    pub rooms: Option<Vec<String>>,
    /// From the offer that the user was shown, so that no other answer is shared in its place.
    pub seen: Option<String>,
}

/// An answer that could be shared, before anyone has chosen its title and rooms.
pub(crate) struct Candidate {
    pub request_id: RequestId,
    /// Unless the question has left the history.
    pub question: Option<Mail>,
    pub content: Content,
    /// Set while it is a draft, which has to be sent to the asker first.
    pub revision: Option<u32>,
    pub earlier: Option<Share>,
}

impl Candidate {
    /// What is shared already is shared again as it is, perhaps under another title.
    pub fn named(account: &Account, records: &ProfileRecords, typed: &str) -> Result<Self> {
        check_allowed(account)?;
        if let Some(share) = records.shares().named(typed)? {
            return Ok(Self {
                request_id: share.request_id.clone(),
                question: records.messages().get(&share.request_id)?,
                content: records.shares().content(&share)?,
                revision: None,
                earlier: Some(share),
            });
        }
        let question = records.messages().named(typed)?;
        let id = question.id().clone();
        if !may_share_answer_to(&question) {
            return Err(Error::NothingToShare { id });
        }
        if records.shares().all()?.len() >= SHELF_ANSWERS {
            return Err(Error::ShelfFull { limit: SHELF_ANSWERS });
        }
        let draft = records.drafts().get(&id)?.filter(|draft| draft.origin == Origin::Answerer);
        let (content, revision) = match (records.answers().in_history(&id, None)?, draft) {
            (Some(answer), _) => (answer.content, None),
            (None, Some(draft)) if question.is_open() => (draft.content, Some(draft.revision)),
            _ => return Err(Error::NothingToShare { id }),
        };
        let content = shareable(content)?;
        Ok(Self { request_id: id, question: Some(question), content, revision, earlier: None })
    }

    /// What an approval names. Sending a draft adds only who has approved it and when, so the
    /// digest stays the same.
    pub fn digest(&self) -> String {
        let Content { body, provenance, .. } = &self.content;
        let sources = provenance.as_ref().map(|it| (&it.files, &it.unverified, &it.commit));
        HEXLOWER.encode(&Sha256::digest(to_json(&(body, sources))))
    }

    /// The title that the user is shown, and may edit.
    pub fn offered_title(&self, account: &Account) -> Result<String> {
        Ok(match (&self.earlier, &self.question) {
            (None, Some(question)) => {
                as_title(&account.store.read(|it| it.messages().content(question.id()))?.body.text)
            }
            (share, _) => {
                title_of(share.as_ref().and_then(|it| it.title.as_deref()), &self.content.body)
            }
        })
    }

    /// Settles its title and rooms, if it is what the user has seen. The secret guard comes next.
    pub(super) async fn choose(
        &self,
        account: &Account,
        link: &Link,
        request: &ShareRequest,
    ) -> Result<ApprovedShare> {
        let digest = self.digest();
        if request.seen.as_ref().is_some_and(|seen| *seen != digest) {
            return Err(Error::AnswerReplaced);
        }
        let title = match &request.title {
            Some(typed) => checked_title(typed)?,
            None => self.earlier.as_ref().and_then(|share| share.title.clone()),
        };
        let joined = joined_rooms(account)?;
        let rooms = match &request.rooms {
            Some(typed) => named_rooms(typed, &joined)?,
            None => self.usual_rooms(account, link, &joined).await?,
        };
        if rooms.is_empty() {
            return Err(Error::NoRoomToShare { rooms: names(&joined) });
        }
        let request_id = self.request_id.clone();
        Ok(ApprovedShare { request_id, digest, title, rooms, guard_override: None })
    }

    /// The rooms that it goes to unless the user names others.
    pub async fn usual_rooms(
        &self,
        account: &Account,
        link: &Link,
        joined: &[SharedRoom],
    ) -> Result<Vec<SharedRoom>> {
        let mut rooms = joined.to_vec();
        match (&self.earlier, &self.question) {
            (Some(share), _) => rooms.retain(|room| share.rooms.contains(room)),
            // With a single room this needs no relay.
            (None, Some(question)) if joined.len() == 1 => {
                let asker = question.peer().key;
                let is_there =
                    account.store.read(|records| records.room_mates().includes(asker))?;
                rooms.retain(|_| is_there);
            }
            (None, Some(question)) => {
                let asker = question.peer().key.code();
                rooms.clear();
                for room in joined {
                    let listing = link.request(Operation::ListMembers { room: room.name.clone() });
                    if listing.await?.members.iter().any(|member| member.person == asker) {
                        rooms.push(room.clone());
                    }
                }
            }
            (None, None) => rooms.clear(),
        }
        Ok(rooms)
    }
}

/// A person's yes to sharing the answer with this digest.
pub(crate) struct ApprovedShare {
    pub(super) request_id: RequestId,
    pub(super) digest: String,
    pub(super) title: Option<String>,
    pub rooms: Vec<SharedRoom>,
    /// What the secret guard had found, if the user wants it shared all the same.
    pub(super) guard_override: Option<String>,
}

impl ApprovedShare {
    /// Gives the version of the shelf that holds it.
    pub fn commit(self, account: &Account) -> Result<i64> {
        let Self { request_id, digest, title, rooms, guard_override } = self;
        account.store.write(|records| {
            // The user may have taken minutes over the guard's question.
            let now = Candidate::named(account, records, request_id.as_str())?;
            if now.digest() != digest {
                return Err(Error::AnswerReplaced);
            }
            let Candidate { request_id, content, earlier, .. } = now;
            let share = Share {
                id: earlier.as_ref().map_or_else(|| MessageId(rand::random()), |share| share.id),
                request_id,
                title,
                version: 0,
                relay: records.state()?.relay.ok_or(Error::NoRelay)?.id,
                rooms,
                renewal: earlier.and_then(|share| share.renewal),
                check: LastCheck::default(),
            };
            record(account, records, &share, Some(&content), guard_override)?;
            records.shares().put(&share, &content)
        })
    }
}

pub(crate) fn check_allowed(account: &Account) -> Result<()> {
    account.policy()?.sharing.then_some(()).ok_or(Error::SharingForbidden)
}

/// Waits until the relay has this version of the shelf for every room mate, and says whether it has.
pub(crate) async fn is_published(account: &Account, link: &Link, version: i64) -> Result<bool> {
    let changes = account.store.changes.subscribe(Topics::FIGURES | Topics::LINK);
    let published = async {
        link.settled().await?;
        while account.store.read(|records| records.shares().shelf())?.published < version {
            if matches!(link.status().state, LinkState::Trouble | LinkState::Offline) {
                return Ok(false);
            }
            changes.next().await;
        }
        Ok(true)
    };
    account.clock.within(PUBLISHING_TIME, published).await.unwrap_or(Ok(false))
}

/// The rooms that this workspace shows in, as the relay has last named them.
pub(crate) fn joined_rooms(account: &Account) -> Result<Vec<SharedRoom>> {
    let state = account.store.read(|records| records.state())?;
    if !state.is_in_a_room() || account.known_relay()?.is_none() {
        return Err(Error::NoRoom);
    }
    let joined = state.rooms.into_iter().filter(|room| room.joined);
    let rooms = joined.map(|room| Some(SharedRoom { id: room.id?, name: room.name }));
    rooms.collect::<Option<_>>().ok_or(Error::SharingUnsupported)
}

fn named_rooms(typed: &[String], joined: &[SharedRoom]) -> Result<Vec<SharedRoom>> {
    let mut rooms = Vec::new();
    for name in typed {
        let wanted = fold(name.parse::<RoomName>()?.as_str());
        let found = joined.iter().find(|it| fold(it.name.as_str()) == wanted);
        let room =
            found.ok_or_else(|| Error::NotInRoom { room: name.clone(), rooms: names(joined) })?;
        if !rooms.contains(room) {
            rooms.push(room.clone());
        }
    }
    Ok(rooms)
}

pub(crate) fn names(rooms: &[SharedRoom]) -> Vec<String> {
    rooms.iter().map(|room| room.name.to_string()).collect()
}

/// Gives the version of the shelf that is without it.
pub(crate) fn commit_removal(
    account: &Account,
    records: &ProfileRecords,
    share: &Share,
) -> Result<i64> {
    record(account, records, share, None, None)?;
    records.shares().remove(share)
}

/// A correction or a renewal takes the place of the shared answer.
pub(super) fn follow_reply(
    account: &Account,
    records: &ProfileRecords,
    question: &RequestId,
    (content, guard_override): (&Content, &Option<String>),
) -> Result<()> {
    let Some(share) = records.shares().of_question(question)? else { return Ok(()) };
    let unfit = |_| Error::CannotReplaceShared { id: share.request_id.clone() };
    let content = shareable(content.clone()).map_err(unfit)?;
    record(account, records, &share, Some(&content), guard_override.clone())?;
    records.shares().put(&share, &content).map(drop)
}

/// This very workspace, as a party to a record.
pub(crate) fn own_counterpart(account: &Account, records: &ProfileRecords) -> Result<Counterpart> {
    let state = records.state()?;
    Ok(Counterpart {
        relay: state.relay.ok_or(Error::NoRelay)?.id,
        id: state.profile.id.ok_or(Error::UnconfirmedProfile)?,
        key: account.identity().key(),
        name: account.store.person(|me| me.shared())?.name.unwrap_or_default(),
    })
}

fn record(
    account: &Account,
    records: &ProfileRecords,
    share: &Share,
    content: Option<&Content>,
    guard_override: Option<String>,
) -> Result<()> {
    let user = own_counterpart(account, records)?;
    let kind = if content.is_some() { EntryKind::Share } else { EntryKind::Unshare };
    let mut entry = Entry::new(Direction::Outgoing, kind, &user.id, user.key);
    let (audit, provenance) = (&mut entry.audit, content.and_then(|it| it.provenance.clone()));
    (audit.exchange_id, audit.request_id) = (Some(share.id), Some(share.request_id.clone()));
    (audit.approved_by, audit.guard_override) = (Some(user.name), guard_override);
    audit.size = content.map_or(0, |content| content.body.bytes());
    audit.rooms = share.rooms.iter().map(|room| room.name.clone()).collect();
    if let Some(provenance) = provenance {
        audit.files_read = provenance.files.into_iter().map(FileRead::from).collect();
        audit.by = Some(provenance.by);
    }
    records.ledger().record(entry)
}
