//! `cargo xtask test`: every check, the quick ones first.

use anyhow::Result;

use crate::build::{self, PRODUCT};
use crate::install;
use crate::shell::{self, cargo, npm};

pub fn run() -> Result<()> {
    install::npm_packages()?;
    install::system_programs()?;
    install::chromium()?;
    install::code_server()?;

    shell::run(&mut cargo("fmt --all --check"))?;
    shell::run(&mut npm("run lint"))?;
    shell::run(&mut npm("run typecheck"))?;
    shell::run(&mut cargo("clippy --locked --workspace --all-targets -- -D warnings"))?;
    // Tests run each other's programs. `--tests` gives this build the features of the next one.
    shell::run(&mut cargo(&format!("build {PRODUCT} --lib --bins --tests")))?;
    shell::run(&mut cargo("test --locked --workspace --no-fail-fast"))?;
    build::vsix()?;
    shell::run(&mut npm("test"))?;
    eprintln!("\nEverything passed.");
    Ok(())
}
