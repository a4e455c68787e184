//! `cargo xtask bench`: builds the benchmark with what it measures, and runs it.

use anyhow::{Result, ensure};

use crate::shell::{self, program};
use crate::{build, install};

/// Without this, cargo leaves the benchmark and its dependencies out.
pub const ON: &str = "--features talk2copilot-bench/measure";

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the benchmark runs on Linux only");
    let nats = install::unpacked("nats-server", "nats-server")?;
    let ripgrep = install::unpacked("rg", "ripgrep")?;
    build::instruments()?;
    let mut bench = program(&build::released("talk2copilot-bench")?.to_string_lossy());
    shell::run(bench.env("NATS_SERVER", nats).env("RIPGREP", ripgrep).args(arguments))
}
