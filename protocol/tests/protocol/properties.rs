//! No input panics a decoder, and whatever is accepted reads back as itself.

use std::{fmt::Debug, str::FromStr};

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use talk2copilot_protocol::*;

use crate::samples;

fn valid_bytes() -> Vec<Vec<u8>> {
    let mut valid = vec![
        samples::envelope(Class::Mail, Kind::QUESTION).encode().to_vec(),
        samples::question().encode().unwrap(),
        samples::reply().encode().unwrap(),
        samples::status().encode(),
        samples::invite().to_line().into(),
    ];
    valid.extend(samples::to_relay().iter().map(|frame| frame.to_json().into()));
    valid.extend(samples::from_relay().iter().map(|frame| frame.to_json().into()));
    valid
}

/// Noise alone fails at the first byte, so most cases are valid input with a few faults.
fn hostile_bytes() -> impl Strategy<Value = Vec<u8>> {
    let faults = (vec(any::<(Index, u8)>(), 0..4), any::<Option<Index>>());
    let damaged = (select(valid_bytes()), faults).prop_map(|(mut bytes, (edits, cut))| {
        for (position, byte) in edits {
            *position.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
        bytes
    });
    prop_oneof![4 => damaged, 1 => vec(any::<u8>(), 0..200)]
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = [
        "ws://", "HTTPS://", "/", "/ws", ":", ":443", "[::1]", ".", "..", "%", "@", "#", "?", "\\",
        "'", ">", "a", "Z", "1", "-", " ", "\t", "\u{feff}", "\u{3000}", "\u{301}", "\u{345}",
        "\u{a8}", "ß", "İ", "ǰ", "ﬁ", "Σ", "张", "ᄀ", "ᅡ", "c2c1:",
    ];
    let piece = prop_oneof![9 => select(pieces.to_vec()).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

fn reads_back<T: FromStr<Err: Debug + PartialEq> + ToString + PartialEq + Debug>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse::<T>(), Ok(value));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn decoders_survive_any_bytes(bytes in hostile_bytes()) {
        if let Ok(envelope) = Envelope::decode(bytes.clone().into()) {
            prop_assert_eq!(envelope.encode(), &bytes[..]);
        }
        if let Ok(question) = QuestionContent::decode(&bytes) {
            prop_assert_eq!(QuestionContent::decode(&question.encode().unwrap()), Ok(question));
        }
        if let Ok(reply) = ReplyContent::decode(&bytes) {
            prop_assert_eq!(ReplyContent::decode(&reply.encode().unwrap()), Ok(reply));
        }
        if let Ok(offer) = FileOffer::decode(&bytes) {
            prop_assert_eq!(FileOffer::decode(&offer.encode().unwrap()), Ok(offer));
        }
        if let Ok(data) = FileData::decode(&bytes) {
            prop_assert_eq!(&data.encode(), &bytes);
        }
        if let Ok(status) = StatusContent::decode(&bytes) {
            prop_assert_eq!(StatusContent::decode(&status.encode()), Ok(status));
        }
        if let Ok(frame) = serde_json::from_slice::<ToRelay>(&bytes) {
            prop_assert_eq!(serde_json::from_str::<ToRelay>(&frame.to_json()).unwrap(), frame);
        }
        if let Ok(FromRelay::Peer { card, .. }) = serde_json::from_slice(&bytes) {
            prop_assert!(card.verify().ok().is_none_or(|card| card == samples::card()));
        }
        if let Ok(invite) = String::from_utf8_lossy(&bytes).parse::<Invite>() {
            prop_assert_eq!(invite.to_line().parse(), Ok(invite));
        }
    }

    #[test]
    fn a_typed_id_is_one_that_the_wire_accepts(text in awkward_text()) {
        if let Ok(id) = text.parse::<ProfileId>() {
            prop_assert_eq!(ProfileId::try_from(id.to_string()), Ok(id));
        }
    }

    #[test]
    fn a_room_name_reads_back_as_itself(text in awkward_text()) {
        reads_back::<RoomName>(&text);
    }

    #[test]
    fn an_address_reads_back_as_itself(text in awkward_text()) {
        reads_back::<RelayAddress>(&text);
    }

    #[test]
    fn any_words_survive_the_content_encoding(text in awkward_text(), snippet in awkward_text()) {
        let snippet = Some(snippet).filter(|snippet| !snippet.is_empty());
        let question = QuestionContent { body: Body { text, snippet, snippet_language: None } };
        prop_assert_eq!(QuestionContent::decode(&question.encode().unwrap()), Ok(question));
    }
}
