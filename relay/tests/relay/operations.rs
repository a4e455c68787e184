//! What an operator meets: settings, invites, routes, TLS and the log.

use std::{process::Command, sync::Arc};

use rustls::{ClientConfig, ClientConnection, NamedGroup, RootCertStore, StreamOwned};
use serde_json::json;
use talk2copilot_protocol::{Invite, PROTOCOL, Secret, VERSION};
use testkit::{
    ADMIN_TOKEN, Relay, RelayProcess, TOKEN,
    client::{Who, admin, person, team},
    refusal_to_start,
};
use tokio_tungstenite::tungstenite::Message;

/// The invite and the warnings.
fn invite(command: &mut Command) -> (Invite, String) {
    let output = command.output().unwrap();
    let [line, warnings] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success() && line.lines().count() == 1, "{warnings}");
    (line.parse().unwrap(), warnings)
}

#[test]
fn healthz_peers_and_metrics_report_the_state() {
    let relay = Relay::start();
    let [mut li, _zhang, away] = team(&relay, ["li", "张三", "away"]);
    assert_eq!(li.ask(&away.leave(), 1, "x"), "stored");
    assert_eq!(li.ask(&person("nobody"), 2, "x"), "no_shared_room");
    let mut admin = admin().connect(&relay);
    admin.done("ban", json!({ "id": "intruder" }));
    admin.leave();

    let mut health: serde_json::Value = serde_json::from_str(&relay.get("/healthz", "").1).unwrap();
    assert!(health["uptimeSec"].take().is_u64());
    let expected = json!({
        "status": "ok", "version": VERSION, "protocol": PROTOCOL, "uptimeSec": null, "peers": 2,
        "rooms": 1, "bans": 1, "queued": 1, "tokenRequired": true, "adminEnabled": true,
        "policySet": false,
    });
    assert_eq!(health, expected);
    assert_eq!(relay.json("/peers"), json!({ "peers": ["li", "张三"] }));
    assert_eq!(relay.json("/peers?id=%E5%BC%A0%E4%B8%89"), json!({ "peers": ["张三"] }));
    assert_eq!(relay.json("/peers/?id=LI"), json!({ "peers": ["li"] }));
    assert_eq!(relay.json("/peers?id=away"), json!({ "peers": [] }));
    for (series, value) in [
        ("peers", 2),
        ("queued_messages", 1),
        ("logins_total", 4),
        ("mail_accepted_total", 1),
        (r#"refusals_total{code="no_shared_room"}"#, 1),
        (r#"closes_total{cause="left"}"#, 2),
    ] {
        assert_eq!(relay.metric(series), value, "{series}");
    }
    assert_eq!(["/peers", "/metrics"].map(|route| relay.get(route, ADMIN_TOKEN).0), [401; 2]);
    assert_eq!(["/ws", "/", "/relay.db"].map(|route| relay.get(route, TOKEN).0), [426, 404, 404]);
}

#[test]
fn the_extension_package_is_served_without_a_token_once_it_is_there() {
    let relay = Relay::start();
    for (name, content) in
        [("extension.vsix", "zip".repeat(99_999)), ("extension.vsix.minisig", "sig".into())]
    {
        assert_eq!(relay.get(&format!("/{name}"), "").0, 404);
        relay.put(name, &content);
        assert!(relay.get(&format!("/{name}"), "") == (200, content));
    }
    assert_eq!(relay.get("/extension.vsix/../relay.db", "").0, 404);
}

#[test]
fn an_invite_made_before_the_first_start_pins_the_key_that_the_relay_then_keeps() {
    let mut relay = RelayProcess::unstarted(&[]);
    let generating = |relay: &RelayProcess| {
        let mut command = relay.command();
        command.env_remove("TALK2COPILOT_TOKEN");
        command
    };
    let arguments = ["invite", "--port", "9000", "--room", " 后端 "];
    let (first, warnings) = invite(generating(&relay).args(arguments));
    assert_eq!(first.relay.to_string(), "wss://127.0.0.1:9000");
    assert_eq!(first.room, Some("后端".parse().unwrap()));
    assert!(warnings.contains("this machine only"));

    relay.run(&mut generating(&relay));
    let token = Secret::new(&std::fs::read_to_string(relay.state().join("token")).unwrap());
    person("li").open(relay.socket(), token.expose()).log_in().synced();
    assert_eq!(relay.get("/peers", TOKEN).0, 401);
    let second = invite(generating(&relay).args(arguments)).0;
    assert!(second.pin == first.pin && second.code != first.code && first.token.is_none());
    assert!(relay.log().contains(&first.pin.unwrap().to_string()));
    assert!(!relay.log().contains(token.expose()));
    #[cfg(unix)]
    for path in
        relay.state().read_dir().unwrap().map(|it| it.unwrap().path()).chain([relay.state()])
    {
        let mode = std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap());
        assert_eq!(mode & 0o077, 0, "{path:?}");
    }
}

#[test]
fn an_invite_takes_the_first_public_address_or_else_the_machines_name() {
    let relay = RelayProcess::unstarted(&[(
        "TALK2COPILOT_PUBLIC_URLS",
        "https://relay.test/c2c/ second.test; third.test, other.test",
    )]);
    let (public, warnings) = invite(relay.command().arg("invite"));
    assert_eq!(public.relay.to_string(), "wss://relay.test/c2c");
    assert!(
        warnings.lines().count() == 1 && warnings.contains("one person within 7 days"),
        "{warnings}"
    );
    let plain = [("TALK2COPILOT_PUBLIC_URLS", "ws://relay.test")];
    assert!(invite(relay.command().arg("invite").envs(plain)).1.contains("not encrypted"));

    let relay = RelayProcess::unstarted(&[("TALK2COPILOT_PUBLIC_URLS", " ")]);
    let (named, said) = invite(relay.command().arg("invite").envs([("HOST", ""), ("PORT", "")]));
    assert!(said.contains(named.relay.host()), "{said}");
    let machine = whoami::hostname().unwrap().to_lowercase();
    assert_eq!((named.relay.host(), named.relay.port()), (machine.as_str(), 8787));
    assert!(refusal_to_start(relay.command().arg("invite").env("PORT", "0")).contains("port 0"));
}

#[test]
fn an_empty_token_opens_the_relay_with_a_warning() {
    let relay = RelayProcess::with(&[("TALK2COPILOT_TOKEN", "")]);
    person("li").open(relay.socket(), "anything").log_in().synced();
    assert_eq!(relay.json("/healthz")["tokenRequired"], false);
    assert!(relay.log().contains("WARN TALK2COPILOT_TOKEN is empty"));
}

#[test]
fn settings_are_read_as_typed_and_flags_win() {
    let mut relay = RelayProcess::unstarted(&[
        ("TALK2COPILOT_TOKEN", &format!(" {TOKEN}\r\n")),
        ("TALK2COPILOT_SENDER_MESSAGES", "9"),
    ]);
    let typed = [("PORT", "1"), ("HOST", " LocalHost "), ("LOG_LEVEL", " WARN\r")];
    relay.run(relay.command().envs(typed).args(["0", "--sender-messages", "1"]));
    assert_ne!(relay.address.port(), 1);
    let [mut li, zhang] = team(&relay, ["li", "zhang"]);
    assert_eq!([1, 2].map(|n| li.ask(&zhang.who, n, "x")), ["stored", "mailbox_full"]);
    assert_eq!(relay.log(), "");
}

#[test]
fn a_bad_setting_stops_the_start_with_its_cause() {
    let (running, relay) = (Relay::start(), RelayProcess::unstarted(&[]));
    for (variable, value, cause) in [
        ("PORT", "70000", "0 to 65535"),
        ("PORT", &running.address.port().to_string(), "Choose another HOST or PORT"),
        ("LOG_LEVEL", "loud", "error, warn, info or debug"),
        ("TALK2COPILOT_VERSION_GATE", "any", "compatible or exact"),
        ("TALK2COPILOT_MAILBOX_BYTES", "32MiB", "without a unit"),
        ("TALK2COPILOT_FRAMES_PER_SECOND", "0", "1 or more"),
        ("TALK2COPILOT_PUBLIC_URLS", "ftp://relay.test", "starts with wss://"),
        ("TALK2COPILOT_TLS_CERT", "cert.pem", "Set both"),
        ("TALK2COPILOT_TOKEN", "two\nlines", "one line"),
    ] {
        let said = refusal_to_start(relay.command().env(variable, value));
        assert!(said.contains(cause), "{variable}: {said}");
    }
}

#[test]
fn the_relay_serves_tls_itself() {
    let mut relay = RelayProcess::unstarted(&[]);
    let [own, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["localhost".into()]).unwrap());
    let certificate =
        relay.put("cert.pem", format!("\u{feff}{}", own.cert.pem().replace('\n', "\r\n")));
    let mut command = relay.command();
    command.env("TALK2COPILOT_TLS_CERT", certificate);
    command.env("TALK2COPILOT_TLS_KEY", relay.put("key.pem", other.signing_key.serialize_pem()));
    assert!(refusal_to_start(&mut command).contains("must be the key of"));
    relay.put("key.pem", own.signing_key.serialize_pem());
    let mut cut_short = relay.command();
    let stub = "-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n";
    cut_short.env("TALK2COPILOT_TLS_CERT", relay.put("stub.pem", stub));
    cut_short.env("TALK2COPILOT_TLS_KEY", relay.put("own.pem", own.signing_key.serialize_pem()));
    assert!(refusal_to_start(&mut cut_short).contains("X.509 version 3"));
    relay.run(&mut command);

    let mut roots = RootCertStore::empty();
    roots.add(own.cert.der().clone()).unwrap();
    let provider = rustls::crypto::aws_lc_rs::default_provider().into();
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = Arc::new(builder.unwrap().with_root_certificates(roots).with_no_client_auth());
    let [mut li, mut zhang] = ["li", "zhang"].map(|id| {
        let tls = ClientConnection::new(config.clone(), "localhost".try_into().unwrap());
        let (mut tls, mut socket) = (tls.unwrap(), relay.socket());
        tls.complete_io(&mut socket).unwrap();
        assert_eq!(tls.negotiated_key_exchange_group().unwrap().name(), NamedGroup::X25519MLKEM768);
        person(id).open(StreamOwned::new(tls, socket), TOKEN).log_in().synced().in_room("team")
    });
    assert_eq!(li.ask(&zhang.who, 1, [5; 200_000]), "stored");
    assert!(zhang.mail().sealed == [5; 200_000][..]);
}

#[test]
fn the_debug_log_holds_no_secret_no_content_and_no_control_character() {
    let relay = RelayProcess::start();
    let [mut li, zhang] = team(&relay, ["li", "zhang"]);
    assert_eq!(li.ask(&zhang.who, 1, "SECRET mail"), "stored");
    li.done("create_room", json!({ "room": "a\u{202e}b", "password": "SECRET password" }));
    assert_eq!(li.denied("create_room", json!({ "room": "\u{1b}[2J\nFORGED" })), "malformed");
    assert_eq!(li.denied("join_room", json!({ "password": "SECRET" })), "malformed");
    li.socket.send(Message::text("SECRET \u{1b}[2J")).unwrap();
    li.closed();
    admin().connect(&relay).done("kick", json!({ "id": "zhang" }));
    Who { admin_token: Some("SECRET admin"), ..person("wang") }.connect(&relay);
    Who { version: "1\u{1b}[2J\nFORGED", ..person("zhao") }.refused(&relay);
    person("sun").open(relay.socket(), "SECRET-token").closed();
    relay.get("/SECRET?token=SECRET", "SECRET");

    let log = relay.log();
    for line in
        ["li created the room", "admin kicked zhang", "wang gave a wrong admin token", "4008"]
    {
        assert!(log.contains(line), "{line} is missing from {log}");
    }
    for leak in [TOKEN, ADMIN_TOKEN, "SECRET", "FORGED", "\u{1b}", "\u{202e}"] {
        assert!(!log.contains(leak), "{leak:?} is in {log}");
    }
    assert!(log.lines().all(|line| line.starts_with("20") && line.contains("Z ")), "{log}");
}
