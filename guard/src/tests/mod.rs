//! The credentials here are made up, and put together at run time so that this file holds none.

mod forms;
mod shapes;

use std::path::Path;

use proptest::{prelude::*, test_runner::RngSeed};
use talk2copilot_protocol::Invite;

use super::{Finding, credentials, is_secret_file, scan};
use crate::{
    SecretKind,
    samples::{MIXED, from, private_key, random},
};

const UPPER: &str = "ABCDEFGHJKLMNPQRSTUVWYZ234567";
const HEX: &str = "0123456789abcdef";

/// The secret is found, and is all that is hidden from a model.
fn assert_covered(kind: SecretKind, text: &str, secret: &str) {
    assert_eq!(scan(text).map(|found| found.kind), Some(kind), "{text}");
    let covered: Vec<_> = credentials(text).into_iter().map(|place| &text[place]).collect();
    assert_eq!(covered, [secret], "{text}");
}

/// Kind, text before the secret, the secret, text after it.
fn made_up() -> Vec<(SecretKind, &'static str, String, &'static str)> {
    let key = SecretKind::PrivateKey;
    let assigned = SecretKind::Assignment;
    let token = |prefix: &str, length| format!("{prefix}{}", random(length));
    let chosen = ["Winter", "2031!"].concat();
    let word = ["tromb", "onefish"].concat();
    let relay = "ws://localhost".parse().expect("an address");
    let (invite, _) = Invite::new(relay, None, None, *b"sixteen bytes ok");
    vec![
        (key, "", private_key("PRIVATE KEY").join("\n"), ""),
        (key, "", private_key("RSA PRIVATE KEY").join("\r\n"), ""),
        (key, "key: |  ", private_key("OPENSSH PRIVATE KEY").join("\n    "), ""),
        (key, "{\"k\": \"", private_key("EC PRIVATE KEY").join("\\n"), "\"}"),
        (key, "k = \"", private_key("PRIVATE KEY").join("\" +\n  \""), "\";"),
        (key, "", private_key("PGP PRIVATE KEY BLOCK").join("\n\n"), ""),
        (key, "", private_key("PRIVATE KEY")[..4].join("\n"), ""),
        (
            key,
            "",
            private_key("PRIVATE KEY")[4..].join("\n").trim_end_matches('-').to_owned(),
            "-----",
        ),
        (key, "", format!("AGE-SECRET-KEY-1{}", from(UPPER, 58, 1)), ""),
        (key, "data: ", token("LS0tLS1CRUdJTiBQUklWQVRF", 90), ""),
        (SecretKind::Invite, "邀请", invite.to_line(), "。"),
        (SecretKind::Invite, "", invite.to_line().replacen("c2c1:", "c2c2:", 1), ""),
        (SecretKind::Aws, "密钥是", format!("AKIA{}", from(UPPER, 16, 2)), "吗"),
        (SecretKind::AlibabaCloud, "", token("LTAI", 20), ""),
        (SecretKind::TencentCloud, "", token("AKID", 32), ""),
        (SecretKind::Github, "", token("ghp_", 36), ""),
        (SecretKind::Github, "`", token("github_pat_", 82), "`"),
        (SecretKind::Gitlab, "", token("glpat-", 20), ""),
        (SecretKind::SlackToken, "", token("xoxb-17-", 30), ""),
        (SecretKind::SlackWebhook, "https://hooks.slack.com/services/", token("T01/B02/", 24), ""),
        (SecretKind::Stripe, "", token("sk_live_", 24), ""),
        (SecretKind::Google, "", token("AIza", 35), ""),
        (SecretKind::ModelProvider, "", token("sk-proj-", 80), ""),
        (SecretKind::ModelProvider, "", format!("sk-{}", from(HEX, 32, 3)), ""),
        (SecretKind::PackageRegistry, "", token("npm_", 36), ""),
        (SecretKind::Docker, "", token("dckr_pat_", 27), ""),
        (SecretKind::Sendgrid, "", token("SG.", 22) + &token(".", 43), ""),
        (SecretKind::Vault, "", token("hvs.", 40), ""),
        (SecretKind::Jwt, "", token("eyJ", 20) + &token(".eyJ", 30) + &token(".", 43), ""),
        (SecretKind::Bearer, "-H 'Authorization: Bearer ", random(40), "'"),
        (SecretKind::InHeader, "Authorization: Basic ", random(24), ""),
        (SecretKind::InUrl, "postgres://app:", word.clone(), "@db.internal/orders"),
        (
            SecretKind::InUrl,
            "mysql://root:",
            (1..7).map(|n| n.to_string()).collect(),
            "@10.0.0.5/a",
        ),
        (SecretKind::InUrl, "http://admin:", ["Admin", "123"].concat(), "@wiki.corp"),
        (SecretKind::InUrl, "redis://:", random(14), "@cache:6379"),
        (SecretKind::InUrl, "mysql://app:", format!("{chosen}@9"), "@db/orders"),
        (assigned, "DB_PASSWORD=", word.clone(), ""),
        (assigned, "DB_PASSWORD=", format!("{chosen};&{word}"), ""),
        (assigned, "export PASSPHRASE='", format!("{word} on a hill"), "'"),
        (assigned, "AWS_SECRET_ACCESS_KEY=", token("q/", 38), ""),
        (assigned, "run -e TALK2COPILOT_TOKEN=", from(HEX, 64, 4), " relay"),
        (assigned, "Server=db;Password=", chosen.clone(), ";"),
        (assigned, "const apiKey = \"", random(32), "\";"),
        (assigned, "{\"client_secret\": \"", random(28), "\"}"),
        (assigned, "  password: ", chosen, "\r"),
        (assigned, "aws_secret_access_key = ", random(40), ""),
    ]
}

#[test]
fn each_kind_is_named_with_its_line_and_covered_whole() {
    for (kind, before, secret, after) in made_up() {
        let text = format!("one\r\n二\n{before}{secret}{after}");
        assert_eq!(scan(&text), Some(Finding { kind, line: 3 }), "{text}");
        assert_covered(kind, &text, &secret);
    }
}

#[test]
fn a_putty_key_is_found_at_its_private_lines() {
    let text = format!("Comment: a\nPrivate-Lines: 1\n{}\nPrivate-MAC: 00\n", random(48));
    assert_eq!(scan(&text), Some(Finding { kind: SecretKind::PrivateKey, line: 3 }));
}

#[test]
fn a_password_in_a_url_is_found_among_other_urls_and_addresses() {
    let url = format!("redis://:{}@cache", random(14));
    for others in ["a@b", "http://a", "http://a\nb@c", "b@c\nhttp://a", "ssh://git@host"] {
        for between in [" ", "\n"] {
            let before = [others, between].concat();
            let line = before.matches('\n').count() as u32 + 1;
            let found = scan(&format!("{before}{url}{between}{others}"));
            assert_eq!(found, Some(Finding { kind: SecretKind::InUrl, line }), "{before}");
        }
    }
}

#[test]
fn the_first_credential_is_the_one_reported() {
    let text = format!("\nnpm_{}\n{}", random(36), private_key("PRIVATE KEY").join("\n"));
    assert_eq!(scan(&text), Some(Finding { kind: SecretKind::PackageRegistry, line: 2 }));
}

#[test]
fn hashes_placeholders_and_code_pass() {
    let made = [
        format!("commit {}", from(HEX, 40, 5)),
        format!("checksum = \"{}\"", from(HEX, 64, 6)),
        format!("\"integrity\": \"sha512-{}==\"", random(86)),
        format!("id: {}-4f1c-4b7a-9e02-{}", from(HEX, 8, 7), from(HEX, 12, 8)),
        format!("ssh-ed25519 AAAA{}", random(64)),
        private_key("PUBLIC KEY").join("\n"),
        private_key("CERTIFICATE").join("\n"),
        format!("ghp_{}", "x".repeat(36)),
        format!("AKIA{}EXAMPLE", from(UPPER, 9, 9)),
    ];
    let written = [
        "https://user:password@example.com/",
        "https://username:pass123@example.com/",
        "postgres://postgres:postgres@localhost/db",
        "postgres://app:${DB_PASSWORD}@db/orders",
        "https://oauth2:$GITLAB_TOKEN@example.com",
        "mysql://app:<your-password>@db",
        "http://localhost:8080/people/@zhang",
        "ssh://git@example.com:22/team/orders.git",
        "A key starts with -----BEGIN PRIVATE KEY----- and goes on.",
        "Paste the line that starts with c2c1: here",
        "API_KEY=your-api-key-here",
        "TALK2COPILOT_TOKEN=$(openssl rand -hex 32)",
        "TOKEN=\"$RELAY_TOKEN\"",
        "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}",
        concat!("DB_PASSWORD=", "\nDB_HOST=db01.internal"),
        "SECRET_KEY=os.environ[\"SECRET_KEY\"]",
        "PRIVATE_KEY=/etc/ssl/private/relay2.pem",
        "connect(password=settings.db2_password)",
        "let token = parse_u32_token(input);",
        "    secret: Secp256k1Key,",
        "var privateKey = pki.keyFromAsn1Der(",
        "e.password=!0,t.a1=n(2)",
        "max_token = 40960000",
        "\"password\": \"请输入密码\"",
        "const PASSWORD = \"password_field\";",
        "Authorization: Bearer <token>",
        "sk-learn-is-not-the-name-of-the-package-scikit-learn",
    ];
    for text in made.iter().map(String::as_str).chain(written) {
        assert_eq!(scan(text), None, "{text}");
    }
}

#[test]
fn secret_files_are_known_by_any_spelling() {
    let secret = [
        ".env",
        "app/.env.production",
        ".ENV",
        ".env. ",
        ".env::$DATA",
        ".env-local",
        "prod.env",
        ".envrc",
        "#.env#",
        ".env~",
        "..env.swp",
        "id_rsa",
        "keys/id_ed25519_work",
        "tls/Server.KEY",
        "server.pem.bak",
        "store.p12",
        "ca-key.pem",
        "cert-private.pem",
        ".npmrc",
        ".git-credentials",
        "config/secrets.yml",
        "credentials.json",
        "home/.aws/config",
        r"C:\Users\li\.ssh\config",
        "terraform.tfstate.backup",
        "terraform.tfstate.1699999999.backup",
        "server.key.2024-01-01",
        "prod.env.1",
        ".envrc.local",
        "secrets.prod.yaml",
        "prod-secrets.yml",
        "credentials (1).json",
        "Credentials - Copy.csv",
        ".npmrc copy",
        ".env/production",
        ".envs/.production/.postgres",
        "secrets/db_password.txt",
        "cert_password.txt",
    ];
    for path in secret {
        assert!(is_secret_file(Path::new(path)), "{path}");
    }
    let ordinary = [
        "",
        "src/env.rs",
        "environment.ts",
        ".environment",
        "id_rsa.pub",
        "secrets.rs",
        "key",
        "env",
        "keyboard.json",
        "credentials.ts",
        "credentials/mod.rs",
        "docs/secrets.md",
        "ca.crt",
        "secret-store.yaml",
        "password_reset.txt",
        "public_key.txt",
        "email/reset_password.txt",
        "layout/fragment_credentials.xml",
        "workflows/detect-secrets.yml",
        "external-secret.yaml",
        "secrets.schema.json",
        "git-log.1",
        "fullchain.pem",
        "rsa-public-key.pem",
    ];
    for path in ordinary {
        assert!(!is_secret_file(Path::new(path)), "{path}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_credential_is_covered_among_any_text(
        before in "\\PC{0,40}",
        after in "\\PC{0,40}",
        row in proptest::sample::select(made_up()),
    ) {
        let (_, lead, secret, tail) = row;
        let text = format!("{before}\n{lead}{secret}{tail}\n{after}");
        let start = before.len() + 1 + lead.len();
        let places = credentials(&text);
        prop_assert!(places.iter().all(|place| text.get(place.clone()).is_some()));
        prop_assert!(places.iter().any(|at| at.start <= start && at.end >= start + secret.len()));
    }
}
