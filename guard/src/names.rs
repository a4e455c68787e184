//! Files and folders that are secret by their name alone.

use std::{borrow::Cow, path::Path};

const FOLDERS: &[&str] =
    &[".aws", ".azure", ".env", ".envs", ".gnupg", ".kube", ".password-store", ".secrets", ".ssh"];

const FILES: &[&str] = &[
    ".dev.vars",
    ".dockercfg",
    ".envrc",
    ".flaskenv",
    ".git-credentials",
    ".htpasswd",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".secrets",
    ".vault-token",
    "_netrc",
    "application_default_credentials.json",
    "kubeconfig",
];

const EXTENSIONS: &[&str] = &[
    "env",
    "jks",
    "kdbx",
    "key",
    "keystore",
    "keytab",
    "kubeconfig",
    "ovpn",
    "p12",
    "p8",
    "pem",
    "pfx",
    "pk8",
    "ppk",
    "secret",
    "tfstate",
    "tfvars",
];

/// `secrets.yaml` holds secrets, while `secrets.rs` is code about them.
const DATA_STEMS: &[&str] = &["credentials", "secret", "secrets", "service-account"];
const DATA_EXTENSIONS: &[&str] =
    &["cfg", "conf", "csv", "ini", "json", "properties", "toml", "txt", "xml", "yaml", "yml"];

/// A text file that ends in such a word holds the bare value, which no pattern would recognise.
const VALUE_WORDS: &[&str] = &["apikey", "key", "passwd", "password", "passwords", "token"];

/// With one of these a name is about secrets, as that of a template, a screen or a workflow is.
const ABOUT_WORDS: &[&str] = &[
    "activity", "change", "check", "detect", "dialog", "external", "forgot", "fragment", "reset",
    "rotate", "scan", "schema", "sealed", "sync",
];

const SSH_KEYS: &[&str] = &["id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];

/// What editors and people add to the name of a copy.
const COPY_EXTENSIONS: &[&str] = &["backup", "bak", "copy", "old", "orig", "save", "swo", "swp"];

/// Whether the file's name, or the name of a folder above it, marks it as holding credentials.
pub fn is_secret_file(path: &Path) -> bool {
    let path = path.to_string_lossy();
    let mut names = path.rsplit(['/', '\\']).filter(|name| !name.is_empty());
    names.next().is_some_and(is_secret_name) || names.any(is_secret_folder_name)
}

pub fn is_secret_folder_name(name: &str) -> bool {
    FOLDERS.contains(&&*plain(name))
}

pub fn is_secret_name(name: &str) -> bool {
    let name = plain(name);
    let mut name = before_copy_mark(name.trim_matches('#').trim_end_matches('~'));
    while let Some((original, extension)) = name.rsplit_once('.')
        && (COPY_EXTENSIONS.contains(&extension) || is_number_or_date(extension))
    {
        name = original;
    }
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let stem = before_copy_mark(stem);
    let is_data = DATA_EXTENSIONS.contains(&extension);
    let is_env = |rest: &str| !rest.starts_with(|next: char| next.is_ascii_alphabetic());
    FILES.contains(&name)
        || (EXTENSIONS.contains(&extension) && !(extension == "pem" && says_public(stem)))
        || name == "credentials"
        || name.strip_prefix(".env").is_some_and(is_env)
        || name.ends_with(".env.local")
        || stem == ".envrc"
        || (SSH_KEYS.iter().any(|key| name.starts_with(key)) && extension != "pub")
        || (is_data && holds_secrets(stem.trim_start_matches('.'), extension))
        || (is_data && (stem.starts_with("client_secret") || stem.ends_with(".tfvars")))
}

/// For a data file, such as `secrets.prod.yaml`, `prod-secrets.yml` or `db_password.txt`.
fn holds_secrets(stem: &str, extension: &str) -> bool {
    let mut words = stem.rsplit(['-', '_', '.', ' ']);
    let (first_part, last_word) = (stem.split('.').next(), words.clone().next());
    let is_among = |word: Option<&str>, list: &[&str]| word.is_some_and(|it| list.contains(&it));
    let is_value = extension == "txt"
        && is_among(last_word, VALUE_WORDS)
        && !(last_word == Some("key") && says_public(stem));
    (is_value || is_among(first_part, DATA_STEMS) || is_among(last_word, DATA_STEMS))
        && !words.any(|word| ABOUT_WORDS.contains(&word))
}

/// Without the ` (2)` or ` copy` that a browser or a file manager adds.
fn before_copy_mark(name: &str) -> &str {
    let numbered = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let name = numbered.filter(|(_, number)| is_number_or_date(number)).map_or(name, |it| it.0);
    let name = name.trim_end();
    name.strip_suffix(" - copy").or_else(|| name.strip_suffix(" copy")).unwrap_or(name)
}

fn is_number_or_date(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || b"-_".contains(&byte))
}

/// PEM holds public things too. A private key under such a name is still found by its text.
fn says_public(stem: &str) -> bool {
    let has = |words: &[&str]| stem.split(['-', '_', '.']).any(|word| words.contains(&word));
    let is_certificate = has(&["ca", "cacert", "cert", "certificate", "chain", "csr", "fullchain"]);
    let is_public = has(&["pub", "pubkey", "public"]) || (is_certificate && !stem.contains("key"));
    is_public && !stem.contains("priv")
}

/// The name as Windows and macOS compare it: without case, stream, or trailing dots and spaces.
fn plain(name: &str) -> Cow<'_, str> {
    let stream = name.bytes().position(|byte| byte == b':').unwrap_or(name.len());
    let name = name[..stream].trim_end_matches(['.', ' ']);
    // Every name in a workspace comes through here, and most need no copy.
    match name.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) {
        true => name.to_lowercase().into(),
        false => name.into(),
    }
}
