//! Times the `search` tool against ripgrep, in turns, on a generated repository of 50,000 files.
//! It needs `rg` and `git`.
//!
//!     cargo run --release --example search_speed

use std::{
    error::Error,
    fmt::Write,
    fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use serde_json::json;
use talk2copilot_core::workspace::Workspace;

const FILES: usize = 50_000;
const ROUNDS: usize = 11;
const WORDS: [&str; 12] = [
    "order", "page", "cache", "client", "retry", "buffer", "index", "queue", "stream", "limit",
    "user", "订单",
];
/// Each has fewer hits than a result holds, so neither side can stop early.
const PATTERNS: [&str; 4] =
    ["MAX_PAGE_SIZE", "max_page_size", r"const \w+_SIZE: u\d+", "NoSuchName|OtherMissingName"];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    let bytes = generate(root)?;
    println!("{FILES} files, {} MiB; median (least to most) of {ROUNDS} rounds", bytes >> 20);
    for pattern in PATTERNS {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        // The first round only warms the caches.
        for _ in 0..=ROUNDS {
            let start = Instant::now();
            let workspace = Workspace::open(&[root.to_owned()], &[])?;
            let reading = workspace.call("search", &json!({ "pattern": pattern }));
            ours.push(start.elapsed());

            let start = Instant::now();
            let flags = ["--no-config", "--line-number", "--smart-case", pattern, "."];
            let output = Command::new("rg").args(flags).current_dir(root).output();
            let output = output.map_err(|error| format!("ripgrep cannot be run: {error}"))?;
            theirs.push(start.elapsed());

            let hits = String::from_utf8(output.stdout)?.lines().count();
            if reading.read.len() != hits || reading.text.contains("[Cut") {
                return Err(
                    format!("ripgrep found {hits} lines, and search:\n{}", reading.text).into()
                );
            }
        }
        println!("{pattern}");
        let ratio = report("search", &mut ours[1..]) / report("ripgrep", &mut theirs[1..]);
        println!("  ratio   {ratio:.2}");
    }
    let start = Instant::now();
    Workspace::open(&[root.to_owned()], &[])?.briefing("What is the maxPageSize of an order?");
    println!("One briefing took {} ms", start.elapsed().as_millis());
    Ok(())
}

/// Prints the times and returns their median.
fn report(name: &str, times: &mut [Duration]) -> f64 {
    times.sort();
    let (least, median, most) = (times[0], times[times.len() / 2], times[times.len() - 1]);
    println!(
        "  {name:7} {} ms ({} to {})",
        median.as_millis(),
        least.as_millis(),
        most.as_millis()
    );
    median.as_secs_f64()
}

/// 100 packages of 25 folders of 20 files, each of 20 to 180 lines. Returns their size.
fn generate(root: &Path) -> Result<usize, Box<dyn Error>> {
    if !Command::new("git").args(["init", "--quiet"]).arg(root).status()?.success() {
        return Err("git init failed".into());
    }
    fs::write(root.join(".gitignore"), "target/\n*.log\n")?;
    let (mut state, mut bytes) = (1_u64, 0);
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    for file in 0..FILES {
        let package = root.join(format!("package{}", file / 500));
        let folder = package.join(format!("module{}", file / 20 % 25));
        fs::create_dir_all(&folder)?;
        if file % 500 == 0 {
            fs::write(package.join(".gitignore"), "/generated\n*.tmp\n")?;
        }
        let mut text = String::new();
        for _ in 0..20 + below(161) {
            let [a, b, c, d] = [(); 4].map(|()| WORDS[below(WORDS.len())]);
            writeln!(text, "    let {a}_{b} = {c}.{d}({});", below(1000))?;
        }
        if file % 1000 == 999 {
            text.push_str("const MAX_PAGE_SIZE: u32 = 200;\n");
        }
        bytes += text.len();
        fs::write(folder.join(format!("file{file}.rs")), text)?;
    }
    Ok(bytes)
}
