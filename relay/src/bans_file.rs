//! `bans.json`: a JSON array of ids that the operator puts in the state folder.

use std::{
    fs::File,
    io::{ErrorKind, Read},
    path::Path,
};

use anyhow::{Context, ensure};
use talk2copilot_protocol::ProfileId;

const LARGEST_BYTES: u64 = 1 << 20;

/// A file that cannot be read stops the start, because going on would let the banned in.
pub fn read(folder: &Path) -> anyhow::Result<Vec<ProfileId>> {
    let path = folder.join("bans.json");
    match File::open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        opened => opened
            .map_err(Into::into)
            .and_then(parse)
            .with_context(|| format!("Cannot import {}. Correct or remove it", path.display())),
    }
}

fn parse(file: File) -> anyhow::Result<Vec<ProfileId>> {
    let mut bytes = Vec::new();
    file.take(LARGEST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST_BYTES, "it is larger than 1 MiB");
    let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!damaged, "it is not UTF-8, or UTF-16 with a byte order mark; save it as UTF-8");
    let ids: Vec<String> = serde_json::from_str(&text)
        .context(r#"it must be a JSON array of ids, such as ["zhang-api", "li-web"]"#)?;
    let entries = ids.iter().zip(1..);
    entries.map(|(id, n)| id.parse().with_context(|| format!("entry {n} is {id:?}"))).collect()
}
