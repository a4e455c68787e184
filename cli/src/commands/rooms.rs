//! `c2c room`.

use serde_json::json;
use talk2copilot_core::Result;
use talk2copilot_protocol::{InviteTerms, Listing, Operation, ProfileId, RoomName, Secret};

use super::invites;
use crate::{
    arguments::{Room, RoomAndMember, RoomAndPassword},
    input::{self, Typed},
    output::{Report, Tone},
    session::App,
    text::{say, voice},
};

pub async fn request(app: &App, operation: Operation) -> Result<Listing> {
    app.online(async |client| client.rooms().request(operation).await).await
}

fn password(wanted: bool, typed: Typed) -> Result<Option<Secret>> {
    wanted.then(|| input::secret("password", true, typed)).transpose()
}

fn parsed(RoomAndMember { name, id }: RoomAndMember) -> Result<(RoomName, ProfileId)> {
    Ok((name.parse()?, id.parse()?))
}

pub async fn run(app: &App, command: Room) -> Result<Report> {
    let (done, operation) = match command {
        Room::List => return list(app).await,
        Room::Members { name } => return members(app, name.parse()?).await,
        Room::Invites => return invites::list(app).await,
        Room::Revoke { id } => return invites::revoke(app, id).await,
        Room::Invite { name, uses, days, password_stdin } => {
            let room = name.map(|name| name.parse()).transpose()?;
            let password = password(password_stdin, Typed::Once)?;
            return invites::make(app, room, password, InviteTerms { uses, days }).await;
        }
        Room::Create(RoomAndPassword { name, password_stdin }) => {
            let (room, password) = (name.parse()?, password(password_stdin, Typed::Twice)?);
            (say!("room-created", room), Operation::CreateRoom { room, password })
        }
        Room::Join(RoomAndPassword { name, password_stdin }) => {
            let (room, password) = (name.parse()?, password(password_stdin, Typed::Once)?);
            (
                say!("room-joined", room),
                Operation::JoinRoom { room, password, create: false, invite: None },
            )
        }
        Room::Leave { name } => {
            let room = name.parse()?;
            (say!("room-left", room), Operation::LeaveRoom { room })
        }
        Room::Rename { name, new_name } => {
            let (room, name) = (name.parse()?, new_name.parse()?);
            (say!("room-renamed", room, name), Operation::RenameRoom { room, name })
        }
        Room::Password { room: RoomAndPassword { name, password_stdin }, clear } => {
            let room = name.parse()?;
            let password =
                (!clear).then(|| input::secret("password", password_stdin, Typed::Twice));
            let password = password.transpose()?;

            (say!("room-password", room, clear), Operation::SetPassword { room, password })
        }
        Room::Remove(member) => return remove(app, member).await,
        Room::Readmit(member) => {
            let (room, id) = parsed(member)?;
            (say!("member-readmitted", id, room), Operation::ReadmitMember { room, id })
        }
        Room::HandOver(member) => {
            let (room, id) = parsed(member)?;
            (say!("room-handed-over", id, room), Operation::HandOverRoom { room, id })
        }
        Room::Dissolve { name } => {
            let room = name.parse()?;
            (say!("room-dissolved", room), Operation::DissolveRoom { room })
        }
    };
    request(app, operation).await?;
    Ok(Report::done(done))
}

async fn remove(app: &App, member: RoomAndMember) -> Result<Report> {
    let (room, id) = parsed(member)?;
    let mut report = Report::done(say!("member-removed", id, room));
    let warnings = app.online(async |client| client.rooms().remove(room, id).await).await?;
    report.warn(&voice().say_each(&warnings));
    Ok(report)
}

fn yes_or_no(fact: bool) -> String {
    if fact { say!("yes") } else { say!("no") }
}

async fn list(app: &App) -> Result<Report> {
    let rooms = request(app, Operation::ListRooms).await?.rooms;
    let mut report = Report::new(json!({ "rooms": rooms }));
    let rows = rooms.iter().map(|room| {
        let owner = room.owner.as_ref().map_or("-", ProfileId::as_str).to_owned();
        let (locked, joined) = (yes_or_no(room.locked), yes_or_no(room.joined));
        [joined, locked, room.members.to_string(), owner, room.name.to_string()]
    });
    report.page.table(
        [
            say!("column-joined"),
            say!("column-locked"),
            say!("column-members"),
            say!("column-owner"),
            say!("column-room"),
        ],
        rows,
    );
    if rooms.is_empty() {
        report.page.line(say!("no-rooms"));
        report.hints.line(say!("first-room"));
    }
    Ok(report)
}

async fn members(app: &App, room: RoomName) -> Result<Report> {
    let Listing { members, removed, .. } = request(app, Operation::ListMembers { room }).await?;
    let mut report = Report::new(json!({ "members": members, "removed": removed }));
    let rows = members.into_iter().map(|member| {
        let (online, owner) = (yes_or_no(member.online), yes_or_no(member.owner));
        [member.id.to_string(), online, owner, member.person.to_string(), member.name]
    });
    report.page.table(
        [
            say!("column-id"),
            say!("column-online"),
            say!("column-owner"),
            say!("column-key-code"),
            say!("column-name"),
        ],
        rows,
    );
    if !removed.is_empty() {
        let ids = Vec::from_iter(removed.iter().map(|ban| ban.id.as_str())).join(", ");
        report.page.toned(Tone::Faint, say!("kept-out", ids));
    }
    Ok(report)
}
