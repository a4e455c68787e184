//! A sender whose file is not what it announced.

use sha2::{Digest, Sha256};
use talk2copilot_protocol::{
    Class, FileData, FileFacts, FileOffer, Kind, MessageId, StatusContent,
    limits::{FILE_BLOCK_BYTES, FILE_BYTES},
};

use crate::{
    peer::{Peer, random_id},
    relay::Relay,
    user::User,
};

const BLOCK: u64 = FILE_BLOCK_BYTES as u64;

/// Offers `size` zero bytes in each of `rounds`, and sends the `(offset, length, byte)` pieces.
async fn offer(
    peer: &mut Peer,
    id: MessageId,
    name: &str,
    size: u64,
    rounds: u32,
    pieces: &[(u64, u64, u8)],
) -> StatusContent {
    let sha256 =
        data_encoding::HEXLOWER.encode(&Sha256::digest(vec![0; size.min(3 * BLOCK) as usize]));
    for round in 0..rounds {
        let file = FileFacts { name: name.into(), size, sha256: sha256.clone() };
        let offer = FileOffer { round, file, note: String::new() }.encode().unwrap();
        peer.send(&peer.seal(Class::Chunk, Kind::FILE_OFFER, id, &offer)).await;
        for &(offset, length, byte) in pieces {
            let data = FileData { round, offset, bytes: &vec![byte; length as usize] }.encode();
            peer.send(&peer.seal(Class::Chunk, Kind::FILE_DATA, id, &data)).await;
        }
    }
    let (_, status) = peer.receive(|header| header.id == id && header.class == Class::Status).await;
    StatusContent::decode(&status).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lie_about_size_hash_or_order_is_refused_and_its_parts_are_removed() {
    let relay = Relay::start();
    let li = User::join(&relay, "li").await;
    let mut peer = Peer::join(&relay, "wu").await;
    let lies: [(u64, u32, &[_], &str); 8] = [
        (FILE_BYTES + 1, 1, &[], "bad_size"),
        (u64::MAX, 1, &[], "bad_size"),
        (BLOCK + 1, 1, &[(0, BLOCK, 0), (BLOCK, 2, 0)], "bad_size"),
        (2 * BLOCK, 1, &[(0, BLOCK, 0), (BLOCK, 5, 0)], "bad_size"),
        (2 * BLOCK, 1, &[(u64::MAX, BLOCK, 0)], "bad_size"),
        (2 * BLOCK, 1, &[(0, BLOCK, 0), (BLOCK, BLOCK, 1)], "bad_hash"),
        (2 * BLOCK, 1, &[(0, BLOCK, 0), (0, BLOCK, 0)], "bad_order"),
        (2 * BLOCK, 5, &[(BLOCK, BLOCK, 0), (0, BLOCK, 0)], "bad_order"),
    ];
    for (size, rounds, pieces, expected) in lies {
        let status = offer(&mut peer, random_id(), "lie", size, rounds, pieces).await;
        assert_eq!(status.state, expected, "{size} {pieces:?}");
        li.is_left_with_nothing().await;
    }

    // An honest transfer passes the same way, and its replay is not stored again.
    let id = random_id();
    for _ in 0..2 {
        let status = offer(
            &mut peer,
            id,
            "../../identity.key",
            BLOCK + 1,
            1,
            &[(0, BLOCK, 0), (BLOCK, 1, 0)],
        )
        .await;
        assert_eq!(
            (status.state.as_str(), status.saved_name.as_deref()),
            ("delivered", Some("identity.key"))
        );
    }
    assert_eq!(li.stored("files"), ["identity.key"]);
}
