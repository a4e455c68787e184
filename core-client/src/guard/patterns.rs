//! The table of what a credential looks like.

use std::{ops::Range, sync::LazyLock};

use memchr::memmem;
use regex::bytes::{Regex, RegexBuilder};

use super::values::{is_filled_in, is_password, is_random, is_token};

const PRIVATE_KEY: &str = "a private key";
const ASSIGNED: &str = "a password or secret in an assignment";
const IN_URL: &str = "a password in a URL";

/// The end of a name that announces a secret.
const SECRET_NAME: &str = "(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|SECRET|TOKEN|SECRET_KEY_BASE\
    |(?:API|APP|ACCESS|ACCOUNT|AUTH|ENCRYPTION|MASTER|MODEL|PRIVATE|SECRET|SIGNING)[_-]?KEY)";

/// Every one of those names holds one of these.
static SECRET_WORD: LazyLock<Regex> = LazyLock::new(|| compile("(?i)pass|pwd|secret|token|key"));

type Check = fn(&str) -> bool;

/// Kind, pattern, and a check of the value. The value is the pattern's group, or else all of it.
/// A value starts and ends beside an ASCII character, so it never splits a character.
const TABLE: &[(&str, &str, Check)] = &[
    (PRIVATE_KEY, r"AGE-SECRET-KEY-(?:PQ-)?1[0-9A-Z]{58,}", is_token),
    (PRIVATE_KEY, r"Private-Lines: \d+\s+((?:[A-Za-z0-9+/=]+\r?\n)+)", is_token),
    // A key's tail, as in a snippet that starts in the middle of one.
    (
        PRIVATE_KEY,
        r"(?:[A-Za-z0-9+/]{60,}\s+)+(?:[A-Za-z0-9+/=]+\s+){0,2}-----END [A-Z ]*PRIVATE KEY",
        |_| true,
    ),
    // A PEM key in base64 once more, as Kubernetes keeps it.
    (
        PRIVATE_KEY,
        "LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJVkFU|FQyBQUklWQVRF|PUEVOU1NIIFBS)[A-Za-z0-9+/=]{60,}",
        |_| true,
    ),
    ("a Copilot2Copilot invite", r"(?i:c2c1):[A-Za-z0-9_-]{24,}", is_token),
    ("an AWS access key", r"\b(?:AKIA|ASIA)[A-Z2-7]{16}\b", is_token),
    ("an Alibaba Cloud access key", r"\bLTAI[A-Za-z0-9]{12,20}\b", is_random),
    ("a Tencent Cloud access key", r"\bAKID[A-Za-z0-9]{32}\b", is_random),
    ("a GitHub token", r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{60,}", is_token),
    ("a GitLab token", r"gl(?:pat|rt|dt|ptt)-[\w.-]{20,}", is_token),
    ("a Slack token", r"xox[abeprs]-\d[A-Za-z0-9-]{20,}|xapp-\d-[A-Za-z0-9-]{20,}", is_token),
    ("a Slack webhook", r"hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})", is_token),
    ("a Stripe key", r"[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{32,}", is_token),
    ("a Google credential", r"AIza[\w-]{35,}|GOCSPX-[\w-]{28,}|ya29\.[\w.-]{50,}", is_token),
    ("a model provider's API key", r"\bsk-[\w-]{32,}|\bhf_[A-Za-z0-9]{34,}", is_random),
    ("a package registry token", r"npm_[A-Za-z0-9]{36,}|pypi-AgE[\w-]{50,}", is_token),
    ("a Docker token", r"dckr_pat_[\w-]{27,}", is_token),
    ("a SendGrid key", r"SG\.[\w-]{22}\.[\w-]{43,}", is_token),
    ("a Vault token", r"\bhv[sb]\.[\w-]{24,}", is_random),
    ("a JSON Web Token", r"eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}", is_token),
    ("a bearer token", r"(?i:bearer) ([\w.~+/-]{20,}=*)", is_random),
    (
        "a password in a header",
        r#"(?i:authorization)["']?[:=,] *["']?Basic ([A-Za-z0-9+/]{16,}=*)"#,
        is_token,
    ),
    // Compressed bytes take this shape by chance, but seldom after text that could be a scheme.
    (IN_URL, r#"(?:^.?|[\t -~]{2})://[^\s/:"'<>`]*:([^\s/?"'<>`]+)@[\w\[]"#, is_filled_in),
    // Before an address inside a company, even one that looks like a sample is in use.
    (
        IN_URL,
        r#"://[^\s/:"'<>`]*:([\w@!.-]*\d[\w@!.-]*)@(?:(?:10\.\d+|172\.(?:1[6-9]|2\d|3[01])|192\.168)\.\d+\.\d|[\w.-]+\.(?:internal|corp|lan)\b)"#,
        is_token,
    ),
    // As in a .env file, where even a plain word is a password.
    (ASSIGNED, r#"^(?:export )?[A-Z0-9_]*NAME=([^\s"'`]\S{7,})"#, is_filled_in),
    (ASSIGNED, r#"^(?:export )?[A-Z0-9_]*NAME=["']([^"'\r\n]{8,})["']"#, is_filled_in),
    // As in a shell command or a connection string.
    (ASSIGNED, r#"(?i:NAME)=([^\s"'`;&=][^\s"'`;&]{7,})"#, is_password),
    (ASSIGNED, r#"(?i:NAME)["']?[ \t]*(?::|=|:=|=>)[ \t]*["']([^\s"']{8,})["']"#, is_password),
    // As in YAML or an INI file. Code looks much the same, so the value must not be a name.
    (
        ASSIGNED,
        r#"(?i:NAME)(?:[ \t]*[:=][ \t]+|[ \t]+=)([^\s"',;]{8,})(?:[ \t]+#|[ \t]*\r?$)"#,
        |value| {
            is_password(value) && (is_random(value) || value.contains(['!', '@', '#', '$', '%']))
        },
    ),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    TABLE.iter().map(|(_, pattern, _)| compile(&pattern.replace("NAME", SECRET_NAME))).collect()
});

static KEY_START: LazyLock<Regex> =
    LazyLock::new(|| compile(r"-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-+"));
static KEY_BODY: LazyLock<Regex> = LazyLock::new(|| compile(r"(?:[A-Za-z0-9+/]|\\/){40}"));
static KEY_END: LazyLock<Regex> =
    LazyLock::new(|| compile(r"---- ?END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-+"));

/// Room for the headers of an encrypted or PGP key between its first line and its body.
const KEY_HEADER_BYTES: usize = 400;
/// More than the largest key in use.
const KEY_BYTES: usize = 64 * 1024;

/// ASCII rules keep the search fast, and find a token that touches Chinese text.
fn compile(pattern: &str) -> Regex {
    let built = RegexBuilder::new(pattern).unicode(false).multi_line(true).build();
    built.expect("the guard's patterns are valid")
}

/// Every credential with its kind, in the table's order. They may overlap.
pub(super) fn find_all(text: &str) -> Vec<(&'static str, Range<usize>)> {
    let mut found: Vec<_> = private_keys(text).into_iter().map(|at| (PRIVATE_KEY, at)).collect();
    // The patterns for assignments and URLs are by far the slowest, and none reaches past its line.
    let named = lines_with(text, |from| Some(SECRET_WORD.find_at(text.as_bytes(), from)?.start()));
    let next =
        |sign: &[u8], from: usize| Some(from + memmem::find(&text.as_bytes()[from..], sign)?);
    let with_user = lines_with(text, |from| next(b"@", next(b"://", from)?));
    let whole = 0..text.len();
    for ((kind, _, check), pattern) in TABLE.iter().zip(PATTERNS.iter()) {
        let parts = match *kind {
            ASSIGNED => &named,
            IN_URL => &with_user,
            _ => std::slice::from_ref(&whole),
        };
        for part in parts {
            for groups in pattern.captures_iter(&text.as_bytes()[part.clone()]) {
                let value = groups.get(1).unwrap_or_else(|| groups.get_match());
                let place = part.start + value.start()..part.start + value.end();
                if text.get(place.clone()).is_some_and(check) {
                    found.push((kind, place));
                }
            }
        }
    }
    found
}

/// The lines in which `next_from` finds something.
fn lines_with(text: &str, next_from: impl Fn(usize) -> Option<usize>) -> Vec<Range<usize>> {
    let (mut lines, mut end) = (Vec::new(), 0);
    while let Some(found) = next_from(end) {
        let start = text[..found].rfind('\n').map_or(0, |newline| newline + 1);
        end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        lines.push(start..end);
    }
    lines
}

/// PEM keys, however they are quoted or indented. The first line alone is only a mention.
fn private_keys(text: &str) -> Vec<Range<usize>> {
    let mut keys: Vec<Range<usize>> = Vec::new();
    for start in KEY_START.find_iter(text.as_bytes()) {
        let after =
            |bytes: usize| &text[start.end()..text.floor_char_boundary(start.end() + bytes)];
        let inside_last = keys.last().is_some_and(|last| start.start() < last.end);
        if inside_last || !KEY_BODY.is_match(after(KEY_HEADER_BYTES).as_bytes()) {
            continue;
        }
        let rest = after(KEY_BYTES);
        let length = KEY_END.find(rest.as_bytes()).map_or(rest.len(), |end| end.end());
        // Without an end in sight nothing after it can be trusted, a further key included.
        let end = if length == rest.len() { text.len() } else { start.end() + length };
        keys.push(start.start()..end);
    }
    keys
}
