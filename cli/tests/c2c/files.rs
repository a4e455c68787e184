//! `c2c send-file`, between real processes.

use std::fs;

use crate::support::*;

/// Long enough on its way to be interrupted, and never sent to its end.
fn large_file(person: &Person) {
    // A debug build's guard would take many seconds over as many zeros.
    fs::write(person.scratch.path("large.bin"), vec![0xAA; 64 << 20]).unwrap();
    person.json("config set files.chunks_in_flight 1");
}

fn count(person: &Person, folder: &str) -> usize {
    fs::read_dir(person.scratch.path("home/profile").join(folder)).map_or(0, Iterator::count)
}

#[test]
fn a_file_with_a_note_arrives_through_the_listener_and_is_answered() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    li.scratch.put("logs/错误.log", "line one\r\n");
    let send = "send-file zhang logs/错误.log --message Why?";
    assert_has(li.refused(send, "colleague_offline"), "both sides online");

    let (_holder, listener) = (li.stay("listen"), zhang.stay("listen"));
    li.await_online(&["zhang"]);
    let sent = li.json(send);
    assert_eq!((text(&sent["saved_name"]), &sent["file"]["size"]), ("错误.log", &10.into()));
    listener.await_event("kind", "file");
    let saved_path = text(&zhang.json("inbox")["messages"][0]["file"]["saved_path"]).to_owned();
    assert_eq!(fs::read(&saved_path).unwrap(), b"line one\r\n");
    assert_has(zhang.run("inbox").out, &saved_path);
    assert_has(li.run("send-file zhang logs/错误.log").expect(0).out, "as 错误 (2).log");

    zhang.json(&format!("reply {} Because.", zhang.receive("Why?")));
    assert_eq!(li.json(&format!("wait {}", text(&sent["request_id"])))["reply"], "Because.");
}

#[test]
fn a_bar_shows_progress_and_either_side_can_cancel() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    let listener = zhang.stay("listen");
    large_file(&li);

    let sender = li.start("send-file zhang large.bin --json");
    listener.await_event("event", "transfer");
    let running = zhang.json("transfers");
    zhang.json(&format!("transfers --cancel {}", text(&running["transfers"][0]["request_id"])));
    sender.finish().refused("cancelled_by_receiver");

    let sender = li.at_terminal("send-file zhang large.bin");
    sender.await_text("of 64.00 MiB");
    until("a part exists", || count(&zhang, "parts") == 1);
    sender.stop(Signal::INT).expect(1);
    until("the part is removed", || count(&zhang, "parts") == 0);
    assert_eq!(count(&zhang, "files"), 0);
    zhang.refused("transfers --cancel r0", "no_transfer");
}

#[test]
fn the_parts_of_a_killed_receiver_are_removed() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    let listener = zhang.stay("listen");
    large_file(&li);
    let _sender = li.start("send-file zhang large.bin");
    listener.await_event("event", "transfer");
    listener.stop(Signal::KILL);
    assert_eq!(count(&zhang, "parts"), 1);
    zhang.json("inbox");
    assert_eq!((count(&zhang, "parts"), count(&zhang, "files")), (0, 0));
}

#[test]
fn a_full_disk_is_the_senders_error_and_leaves_nothing_behind() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    // A limit on the size of files, of 2 or 4 MiB by the shell, fails a write as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 4096; exec \"$0\" listen";
    let listener = Running::start(zhang.program("sh").args(["-c", script, C2C]));
    listener.await_text("Online");
    large_file(&li);
    assert_has(li.refused("send-file zhang large.bin", "disk_full"), "disk is full");
    assert_eq!((count(&zhang, "parts"), count(&zhang, "files")), (0, 0));
}
