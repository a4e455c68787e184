//! Several processes on one profile, signals and closed pipes.

use std::io;

use crate::support::{endpoint::*, *};

#[test]
fn only_a_listener_shows_as_online_and_a_signal_ends_it_cleanly() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    let waiting = zhang.at_terminal(&format!("wait {}", zhang.send("li", "hello")));
    waiting.await_text("stored on the relay");
    li.await_online(&[]);
    assert_has(li.run("colleagues").expect(0).err, "1 offline");

    for signal in [Signal::INT, Signal::TERM] {
        let listener = zhang.start("listen");
        listener.await_text("Online as zhang.\n");
        li.await_online(&["zhang"]);
        listener.stop(signal).expect(0);
        li.await_online(&[]);
    }
    assert_has(waiting.stop(Signal::INT).expect(1).out, "Interrupted");
}

#[test]
fn commands_run_side_by_side_on_one_profile() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    let questions = Vec::from_iter((0..8).map(|number| format!("question-{number}")));
    let asks =
        questions.iter().map(|question| li.start(&format!("ask zhang {question} --wait 0 --json")));
    for ask in asks.collect::<Vec<_>>() {
        assert_eq!(ask.finish().expect(0).json()["state"], "stored");
    }
    let inbox = zhang.json("inbox");
    let mut received = each(&inbox["messages"], "text");
    received.sort_unstable();
    assert_eq!(received, questions);
}

#[test]
fn a_reply_that_nobody_waits_for_reaches_the_listener() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    let listener = li.start("listen");
    listener.await_text("Online as li.");
    let asked = li.send("zhang", "Limit?");
    zhang.json(&format!("reply {} '200\nat most'", zhang.receive("Limit?")));
    listener.await_text(&format!("`c2c wait {asked}`. │ 200…\n"));
    assert_eq!(listener.output().lines().count(), 2);
}

#[test]
fn serve_follows_the_holder_and_takes_over_when_that_is_killed() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    let endpoint = Endpoint::playing(vec![says("200.")]);
    let holder = zhang.stay("listen");
    zhang.in_folder("orders");
    let _server = zhang.stay(&format!("serve orders {} --allow-anyone", endpoint.flags()));
    let answered = |question| li.json(&format!("wait {}", li.send("zhang", question)));
    assert_eq!(answered("As a follower?")["reply"], "200.");
    holder.stop(Signal::KILL);
    assert_eq!(answered("As the holder?")["reply"], "200.");
    li.await_online(&["zhang"]);
    assert_eq!(endpoint.requests().len(), 2);
}

#[test]
fn a_closed_pipe_ends_quietly_and_a_full_disk_does_not() {
    let relay = Relay::start();
    let li = relay.join("li");
    for line in ["completions bash", "config get --json", "--help", "listen"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(Running::writing_to(&mut li.command(line), writer).finish().expect(0).err, "");
    }
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let failed = Running::writing_to(&mut li.command("key show"), full).finish().expect(1);
    assert_has(failed.err, "could not be written");
}

#[test]
fn a_signal_ends_a_process_whose_reader_has_stopped() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    // More than a pipe holds, so whoever has begun to print it is stuck.
    li.pipe("x".repeat(200_000), "ask zhang - --wait 0").expect(0);
    for (line, exit) in [("listen --json", 0), ("inbox --json", 1)] {
        let (reader, writer) = io::pipe().unwrap();
        let stuck = Running::writing_to(&mut zhang.command(line), writer);
        stuck.until("it prints", |_| rustix::io::ioctl_fionread(&reader).unwrap() > 4096);
        stuck.stop(Signal::TERM).expect(exit);
    }
}
