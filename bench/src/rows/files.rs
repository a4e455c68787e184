//! `c2c send-file` between real processes, on loopback and over slow links.

use std::{
    fs,
    io::Write,
    net::SocketAddr,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use aws_lc_rs::digest::{SHA256, digest};
use rand::{Rng, SeedableRng, rngs::StdRng};
use talk2copilot_protocol::limits::CHUNKS_IN_FLIGHT;
use testkit::{
    Running,
    proxy::{Link, Proxy},
};

use crate::{
    Plan,
    report::{Report, Samples, Target},
    server::{self, Meter},
    systems::{
        System,
        relay::{Limits, Relay, TOKEN},
    },
};

const SIZE: usize = 64 << 20;
const GROWTH_MIB: f64 = 32.0;
const QUESTION_SECONDS: f64 = 5.0;

fn c2c(folder: &Path, who: &str, line: &str) -> Running {
    let mut command = server::ours("c2c");
    command.env("TALK2COPILOT_TOKEN", TOKEN).current_dir(folder);
    Running::start(command.args(["--json", "--home", who]).args(line.split(' ')))
}

/// Its time in seconds, and its peak memory.
fn run(folder: &Path, who: &str, line: &str) -> Result<(f64, f64)> {
    let (start, mut process, mut peak) = (Instant::now(), c2c(folder, who, line), 0.0);
    while !process.has_ended() {
        peak = Meter(process.id()).peak_mib().unwrap_or(peak);
        thread::sleep(Duration::from_millis(2));
    }
    let seconds = start.elapsed().as_secs_f64();
    let ended = process.finish();
    ensure!(ended.code == Some(0), "c2c {line}: {}", ended.out);
    Ok((seconds, peak))
}

fn send(folder: &Path, name: &str) -> Result<(f64, f64)> {
    let measured = run(folder, "li", &format!("send-file zhang {name}"))?;
    fs::remove_dir_all(folder.join("zhang/profile/files"))?;
    Ok(measured)
}

fn random_bytes() -> Vec<u8> {
    let mut bytes = vec![0; SIZE];
    StdRng::seed_from_u64(1).fill_bytes(&mut bytes);
    bytes
}

fn log() -> Vec<u8> {
    let line = |n: usize| {
        format!(
            "2026-01-01T10:00:{:02}Z INFO order={} page={n} GET https://shop.example.com/orders took {} ms\n",
            n % 60,
            n * 7919,
            n % 997
        )
    };
    (0..).flat_map(|number| line(number).into_bytes()).take(SIZE).collect()
}

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = fs::File::create(file)?;
    Ok(file.write_all(bytes).and_then(|()| file.sync_all())?)
}

pub fn measure(plan: Plan, report: &mut Report) -> Result<()> {
    let (scratch, relay) = (server::scratch()?, Relay::with(Limits::Default)?);
    let (folder, address) = (scratch.path(), relay.address);
    for (who, verb) in [("zhang", "create"), ("li", "join")] {
        run(folder, who, &format!("setup --relay {address} --id {who} --role r --scope s"))?;
        run(folder, who, &format!("room {verb} team"))?;
        run(folder, who, "config set breaker.limit 1000")?;
    }
    let receiver = c2c(folder, "zhang", "listen");
    receiver.await_text("connected");
    write(&folder.join("byte"), b"x")?;
    let (relay_meter, receiver_meter) = (relay.meter(), Meter(receiver.id()));
    let before = [send(folder, "byte")?.1, relay_meter.peak_mib()?, receiver_meter.peak_mib()?];

    let mut files = vec![("random", "random bytes", random_bytes())];
    files.extend((!plan.quick).then(|| ("log", "a text log", log())));
    let mut sender_peak = 0.0_f64;
    for (name, content, bytes) in files {
        write(&folder.join(name), &bytes)?;
        let [mut ours, mut floor] = <[Samples; 2]>::default();
        for _ in 0..plan.pick(7, 1) {
            let (seconds, peak) = send(folder, name)?;
            ours.push(seconds);
            sender_peak = sender_peak.max(peak);
            let start = Instant::now();
            std::hint::black_box(digest(&SHA256, &bytes));
            write(&folder.join("copy"), &bytes)?;
            floor.push(start.elapsed().as_secs_f64());
            fs::remove_file(folder.join("copy"))?;
        }
        let floor = ("hashing, writing and syncing it", floor);
        report.add(format!("64 MiB of {content}: seconds"), ours, floor, Target::AtMost(3.0));
    }
    if !plan.quick {
        far_away(folder, address, report)?;
    }

    let after = [sender_peak, relay_meter.peak_mib()?, receiver_meter.peak_mib()?];
    let growth @ [sender, relay, at_receiver] = [0, 1, 2].map(|each| after[each] - before[each]);
    let most = growth.into_iter().fold(0.0, f64::max);
    let name = "64 MiB instead of one byte: MiB more in a process";
    report.add(name, most, ("the limit", GROWTH_MIB), Target::Below(1.0));
    report.note(format!("  sender {sender:.1}, relay {relay:.1}, receiver {at_receiver:.1}"));
    if !plan.quick {
        amid_a_transfer(folder, address, &receiver, report)?;
    }
    Ok(())
}

fn far_away(folder: &Path, relay: SocketAddr, report: &mut Report) -> Result<()> {
    let li = |line: &str| run(folder, "li", line);
    let far = Proxy::start(relay, Link::Delay(Duration::from_millis(25))).address;
    li(&format!("setup --relay {far}"))?;
    let holder = c2c(folder, "li", "listen");
    holder.await_text("connected");
    let [mut ours, mut single] = <[Samples; 2]>::default();
    for _ in 0..3 {
        for (chunks, times) in [(1, &mut single), (CHUNKS_IN_FLIGHT, &mut ours)] {
            li(&format!("config set files.chunks_in_flight {chunks}"))?;
            times.push(send(folder, "random")?.0);
        }
    }
    let name = "64 MiB with 50 ms of round trip: seconds";
    report.add(name, ours, ("one chunk in flight", single), Target::AtMost(0.2));
    Ok(())
}

fn amid_a_transfer(
    folder: &Path,
    relay: SocketAddr,
    receiver: &Running,
    report: &mut Report,
) -> Result<()> {
    let slow = Proxy::start(relay, Link::BytesPerSecond(125_000)).address;
    run(folder, "li", &format!("setup --relay {slow}"))?;
    let mut transfer = c2c(folder, "li", "send-file zhang random");
    thread::sleep(Duration::from_secs(10));
    ensure!(!transfer.has_ended(), "the slow transfer has ended early");
    let start = Instant::now();
    let _question = c2c(folder, "li", "ask zhang meanwhile --wait 0");
    receiver.await_text("meanwhile");
    let (name, seconds) = ("A question amid a transfer at 1 Mbit/s: seconds", start.elapsed());
    report.add(name, seconds.as_secs_f64(), ("the limit", QUESTION_SECONDS), Target::AtMost(1.0));
    Ok(())
}
