//! Measures `c2c send-file` between real processes, each figure beside its peer. Linux only.
//!
//!     cargo build --release && cargo run --release --example file_speed

use std::{
    env, fs,
    io::{BufRead, BufReader, Lines, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rand::{Rng, SeedableRng, rngs::StdRng};
use ring::digest::{SHA256, digest};

const SIZE: usize = 64 << 20;
const ROUNDS: usize = 7;

struct Process(Child, Lines<BufReader<ChildStdout>>);

impl Process {
    fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no output")?).lines();
        Ok(Self(child, output))
    }

    fn line_with(&mut self, part: &str) -> Result<String> {
        let mut lines = self.1.by_ref().map_while(Result::ok);
        lines.find(|line| line.contains(part)).with_context(|| format!("it never printed {part}"))
    }

    /// The most memory that it has held, in MiB.
    fn peak(&self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
        Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn program(name: &str, folder: &Path) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?.with_file_name("..").join(name));
    command.env_clear().env("TALK2COPILOT_TOKEN", "benchmark").current_dir(folder);
    Ok(command)
}

fn c2c(folder: &Path, who: &str, line: &str) -> Result<Process> {
    Process::start(program("c2c", folder)?.args(["--json", "--home", who]).args(line.split(' ')))
}

/// Its time in seconds, and its peak memory.
fn run(folder: &Path, who: &str, line: &str) -> Result<(f64, f64)> {
    let (start, mut process, mut peak) = (Instant::now(), c2c(folder, who, line)?, 0.0);
    while process.0.try_wait()?.is_none() {
        peak = process.peak().unwrap_or(peak);
        thread::sleep(Duration::from_millis(2));
    }
    let seconds = start.elapsed().as_secs_f64();
    ensure!(process.0.wait()?.success(), "c2c {line}: {:?}", process.1.next());
    Ok((seconds, peak))
}

/// A link to the relay with this delay in each direction and, if given, this many bytes a second.
fn link(relay: String, delay: Duration, rate: Option<f64>) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?.to_string();
    let pass = move |mut from: TcpStream, mut to: TcpStream| {
        let (queue, queued) = mpsc::channel::<(Instant, Vec<u8>)>();
        thread::spawn(move || {
            let mut buffer = vec![0; if rate.is_some() { 4096 } else { 1 << 20 }];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                thread::sleep(Duration::from_secs_f64(
                    rate.map_or(0.0, |rate| count as f64 / rate),
                ));
                queue.send((Instant::now() + delay, buffer[..count].to_vec())).ok();
            }
        });
        thread::spawn(move || {
            to.set_nodelay(true)?;
            for (due, bytes) in queued {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                to.write_all(&bytes)?;
            }
            to.shutdown(Shutdown::Write)
        });
    };
    thread::spawn(move || -> Result<()> {
        loop {
            let (client, relay) = (listener.accept()?.0, TcpStream::connect(&relay)?);
            pass(client.try_clone()?, relay.try_clone()?);
            pass(relay, client);
        }
    });
    Ok(address)
}

/// Takes both measurements in turns, and prints their medians, spread and ratio.
fn compare(title: &str, rounds: usize, mut both: impl FnMut() -> Result<[f64; 2]>) -> Result<()> {
    let times = (0..rounds).map(|_| both()).collect::<Result<Vec<_>>>()?;
    let [first, second] = [0, 1].map(|side| {
        let mut times: Vec<f64> = times.iter().map(|pair| pair[side]).collect();
        times.sort_by(f64::total_cmp);
        (times[rounds / 2], format!("({:.2} to {:.2})", times[0], times[rounds - 1]))
    });
    println!(
        "{title}: {:.2} s {} against {:.2} s {}, ratio {:.2}",
        first.0,
        first.1,
        second.0,
        second.1,
        first.0 / second.0
    );
    Ok(())
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let mut random = vec![0; SIZE];
    StdRng::seed_from_u64(1).fill_bytes(&mut random);
    let line = |n: usize| {
        format!(
            "2026-01-01T10:00:{:02}Z INFO order={} page={n} GET https://shop.example.com/orders took {} ms\n",
            n % 60,
            n * 7919,
            n % 997
        )
    };
    let log: Vec<u8> = (0..).flat_map(|number| line(number).into_bytes()).take(SIZE).collect();
    for (name, bytes) in [("random", &random[..]), ("log", &log), ("byte", b"x")] {
        let mut file = fs::File::create(folder.join(name))?;
        file.write_all(bytes).and_then(|()| file.sync_all())?;
    }

    let settings = [("HOST", "127.0.0.1"), ("PORT", "0"), ("STATE_DIRECTORY", "relay")];
    let mut relay = Process::start(program("talk2copilot-relay", folder)?.envs(settings))?;
    let address =
        relay.line_with("listening on")?.rsplit(' ').next().unwrap_or_default().to_owned();
    let li = |line: &str| run(folder, "li", line);
    for (who, verb) in [("zhang", "create"), ("li", "join")] {
        run(folder, who, &format!("setup --relay {address} --id {who} --role r --scope s"))?;
        run(folder, who, &format!("room {verb} team"))?;
        run(folder, who, "config set breaker.limit 1000")?;
    }
    let mut receiver = c2c(folder, "zhang", "listen")?;
    receiver.line_with("connected")?;
    let send = |name: &str| -> Result<(f64, f64)> {
        let measured = li(&format!("send-file zhang {name}"))?;
        fs::remove_dir_all(folder.join("zhang/profile/files"))?;
        Ok(measured)
    };

    let before = [Some(send("byte")?.1), relay.peak(), receiver.peak()];
    let mut sender_peak = 0.0_f64;
    for (name, bytes) in [("random", &random), ("log", &log)] {
        compare(
            &format!("64 MiB ({name}) on loopback, against hashing, writing and syncing it"),
            ROUNDS,
            || {
                let (ours, peak) = send(name)?;
                sender_peak = sender_peak.max(peak);
                let (start, mut copy) = (Instant::now(), tempfile::tempfile_in(folder)?);
                std::hint::black_box(digest(&SHA256, bytes));
                copy.write_all(bytes).and_then(|()| copy.sync_all())?;
                Ok([ours, start.elapsed().as_secs_f64()])
            },
        )?;
    }

    li(&format!("setup --relay {}", link(address.clone(), Duration::from_millis(25), None)?))?;
    let mut holder = c2c(folder, "li", "listen")?;
    holder.line_with("connected")?;
    compare("With 50 ms of round trip, one chunk in flight against the default", 3, || {
        let with = |chunks: u32| -> Result<f64> {
            li(&format!("config set files.chunks_in_flight {chunks}"))?;
            Ok(send("random")?.0)
        };
        Ok([with(1)?, with(talk2copilot_protocol::limits::CHUNKS_IN_FLIGHT)?])
    })?;
    drop(holder);
    let after = [Some(sender_peak), relay.peak(), receiver.peak()];
    for ((name, before), after) in ["sender", "relay", "receiver"].iter().zip(before).zip(after) {
        let growth = after.zip(before).map(|(after, before)| after - before).context("no /proc")?;
        println!("Peak memory of the {name}, over that for one byte: {growth:.1} MiB");
    }

    li(&format!("setup --relay {}", link(address, Duration::ZERO, Some(125_000.0))?))?;
    let _transfer = c2c(folder, "li", "send-file zhang random")?;
    thread::sleep(Duration::from_secs(10));
    let start = Instant::now();
    let _question = c2c(folder, "li", "ask zhang meanwhile --wait 0")?;
    receiver.line_with("meanwhile")?;
    println!(
        "A question amid a transfer at 1 Mbit/s arrives after {:.1} s",
        start.elapsed().as_secs_f64()
    );
    Ok(())
}
