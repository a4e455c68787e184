//! Tells a real secret from a placeholder or a piece of code that stands in its place.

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
    is_token(value) && changes >= 4 && changes * needed >= value.len().min(64)
}

/// For a value in a place that is meant for a password and nothing else.
pub(super) fn is_filled_in(value: &str) -> bool {
    value.len() >= 6 && is_token(value) && !is_sample(value) && !is_reference(value)
}

/// For a value in a place that may as well hold a word, a number or a message.
pub(super) fn is_password(value: &str) -> bool {
    let value = value.trim_end_matches([',', '.', ')', '\\']);
    let has_letter = value.contains(|c: char| c.is_ascii_alphabetic());
    let has_more = value.contains(|c: char| c.is_ascii_digit() || "!@#$%^+".contains(c));
    let is_minified_code = value.contains(',') && value.contains(['=', '(', '}']);
    !is_minified_code
        && value.is_ascii()
        && has_letter
        && (has_more || is_random(value))
        && is_filled_in(value)
}

fn is_sample(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let rest = SAMPLE_WORDS.iter().fold(lower.clone(), |rest, word| rest.replace(word, ""));
    "1234567890".starts_with(value) || (rest != lower && !rest.contains(char::is_alphabetic))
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
    is_call || is_spelled_out || ["${", "{{", "$(", "::", "://"].iter().any(|m| value.contains(m))
}
