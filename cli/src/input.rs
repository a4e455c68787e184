//! What the user hands in besides arguments: standard input, files, prompts and the editor.

use std::{
    env,
    fs::{self, File},
    io::{self, IsTerminal, Read},
    path::Path,
    process,
};

use talk2copilot_core::Result;
use talk2copilot_protocol::{Secret, limits::MESSAGE_BYTES};

use crate::{USAGE, failure};

/// The longest message, as UTF-16 with Windows line ends. The core checks the exact limit.
const INPUT_BYTES: usize = 4 * MESSAGE_BYTES;

/// Whether a person is there to see a question and answer it.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn read_text(source: impl Read, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let read = source.take(INPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| unreadable(name, &cause))?;
    if bytes.len() > INPUT_BYTES {
        let limit = MESSAGE_BYTES / 1024;
        return Err(failure(
            "too_large",
            format!("There is over {limit} KiB in {name}. Shorten it."),
        ));
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let message = format!("The text in {name} is not {}. Save it as UTF-8.", encoding.name());
        return Err(failure("invalid_input", message));
    }
    Ok(text.replace("\r\n", "\n").trim_end_matches('\n').to_owned())
}

fn unreadable(name: &str, cause: &io::Error) -> talk2copilot_core::Error {
    failure("file", format!("Cannot read {name} ({cause}). Check the name and its permissions."))
}

pub fn file(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    read_text(File::open(path).map_err(|cause| unreadable(&name, &cause))?, &name)
}

/// The argument itself, or standard input for `-`.
pub fn text(argument: String) -> Result<String> {
    if argument == "-" { read_text(io::stdin(), "standard input") } else { Ok(argument) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    Once,
    /// A new secret, which a slip of the finger would lose.
    Twice,
}

/// Call this before a profile is opened. From then on Ctrl+C is caught, and would not end it.
pub fn hidden_prompt(label: &str, typed: Typed) -> Result<Secret> {
    let mut prompt = dialoguer::Password::new().with_prompt(label).allow_empty_password(true);
    if typed == Typed::Twice {
        prompt = prompt.with_confirmation("Once more", "The two differ. Try again.");
    }
    let entered = prompt.report(false).interact();
    let entered =
        entered.map_err(|cause| failure("no_terminal", format!("Cannot ask: {cause}.")))?;
    Ok(Secret::new(&entered))
}

/// A password or passphrase: from a hidden prompt at a terminal, or else from standard input if
/// its `--<name>-stdin` flag was given.
pub fn secret(name: &str, from_stdin: bool, typed: Typed) -> Result<Secret> {
    let secret = if has_terminal() {
        hidden_prompt(&format!("Enter the {name}"), typed)?
    } else if from_stdin {
        Secret::new(&read_text(io::stdin(), "standard input")?)
    } else {
        let message = format!("There is no terminal to ask at. Pipe it in, with --{name}-stdin.");
        return Err(failure(USAGE, format!("A {name} is needed. {message}")));
    };
    let empty = || failure(&format!("empty_{name}"), format!("The {name} is empty. Give one."));
    secret.non_empty().ok_or_else(empty)
}

/// Lets the user change the file in their editor, and returns what it then holds.
pub fn edit(path: &Path, draft: &str) -> Result<String> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().flat_map(env::var);
    let editor = match chosen.into_iter().find(|editor| !editor.trim().is_empty()) {
        Some(editor) => editor,
        None if has_terminal() => if cfg!(windows) { "notepad" } else { "vi" }.to_owned(),
        None => return Err(failure(USAGE, "No editor is set. Set EDITOR, or give --text.")),
    };
    let failed = |cause: String| {
        let next = "Nothing was sent. Check VISUAL and EDITOR, or give --text.";
        failure("editor_failed", format!("The editor {editor} failed ({cause}). {next}"))
    };
    let words = shell_words::split(&editor).map_err(|cause| failed(cause.to_string()))?;
    let (program, options) = words.split_first().ok_or_else(|| failed("it is blank".into()))?;
    let ended = fs::write(path, format!("{draft}\n"))
        .and_then(|()| process::Command::new(program).args(options).arg(path).status())
        .map_err(|cause| failed(cause.to_string()))?;
    if ended.success() { file(path) } else { Err(failed(ended.to_string())) }
}
