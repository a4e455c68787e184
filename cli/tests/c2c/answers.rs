//! Quotes, revisions, `c2c preview` and `c2c visible`, as a person at a terminal sees them.

use serde_json::json;

use crate::support::{endpoint::*, serving::*, *};

#[test]
fn a_draft_is_read_with_its_quotes_revised_and_sent() {
    let team = Team::new(vec![
        says("It is **200** (`src/limits.rs:1-2`), unless `src/ghost.rs:7` says otherwise."),
        says("200, see limits.rs:2."),
        says("200 (limits.rs:2, src/ghost.rs:7)."),
    ]);
    let server = team.serve(".");
    let asked =
        team.li.json("ask zhang 每页几条？ --keywords MAX_PAGE，paging --keywords limit --wait 0");
    let id = team.zhang.receive("每页几条？");
    server.await_text("Cites: src/limits.rs. One citation is unverified.");
    let shown = team.zhang.run(&format!("review {id}")).expect(0).out;
    assert_has(&shown, "  Keywords: MAX_PAGE, paging, limit\n");
    assert_has(
        &shown,
        "  Cites src/limits.rs:1-2\n  │ 1  // Paging\n  │ 2  const MAX_PAGE: u32 = 200;\n  UNVERIFIED: src/ghost.rs:7\n",
    );

    assert_has(team.zhang.run(&format!("review {id} revise")).expect(2).err, "--text");
    team.zhang.json(&format!("review {id} revise --text 'Only the constant.'"));
    server.until("the second draft", |it| it.count_events("kind", "draft") == 2);
    assert_has(text(&team.messages(1, "system")[0]["content"]), "Only the constant.");
    team.zhang.refused(&format!("review {id} send"), "draft_changed");

    let mut prompted = team.zhang.at_terminal(&format!("review {id} revise"));
    prompted.await_text("What should the model change?");
    prompted.write("Name the ghost again.\n");
    prompted.finish().expect(0);
    server.until("the third draft", |it| it.count_events("kind", "draft") == 3);
    team.zhang.json(&format!("review {id} send --revision 3"));

    let wait = format!("wait {}", text(&asked["request_id"]));
    let Ended { out, err, .. } = team.li.run(&wait).expect(0);
    assert_has(&out, ". Answered 20");
    assert_has(&out, "  │ 2  const MAX_PAGE: u32 = 200;\n  UNVERIFIED: src/ghost.rs:7\n");
    assert_has(&err, "One citation is unverified");
    assert!(!out.contains("// Paging") && !out.contains("Only the constant"), "{out}");
    assert_has(
        team.li.with("LANG", "zh_CN.UTF-8").run(&wait).expect(0).out,
        "未经核实：src/ghost.rs:7",
    );
}

#[test]
fn the_editor_lets_no_quote_leave_that_was_never_printed() {
    let team = Team::new(vec![says("It is 200."), says("It is 200 (`src/limits.rs:1-2`).")]);
    let (server, asked) = (team.serve("."), team.li.send("zhang", "What is MAX_PAGE?"));
    let id = team.zhang.receive("What is MAX_PAGE?");
    server.until("the first draft", |it| it.count_events("kind", "draft") == 1);
    // The editor is still open on the first draft when the second comes.
    let (opened, closed) = (team.zhang.scratch.path("opened"), team.zhang.scratch.path("closed"));
    let editor = format!("sh -c 'touch {opened:?}; until [ -e {closed:?} ]; do sleep 0.1; done'");
    let editing = team.zhang.with("EDITOR", editor).start(&format!("review {id} edit --json"));
    until("the editor is open", || opened.exists());
    team.zhang.json(&format!("review {id} revise --text 'Cite it.'"));
    server.await_text("Cites: src/limits.rs.");
    team.zhang.scratch.put("closed", "");
    editing.finish().refused("draft_changed");

    team.zhang.with("EDITOR", "true").refused(&format!("review {id} edit"), "draft_changed");
    team.zhang.with("EDITOR", "sh -c 'echo Really. >> $0'").json(&format!("review {id} edit"));
    let out = team.li.run(&format!("wait {asked}")).expect(0).out;
    assert!(out.contains("Really.") && !out.contains("const MAX_PAGE"), "{out}");
}

#[test]
fn a_quote_and_its_path_stay_text() {
    let path = "src/a\u{202e}b.rs";
    let team = Team::new(vec![calls(json!([read("a", path)])), says(&format!("See {path}:1."))]);
    team.zhang.scratch.put(&format!("orders/{path}"), "let clear = \"\u{1b}[2J\u{9b}\";\n");
    let _server = team.serve(". --allow-anyone");
    let out = team.li.run(&format!("wait {}", team.li.send("zhang", "How?"))).expect(0).out;
    assert_has(&out, "  Cites src/a\\u{202e}b.rs:1\n  │ 1  let clear = ");
    assert!(!out.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{out:?}");
}

#[test]
fn serve_answers_several_at_once_and_tells_whoever_waits() {
    // This endpoint answers nothing until the test lets go of the sender.
    let (release, released) = std::sync::mpsc::channel::<()>();
    let team = Team::with(Endpoint::answering(move |_, _| {
        released.recv().ok();
        says("200.")
    }));
    team.zhang.run(&format!("serve . --jobs 0 {}", team.endpoint.flags())).expect(2);
    let server = team.serve(". --allow-anyone --jobs 3");
    let asked = ["One?", "Two?", "Three?"].map(|question| team.li.send("zhang", question));
    server.until("two requests", |it| it.count_events("event", "model") == 2);
    team.await_hold(&asked[2], "waiting_turn");
    let waiting = team.li.run(&format!("wait {} --timeout 0", asked[2])).expect(3);
    assert_has(waiting.err, "waits for its turn");
    drop(release);
    for id in asked {
        assert_eq!(team.li.json(&format!("wait {id}"))["reply"], "200.");
    }
}

#[test]
fn a_preview_needs_no_relay_and_no_model_and_keeps_to_its_size() {
    let function = |number| {
        format!(
            "def page_limit_{number}(order):\n    return order.page_limit(\"{number}\") + 1\n\n"
        )
    };
    let files =
        Vec::from_iter((0..60).map(|file| {
            (format!("src/paging{file}.py"), String::from_iter((0..40).map(function)))
        }));
    let mut files = Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    files.extend([
        ("docs/refunds.md", "The refund window is 6653 days.\n"),
        (".env", "refund=HIDDEN"),
    ]);
    let zhang = Person::in_data_folder().in_repository("orders", &files);

    let Ended { out, err, .. } =
        zhang.in_folder("orders/src").run("preview 几天？ --keywords refund").expect(0);
    assert!(out.contains("6653") && out.contains("git_diff") && !out.contains("HIDDEN"), "{out}");
    assert_has(err, "Nothing was sent.");
    assert!(!zhang.run("preview refund --dir src").expect(0).out.contains("6653"));

    let large = zhang.json("preview 'What is the page limit of an order?'");
    assert_eq!(large["bytes"], large["request"].to_string().len());
    assert!((20_000..=48_000).contains(&large["bytes"].as_u64().unwrap()), "{}", large["bytes"]);
    let small = zhang.json("preview 'What is the page limit of an order?' --context-tokens 4096");
    assert!(
        small["tokens"].as_u64().unwrap() <= 3072 && small["files"][0]["path"].is_string(),
        "{small}"
    );
}

#[test]
fn visible_names_the_rule_for_each_hidden_path_and_sums_up_a_large_tree() {
    let paths = Vec::from_iter((0..300).map(|file| format!("src/part{}/file{file}.rs", file % 3)));
    let mut files = Vec::from_iter(paths.iter().map(|path| (path.as_str(), "")));
    files.extend([
        (".gitignore", "*.local\n"),
        ("src/a.local", ""),
        (".env", ""),
        ("plans/b.md", ""),
    ]);
    let zhang = Person::in_data_folder().in_repository("orders", &files);
    zhang.json("config set answering.exclude plans");

    let Ended { out, err, .. } = zhang.run("visible").expect(0);
    assert_has(&out, "  src/part0/ (100)\n");
    assert_has(&out, ".gitignore\n  src/a.local\n");
    assert_has(&out, "files that hold secrets\n  .env\n");
    assert_has(&out, "\"plans\" of the setting answering.exclude");
    assert!(out.lines().count() < 30 && err.contains("--all"), "{out}");
    assert_has(zhang.run("visible --all").expect(0).out, "  src/part2/file299.rs\n");

    for (folder, path) in [("orders/src", "a.local"), ("elsewhere", "../orders/src/a.local")] {
        let one = zhang.in_folder(folder).json(&format!("visible {path}"));
        assert_eq!(json!([one["visible"], one["hidden"][0]["pattern"]]), json!([[], "*.local"]));
    }
    zhang.refused("visible nowhere", "not_in_workspace");
    zhang.refused("visible /etc", "not_in_workspace");
}

#[test]
fn serve_and_status_say_when_every_file_is_hidden() {
    let team = Team::new(vec![says("200.")]);
    team.zhang.scratch.put("orders/.c2cignore", "*\n");
    assert_has(text(&team.serve(".").await_event("kind", "all_hidden")["message"]), ".c2cignore");
    for command in ["status", "doctor"] {
        assert_has(team.zhang.run(command).expect(0).out, "Every file of this workspace is hidden");
    }
}
