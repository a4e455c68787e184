//! One fixed example of everything that travels.

use ed25519_dalek::SigningKey;
use talk2copilot_protocol::*;

pub const ID: MessageId = MessageId([0x11; 16]);
pub const ADDRESS: &str = "wss://relay.example.com/c2c";

pub fn id(text: &str) -> ProfileId {
    text.parse().unwrap()
}

pub fn signer() -> SigningKey {
    SigningKey::from_bytes(&[1; 32])
}

pub fn key() -> PersonKey {
    PersonKey::of(&signer())
}

pub fn card() -> Card {
    Card {
        id: id("zhang-api"),
        key: key(),
        seal_key: SealKey([2; 32]),
        name: "张三".into(),
        role: "backend".into(),
        scope: "orders".into(),
        counter: 3,
        capabilities: vec!["files".into()],
    }
}

pub fn challenge() -> Challenge {
    Challenge {
        relay: RelayId([4; 16]),
        nonce: Nonce([5; 32]),
        version: "1.2.3".into(),
        protocol: 1,
    }
}

pub fn login() -> Login {
    let card = card().sign(&signer());
    Login {
        protocol: 1,
        version: "1.2.3".into(),
        signature: challenge().sign(ADDRESS, &card, &signer()),
        card,
        address: ADDRESS.into(),
        admin_token: Some(Secret::new("admin")),
        visibility: Visibility::Shown,
        availability: Availability::Available,
    }
}

pub fn to_relay() -> Vec<ToRelay> {
    let room = || "后端".parse::<RoomName>().unwrap();
    let (li, password) = (|| id("li"), || Some(Secret::new("sesame")));
    let operations = [
        Operation::ListRooms,
        Operation::CreateRoom { room: room(), password: password() },
        Operation::JoinRoom { room: room(), password: None, create: true },
        Operation::LeaveRoom { room: room() },
        Operation::ListMembers { room: room() },
        Operation::RenameRoom { room: room(), name: "web".parse().unwrap() },
        Operation::SetPassword { room: room(), password: password() },
        Operation::RemoveMember { room: room(), id: li() },
        Operation::ReadmitMember { room: room(), id: li() },
        Operation::HandOverRoom { room: room(), id: li() },
        Operation::DissolveRoom { room: room() },
        Operation::Retire { id: li() },
        Operation::ListDevices,
        Operation::Kick { id: li() },
        Operation::Ban { id: li() },
        Operation::Unban { id: li() },
        Operation::ListBans,
        Operation::Release { id: li() },
    ];
    let frames = [
        ToRelay::Login(login()),
        ToRelay::Ack { from: key(), id: ID, status: true },
        ToRelay::Presence {
            visibility: Visibility::Hidden,
            availability: Availability::DoNotDisturb,
        },
    ];
    let requests = operations.map(|operation| ToRelay::Request { request: 7, operation });
    frames.into_iter().chain(requests).collect()
}

pub fn from_relay() -> Vec<FromRelay> {
    let name = || "后端".parse::<RoomName>().unwrap();
    let presence =
        Presence { online: true, availability: Availability::Away, last_seen: 1_700_000_000 };
    let refusal = Refusal::new(RefusalCode::NoSharedRoom, "Cause. Next step.");
    let person = key().code();
    let listing = Listing {
        rooms: vec![RoomSummary {
            name: name(),
            members: 2,
            owner: Some(id("li")),
            locked: true,
            joined: false,
        }],
        members: vec![Member {
            id: id("li"),
            name: "Li".into(),
            person: person.clone(),
            online: true,
            owner: true,
        }],
        removed: vec![Ban { id: id("wang"), person: Some(person) }],
        devices: vec![Device { id: id("li"), version: "1.2.3".into(), rooms: 1 }],
        bans: vec![Ban { id: id("zhao"), person: None }],
    };
    vec![
        FromRelay::Challenge(challenge()),
        FromRelay::Welcome(Welcome { protocol: 1, admin: false, mail_lifetime_seconds: 60 }),
        FromRelay::Rooms {
            rooms: vec![OwnRoom { name: name(), joined: true, owned: false, locked: true }],
        },
        FromRelay::Peer { card: card().sign(&signer()), presence: presence.clone() },
        FromRelay::Presence { id: id("li"), presence },
        FromRelay::PeerGone { id: id("li") },
        FromRelay::Synced,
        FromRelay::CaughtUp,
        FromRelay::Stored { id: ID },
        FromRelay::Refused { id: ID, refusal: refusal.clone(), maybe_delivered: true },
        FromRelay::Expired { id: ID, maybe_delivered: false },
        FromRelay::Waiting { id: id("li"), questions: 2 },
        FromRelay::Done { request: 7, listing: Listing::default(), more: false },
        FromRelay::Done { request: 7, listing, more: true },
        FromRelay::Denied { request: 7, refusal },
    ]
}

pub fn envelope(class: Class, kind: Kind) -> Envelope {
    let header =
        Header { suite: SUITE, class, kind, id: ID, peer_key: key(), peer_id: id("张三") };
    Envelope { header, sealed: "sealed".into() }
}

pub fn question() -> QuestionContent {
    let (snippet, snippet_language) = (Some("list(0)".into()), Some("java".into()));
    QuestionContent { body: Body { text: "Limit?".into(), snippet, snippet_language } }
}

pub fn reply() -> ReplyContent {
    let provenance = Provenance {
        repository: Some("orders".into()),
        branch: Some("main".into()),
        commit: Some("abc123".into()),
        uncommitted_changes: Some(true),
        files: vec![FileRead { path: "src/Order.java".into(), start_line: 3, end_line: 9 }],
        by: Author::Approved,
    };
    let body = Body { text: "200".into(), ..Body::default() };
    ReplyContent { in_reply_to: ID, declined: false, body, provenance: Some(provenance) }
}

pub fn status() -> StatusContent {
    StatusContent {
        state: "held".into(),
        reason: Some("budget".into()),
        counter: 2,
        saved_name: None,
    }
}

pub fn invite() -> Invite {
    Invite {
        relay: ADDRESS.parse().unwrap(),
        token: Some(Secret::new("token")),
        room: Some("后端".parse().unwrap()),
        password: Some(Secret::new("sesame")),
    }
}
