//! The core's layers, as `docs/architecture.md` describes them.

use std::{fs, path::Path};

use regex::Regex;

/// Each part may use only those before it, so no import can form a cycle. Beside each stands what
/// it must not mention although it comes earlier, or is a library.
const LAYERS: [(&str, &[&str]); 12] = [
    ("model", &["std::fs", "fs::", "tokio", "rusqlite", "::now()", "fluent"]),
    ("failpoint", &[]),
    ("clock", &[]),
    ("store", &["tungstenite"]),
    ("account", &["rusqlite", "tungstenite"]),
    ("freshness", &["rusqlite", "tungstenite"]),
    ("mail", &["rusqlite", "tungstenite", "tokio::net"]),
    ("link", &["rusqlite"]),
    ("sending", &["rusqlite", "tungstenite"]),
    ("answering", &["rusqlite", "tungstenite", "link::"]),
    ("text", &["rusqlite", "store::", "account::"]),
    ("api", &["rusqlite", "SELECT "]),
];

fn sources(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect();
    }
    let is_code = path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs");
    let code = if is_code { fs::read_to_string(path).unwrap() } else { String::new() };
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code = Vec::from_iter(code.filter(|line| !line.trim_start().starts_with("//")));
    vec![(path.display().to_string(), code.join("\n"))]
}

/// The first name of each path that starts at `crate`, in a list of imports too.
fn parts_used(code: &str) -> Vec<String> {
    let (mut parts, tokens) = (Vec::new(), Regex::new(r"\w+|\S").unwrap());
    for (at, prefix) in code.match_indices("crate::") {
        let (mut depth, mut starts_path) = (0, true);
        for token in tokens.find_iter(&code[at + prefix.len()..]) {
            match token.as_str() {
                "{" => depth += 1,
                "}" => depth -= 1,
                "," => starts_path = depth == 1,
                name if std::mem::take(&mut starts_path) => parts.push(name.to_owned()),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }
    parts
}

fn violations(layer: usize, code: &str) -> Vec<String> {
    let (name, forbidden) = LAYERS[layer];
    let mut found = parts_used(code);
    found
        .retain(|part| part != name && !LAYERS[..layer].iter().any(|(earlier, _)| earlier == part));
    let everywhere = ["super::super", "impl Client"].iter();
    found.extend(
        everywhere
            .chain(forbidden)
            .filter(|word| code.contains(**word))
            .map(|word| word.to_string()),
    );
    found
}

#[test]
fn each_part_uses_only_the_parts_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().path()) {
        let name = entry.file_stem().unwrap().to_str().unwrap();
        if ["lib", "client"].contains(&name) {
            continue;
        }
        let layer = LAYERS.iter().position(|(known, _)| *known == name);
        let layer = layer.unwrap_or_else(|| panic!("{name} has no place among the layers"));
        for (file, code) in sources(&entry) {
            assert_eq!(violations(layer, &code), [""; 0], "{file}");
        }
        // From the top file of a part, `super` is the crate.
        let top = if entry.is_dir() { entry.join("mod.rs") } else { entry.clone() };
        assert!(!sources(&top)[0].1.contains("super::"), "{top:?}");
    }
}

#[test]
fn an_import_from_above_is_found_however_it_is_written() {
    let mail = LAYERS.iter().position(|(name, _)| *name == "mail").unwrap();
    let code = "use crate::{model::{a, text}, link::Link, store::B};\nfn f() { crate::Error::X; rusqlite::g() }";
    assert_eq!(violations(mail, code), ["link", "Error", "rusqlite"]);
}
