//! Rooms and their people: letting a colleague in, and taking one out for good.

use talk2copilot_protocol::{
    Invite, InviteTerms, Listing, Operation, OwnRoom, Person, ProfileId, RoomName, fold,
};

use super::Services;
use crate::{
    link::RelaySetup,
    model::{Result, Warning},
};

#[derive(Debug, Clone)]
pub struct NewInvite {
    pub invite: Invite,
    /// What it is listed and revoked by.
    pub id: String,
    pub terms: InviteTerms,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone)]
pub struct Banned {
    /// Those whom the banned person let in, and who are still in.
    pub invited: Vec<Person>,
    pub warnings: Vec<Warning>,
}

pub struct Rooms<'a>(pub(crate) &'a Services);

impl Rooms<'_> {
    /// Has the relay carry out a room's or an admin's operation. No tool leads here.
    pub async fn request(&self, operation: Operation) -> Result<Listing> {
        let enters = matches!(operation, Operation::JoinRoom { .. } | Operation::CreateRoom { .. });
        let listing = self.0.link.request(operation).await?;
        let store = &self.0.account.store;
        // Why an invite's room was refused is no news to someone who has found a way in since.
        if enters && store.read(|records| records.state())?.operation_failure.is_some() {
            store.write(|records| records.update(|state| state.operation_failure = None))?;
        }
        Ok(listing)
    }

    pub async fn invite(&self, room: Option<RoomName>, terms: InviteTerms) -> Result<NewInvite> {
        let terms = terms.check()?;
        self.0.link.connected().await?;
        let relay = self.0.account.relay()?;
        let (mut address, mut trust) = (relay.address, relay.trust);
        // A newcomer gets TLS even from a member who has yet to move to it.
        if !address.is_tls()
            && let Ok(seen) = RelaySetup(&self.0.account).first_sight_of(&address.with_tls()).await
        {
            (address, trust) = (address.with_tls(), seen);
        }
        let (invite, digest) = Invite::new(address, trust.pin(), room.clone(), rand::random());
        self.request(Operation::CreateInvite { digest, room, terms }).await?;
        let mut warnings = Vec::new();
        if invite.relay.is_local() {
            warnings.push(Warning::LocalInvite { address: invite.relay.clone() });
        }
        if invite.relay.is_exposed() {
            warnings.push(Warning::UnencryptedInvite { address: invite.relay.clone() });
        }
        Ok(NewInvite { invite, id: digest.id(), terms, warnings })
    }

    /// Takes the person behind `id` out of one room, and warns if they share another with the user.
    pub async fn remove(&self, room: RoomName, id: ProfileId) -> Result<Vec<Warning>> {
        let store = &self.0.account.store;
        self.0.link.connected().await?;
        let (mate, state) = store.read(|it| Ok((it.room_mates().get(&id)?, it.state()?)))?;
        let mut rooms = Vec::new();
        // These are asked first, so that no failure is reported for a removal that has been done.
        if let Some(person) = mate.map(|mate| mate.card.key.code()) {
            let is_other =
                |own: &OwnRoom| own.joined && fold(own.name.as_str()) != fold(room.as_str());
            for OwnRoom { name, .. } in state.rooms.into_iter().filter(is_other) {
                let listing = self.request(Operation::ListMembers { room: name.clone() }).await?;
                let is_there = listing.members.iter().any(|member| member.person == person);
                rooms.extend(is_there.then(|| name.to_string()));
            }
        }
        self.request(Operation::RemoveMember { room, id: id.clone() }).await?;
        Ok(Vec::from_iter((!rooms.is_empty()).then_some(Warning::StillInRooms { id, rooms })))
    }

    /// Bans the person behind `id`, which also makes their open invites void.
    pub async fn ban(&self, id: ProfileId) -> Result<Banned> {
        self.request(Operation::Ban { id: id.clone() }).await?;
        let bans = self.request(Operation::ListBans).await?.bans;
        let keys =
            Vec::from_iter(bans.into_iter().filter(|ban| ban.id == id).map(|ban| ban.person));
        if keys.iter().all(Option::is_none) {
            let warning = Warning::BannedUnusedId { id };
            return Ok(Banned { invited: Vec::new(), warnings: vec![warning] });
        }
        let mut people = match self.request(Operation::ListPeople).await {
            // On a relay that keeps no such list, everyone has come in with the token.
            Err(error) if error.code() == "unsupported" => Vec::new(),
            listed => listed?.people,
        };
        let mut banned = people.iter().filter(|each| keys.contains(&Some(each.person.clone())));
        let knows_token = people.is_empty() || banned.any(|person| person.knows_token);
        let warning = Warning::BannedKnowsToken { id };
        people
            .retain(|each| !each.banned && each.inviter.is_some() && keys.contains(&each.inviter));
        Ok(Banned { invited: people, warnings: Vec::from_iter(knows_token.then_some(warning)) })
    }
}
