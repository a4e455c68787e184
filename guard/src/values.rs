//! Tells a real secret from a placeholder or a piece of code that stands in its place.

use data_encoding::BASE64;

/// Words that people put where a secret would go.
const PLACEHOLDERS: &[&str] = &[
    "changeme",
    "change_me",
    "change-me",
    "dummy",
    "example",
    "placeholder",
    "redacted",
    "your_",
    "your-",
    "xxxxxx",
    "******",
    "...",
    "…",
];

/// What samples of passwords are made of. A value that holds nothing else is a sample.
const SAMPLE_WORDS: &[&str] = &[
    "password", "passwd", "p@ssw0rd", "p%40ss", "p@ss", "pass", "word", "pwd", "secret", "token",
    "hunter", "test", "fake", "sample", "username", "user", "admin", "root", "postgres", "guest",
    "key", "api", "access", "foo", "bar", "baz", "abc", "def", "xyz", "some", "my",
];

/// What tests call a value, as in `expired-session-2`.
const STAND_IN_WORDS: &[&str] = &["expired", "fake", "invalid", "mock", "wrong"];

/// For a value whose shape already says that it is a token.
pub(super) fn is_token(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let tail = &value.as_bytes()[value.len().saturating_sub(12)..];
    let is_filler = tail.len() == 12 && tail.iter().all(|byte| *byte == tail[0]);
    !is_filler && !PLACEHOLDERS.iter().any(|word| lower.contains(word))
}

/// For a value that a machine made: digits and letters, or both cases, alternate often.
pub(super) fn is_random(value: &str) -> bool {
    let pairs = value.as_bytes().windows(2);
    let changes = pairs.filter(|pair| {
        let (before, after) = (pair[0], pair[1]);
        (before.is_ascii_digit() && after.is_ascii_alphabetic())
            || (before.is_ascii_alphabetic() && after.is_ascii_digit())
            || (before.is_ascii_lowercase() && after.is_ascii_uppercase())
    });
    let changes = changes.count();
    let needed = if value.contains(|c: char| c.is_ascii_digit()) { 7 } else { 5 };
    changes >= 4
        && changes * needed >= value.len().min(64)
        && !is_camel_case(value)
        && is_token(value)
}

/// Words run together, as in `getNameOfUser`. By chance, capitals soon stand side by side.
fn is_camel_case(value: &str) -> bool {
    let is_word_end = |rest: &str| !rest.is_empty() && rest.bytes().all(|b| b.is_ascii_lowercase());
    let mut rests = value.split(|c: char| c.is_ascii_uppercase());
    rests.next().is_some_and(|first| first.is_empty() || is_word_end(first))
        && rests.all(is_word_end)
}

/// For a value in a place that is meant for a password and nothing else.
pub(super) fn is_filled_in(value: &str) -> bool {
    value.len() >= 6 && is_token(value) && !is_sample(value) && !is_reference(value)
}

/// For a value in a place that may as well hold a word, a number or a message.
pub(super) fn is_password(value: &str) -> bool {
    let is_shortened = value.ends_with("...");
    let value = value.trim_end_matches([',', '.', ')', '\\']);
    let has_letter = value.contains(|c: char| c.is_ascii_alphabetic());
    let has_more = value.contains(|c: char| c.is_ascii_digit() || "!@#$%^+".contains(c));
    let is_minified_code = value.contains(',') && value.contains(['=', '(', '}']);
    !is_minified_code
        && !is_shortened
        && !value.starts_with('=')
        && !value.starts_with(r"\x")
        && is_typed(value)
        && has_letter
        && (has_more || is_random(value))
        && is_filled_in(value)
}

/// For a password of digits alone. Samples and limits count up, or repeat a few digits.
pub(super) fn is_chosen_number(value: &str) -> bool {
    let different = ('0'..='9').filter(|digit| value.contains(*digit)).count();
    value.bytes().all(|byte| byte.is_ascii_digit())
        && different >= 4
        && !["1234", "4321"].iter().any(|run| value.contains(run))
}

/// For an argument in quotes, where words or a variable may follow what is plainly a password.
pub(super) fn starts_with_password(value: &str) -> bool {
    let start = value.split([' ', '&', ';', '`', '"', '\'']).next().unwrap_or(value);
    is_password(value) || (start.len() >= 8 && is_password(start))
}

/// ASCII, or that with a digit and an accent or two. With more, it is a translation or binary data.
fn is_typed(value: &str) -> bool {
    let others = value.bytes().filter(|byte| !byte.is_ascii_graphic()).count();
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    others == 0 || (others <= 4 && value.len() - others >= 8 && has_digit)
}

/// For a place that holds a token only if a machine made the value.
pub(super) fn is_generated(value: &str) -> bool {
    value.len() >= 12 && is_random(value) && is_password(value)
}

/// For a place without quotes, where code has the name of a type or a variable.
pub(super) fn is_no_name(value: &str) -> bool {
    is_password(value) && (is_random(value) || value.contains(['!', '@', '#', '$', '%']))
}

/// The same for a password. People end one with a number, and seldom a variable with a long one.
pub(super) fn is_no_variable(value: &str) -> bool {
    let digits = value.bytes().rev().take_while(u8::is_ascii_digit).count();
    is_no_name(value) || (digits >= 2 && is_password(value))
}

/// For `user:password` in base64.
pub(super) fn is_encoded_login(value: &str) -> bool {
    let decoded = BASE64.decode(value.as_bytes()).ok().and_then(|it| String::from_utf8(it).ok());
    decoded.is_some_and(|login| login.split_once(':').is_some_and(|(_, it)| is_filled_in(it)))
}

fn is_sample(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let rest = SAMPLE_WORDS.iter().fold(lower.clone(), |rest, word| rest.replace(word, ""));
    let says_so = lower.split(['-', '_']).any(|word| STAND_IN_WORDS.contains(&word));
    (says_so && !is_random(value))
        || "1234567890".starts_with(value)
        || (rest != lower && !rest.contains(char::is_alphabetic))
}

/// A variable, template, call or path, which says where the secret is and not what it is.
fn is_reference(value: &str) -> bool {
    let is_name = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
    let is_call = value.split_once(['(', '[', '<', '{']).is_some_and(|(name, _)| {
        is_name(name)
            && (name.contains('.')
                || value.ends_with('(')
                || (name.contains('_') && !is_random(name))
                || !is_random(value))
    });
    let is_spelled_out = !is_random(value)
        && (value.starts_with(['$', '%', '/', '~', '@', '&', '*', '!'])
            || (is_name(value) && value.contains('.'))
            || (is_name(value) && value.contains('_') && value == value.to_ascii_uppercase()));
    // A private field, a chain of assignments, a member in PHP, and a format string.
    let is_code = value.starts_with("this.")
        || value
            .split_once('=')
            .is_some_and(|(name, rest)| is_name(name) && name.contains('.') && rest.contains('.'))
        || (value.contains('$') && value.contains("->"))
        || (!is_random(value) && is_name(&value.replace("%s", "")) && value.contains("%s"));
    is_call
        || is_spelled_out
        || is_code
        || ["${", "#{", "{{", "$(", "::", "://"].iter().any(|m| value.contains(m))
}
