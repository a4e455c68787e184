//! `cargo xtask soak`: builds the soak with the relay, and runs it.

use std::env::consts::ARCH;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, find, program};
use crate::{build, install};

/// Without this, cargo leaves the soak and its tests out.
pub const ON: &str = "--features talk2copilot-soak/run";

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the soak runs on Linux only");
    means()?;
    build::instruments()?;
    shell::run(program(&build::released("talk2copilot-soak")?.to_string_lossy()).args(arguments))
}

/// Installs what shifts clocks, limits files, traces system calls and switches syncing off.
pub fn means() -> Result<()> {
    let folders = [format!("/usr/lib/{ARCH}-linux-gnu"), "/usr/lib64".into(), "/usr/lib".into()];
    let has = |library| folders.iter().any(|folder| Path::new(folder).join(library).is_file());
    let means = [
        (has("faketime/libfaketimeMT.so.1"), "libfaketime"),
        (has("libeatmydata.so.1"), "libeatmydata1"),
        (find("prlimit").is_some(), "util-linux"),
        (find("strace").is_some(), "strace"),
    ];
    let missing: Vec<&str> = means.iter().filter(|(found, _)| !found).map(|each| each.1).collect();
    if missing.is_empty() {
        return Ok(());
    }
    install::apt_install(&missing).with_context(|| {
        let packages = missing.join(" ");
        format!("install these Debian packages, or your system's like, and run again: {packages}")
    })
}
