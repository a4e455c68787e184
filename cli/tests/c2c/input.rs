//! Snippet files and standard input, as people really save them.

use crate::support::*;

const CODE: &str = "// 上限\nint MAX = 200;\n";

/// As Notepad and PowerShell save text.
fn spellings(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    [text.into(), windows.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    for (snippet, question) in spellings(CODE).iter().zip(spellings("对吗?\nIs it?\n")) {
        li.scratch.put("Limit.JAVA", snippet);
        li.pipe(question, "ask zhang - --snippet Limit.JAVA --wait 0").expect(0);
    }
    let inbox = zhang.json("inbox")["messages"].take();
    assert_eq!(each(&inbox, "text"), ["对吗?\nIs it?"; 4]);
    assert_eq!(each(&inbox, "snippet"), [CODE; 4]);
    assert_eq!(each(&inbox, "snippet_language"), ["java"; 4]);
}

#[test]
fn what_cannot_be_sent_is_refused_with_the_cause() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    let gbk = encoding_rs::GBK.encode(CODE).0;
    li.scratch.put("empty.txt", "");
    li.scratch.put("gbk.txt", &gbk);
    li.scratch.put("large.txt", "x".repeat(300 * 1024));
    li.scratch.put("app/.env", "COLOUR=blue\n");
    std::os::unix::fs::symlink("app/.env", li.scratch.path("notes.txt")).unwrap();
    for (file, code, cause) in [
        ("gbk.txt", "invalid_snippet", "UTF-8"),
        ("empty.txt", "invalid_snippet", "empty"),
        ("app", "invalid_snippet", "not a plain file"),
        ("missing.txt", "invalid_snippet", "missing.txt"),
        ("large.txt", "too_large", "256 KiB"),
        ("app/.env", "secret_found", "Nothing was sent"),
        ("notes.txt", "secret_found", "Nothing was sent"),
    ] {
        assert_has(li.refused(&format!("ask zhang look --snippet {file}"), code), cause);
    }
    assert_has(li.pipe(gbk, "ask zhang - --json").refused("invalid_input"), "UTF-8");
    assert_has(li.pipe("x".repeat(8 << 20), "ask zhang - --json").refused("too_large"), "256 KiB");
    li.pipe("", "ask zhang - --json").refused("empty_message");
    assert_eq!(zhang.run("inbox").out, "No questions.\n");
}
