//! Finding and running other programs.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The checkout. Cargo says where it is now, which may not be where this was compiled.
pub fn root() -> PathBuf {
    let manifest = env::var_os("CARGO_MANIFEST_DIR");
    let mut folder = PathBuf::from(manifest.unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into()));
    folder.pop();
    folder
}

/// The folders of the npm packages.
pub const EXTENSION: &str = "vscode-extension";
pub const PLUGIN: &str = "dropstone-plugin";
pub const HOST_TESTS: &str = "host-tests";

pub fn extension() -> PathBuf {
    root().join(EXTENSION)
}

/// PATH, and the folder where Debian puts nginx out of an ordinary user's sight.
fn search_path() -> Vec<PathBuf> {
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    if cfg!(unix) {
        folders.push("/usr/sbin".into());
    }
    folders
}

pub fn find(program: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    search_path()
        .iter()
        .flat_map(|folder| endings.iter().map(move |end| folder.join(format!("{program}{end}"))))
        .find(|file| file.is_file())
}

/// A program from PATH, to run in the checkout.
pub fn program(name: &str) -> Command {
    let mut command = Command::new(find(name).unwrap_or_else(|| name.into()));
    command.current_dir(root());
    if let Ok(path) = env::join_paths(search_path()) {
        command.env("PATH", path);
    }
    // `cargo run` sets these for xtask. Build scripts that compile C watch them, so passing them
    // on would rebuild everything whenever cargo is next run by hand.
    for (variable, _) in env::vars_os() {
        let text = variable.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(variable);
        }
    }
    command
}

pub fn cargo(arguments: &str) -> Command {
    let mut command = program("cargo");
    command.args(arguments.split(' '));
    command
}

pub fn npm(arguments: &str) -> Command {
    npm_in(EXTENSION, arguments)
}

pub fn npm_in(package: &str, arguments: &str) -> Command {
    let mut command = program("npm");
    command.args(arguments.split(' ')).current_dir(root().join(package));
    command
}

/// Shows the command and runs it.
pub fn run(command: &mut Command) -> Result<()> {
    let folder = command.get_current_dir().and_then(|folder| folder.strip_prefix(root()).ok());
    let line = match folder.filter(|folder| !folder.as_os_str().is_empty()) {
        Some(folder) => format!("cd {} && {}", quote(folder), describe(command)),
        None => describe(command),
    };
    eprintln!("\n$ {line}");
    let status = command.status().with_context(|| cannot_run(command))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// Runs the command and returns its standard output.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| cannot_run(command))?;
    let text = String::from_utf8_lossy(&output.stdout).trim_end().to_owned();
    ensure!(output.status.success(), "`{}` failed ({})\n{text}", describe(command), output.status);
    Ok(text)
}

/// A program that ends when this is dropped.
pub struct Process(pub std::process::Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only when it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

fn cannot_run(command: &Command) -> String {
    format!("cannot run {}; install it and put it on PATH", command.get_program().display())
}

/// The command as one would type it.
pub fn describe(command: &Command) -> String {
    let name = Path::new(command.get_program()).file_stem();
    name.into_iter().chain(command.get_args()).map(quote).collect::<Vec<_>>().join(" ")
}

/// One word, safe to paste into a shell.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let plain = |letter: char| letter.is_alphanumeric() || "-_./:=@,+".contains(letter);
    if !word.is_empty() && word.chars().all(plain) {
        word.into_owned()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_a_quoted_word_back_unchanged() {
        for word in ["plain", "", "my folder/c2c", "it's", "a?b=1&c=$HOME#d", "订单 `x`"] {
            let script = format!("printf '[%s]' {}", quote(word));
            assert_eq!(read(program("sh").args(["-c", &script])).unwrap(), format!("[{word}]"));
        }
    }
}
