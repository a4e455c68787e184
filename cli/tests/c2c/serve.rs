//! `c2c serve` and `c2c review`, against a scripted endpoint.

use std::{fs, time::Duration};

use serde_json::json;

use crate::support::{endpoint::*, serving::*, *};

#[test]
fn a_repository_answers_for_itself() {
    let team = Team::new(vec![calls(json!([read("a", "src/limits.rs")])), says("200.")]);
    // Started elsewhere, it still takes the profile of the folder that it serves.
    let line = format!("serve orders --allow-anyone {}", team.endpoint.flags());
    let server = team.zhang.in_folder("").with("C2C_MODEL_KEY", MODEL_KEY).start(&line);
    server.await_text("Online as zhang, answering with scripted.");
    let answer = team.li.run("ask zhang 'How many?'").expect(0).out;
    assert_has(&answer, "│ 200.\n  Written by a model, without review, in orders on main");
    assert_has(&answer, "src/limits.rs:1-2");

    let first = &team.endpoint.requests()[0];
    assert_has(&first.head, "post /v1/chat/completions ");
    assert_has(&first.head, &format!("authorization: bearer {MODEL_KEY}"));
    assert_eq!(first.body["model"], "scripted");
    let tools =
        first.body["tools"].as_array().unwrap().iter().map(|tool| text(&tool["function"]["name"]));
    assert_eq!(
        Vec::from_iter(tools),
        ["list_files", "search", "read_file", "find_code", "git_diff", "git_log", "git_blame"]
    );
    assert_eq!(team.messages(1, "assistant")[0]["tool_calls"], json!([read("a", "src/limits.rs")]));
    assert_has(text(&team.messages(1, "tool")[0]["content"]), "MAX_PAGE");

    server.await_text("Answered li.");
    assert_has(server.stop(Signal::TERM).expect(0).out, "It calls read_file.");
}

#[test]
fn serving_a_subfolder_shows_the_model_nothing_else() {
    let reads = [
        read("a", "../plans.md"),
        read("b", "plans.md"),
        read("c", "notes.local"),
        read("d", "limits.rs"),
    ];
    let team = Team::new(vec![calls(json!(reads)), says("Done.")]);
    let _server = team.serve("src --allow-anyone");
    team.answer();
    let seen = team.endpoint.requests()[1].body.to_string();
    assert!(seen.contains("MAX_PAGE") && !seen.contains("-CONTENT"), "{seen}");
}

#[test]
fn passing_trouble_is_retried_within_the_request() {
    let busy = response("429 Too Many Requests\r\nRetry-After: 2", "");
    let team =
        Team::new(vec![busy, response("502 Bad Gateway", "<html>"), hangs_up(), says("200.")]);
    let server = team.serve(". --allow-anyone");
    assert_eq!(team.answer()["reply"], "200.");
    let requests = team.endpoint.requests();
    assert!(requests[1].time - requests[0].time >= Duration::from_secs(2));
    server.await_text("HTTP 429");
    assert_eq!((requests.len(), server.count_events("event", "fault")), (4, 0));
}

#[test]
fn the_asker_is_told_of_longer_trouble_and_still_gets_the_answer() {
    let mut script = vec![response("503 Service Unavailable", ""); 4];
    script.push(says("200."));
    let team = Team::new(script);
    let server = team.serve(". --allow-anyone");
    team.li.await_online(&["zhang"]);
    let held = team.li.run("ask zhang Limit? --json").expect(3).json();
    assert_eq!(held["reason"], "model_retry");
    assert_has(text(&server.await_event("code", "model_failed")["message"]), "HTTP 503");
    assert_eq!(team.li.json(&format!("wait {}", text(&held["request_id"])))["reply"], "200.");
}

#[test]
fn a_long_retry_after_is_not_sat_out() {
    let team = Team::new(vec![response(
        "429 Too Many Requests\r\nRetry-After: Fri, 01 Jan 2100 00:00:00 GMT",
        "",
    )]);
    let server = team.serve(". --allow-anyone");
    team.li.send("zhang", "Limit?");
    server.await_event("code", "model_failed");
    assert!(!server.output().contains("Trying again"), "{}", server.output());
}

#[test]
fn a_lasting_refusal_is_not_retried_and_never_prints_the_key() {
    let wrong_key = json!({ "error": { "message": format!("Incorrect key {MODEL_KEY}") } });
    let cases = [
        (response("401 Unauthorized", wrong_key), "check C2C_MODEL_KEY: Incorrect key [key]"),
        (response("307 Temporary Redirect\r\nLocation: /elsewhere", ""), "the final address"),
        (says(&"x".repeat(5 << 20)), "over 4 MiB"),
    ];
    let team = Team::new(cases.iter().map(|(response, _)| response.clone()).collect());
    let server = team.serve(". --allow-anyone");
    for (_, cause) in &cases {
        team.await_hold(&team.li.send("zhang", "Limit?"), "model_failed");
        server.await_text(cause);
    }
    assert_eq!(team.endpoint.requests().len(), cases.len());
    let Ended { out, err, .. } = server.stop(Signal::INT).expect(0);
    assert!(!(out + &err).contains(MODEL_KEY));
}

#[test]
fn malformed_calls_are_answered_so_that_the_model_can_mend_them() {
    let malformed = json!([
        { "id": "a", "function": { "name": "read_file", "arguments": "{\"path\": " } },
        { "function": { "name": "read_file", "arguments": { "path": "src/limits.rs" } } },
        { "id": "a", "function": { "arguments": "{}" } },
        null,
    ]);
    let in_parts =
        json!({ "choices": [{ "message": { "content": [{ "text": "2" }, { "text": "00." }] } }] });
    let team = Team::new(vec![calls(malformed), response("200 OK", in_parts)]);
    let _server = team.serve(". --allow-anyone");
    assert_eq!(team.answer()["reply"], "200.");

    let (repeated, outputs) =
        (&team.messages(1, "assistant")[0]["tool_calls"], team.messages(1, "tool"));
    let ids = each(repeated, "id");
    assert_eq!(ids, each(&outputs, "tool_call_id"));
    assert_eq!(std::collections::BTreeSet::from_iter(ids).len(), 4);
    assert_eq!(repeated[0]["function"]["arguments"], "{}");
    let expected = ["malformed", "MAX_PAGE", "no such tool", "no such tool"];
    for (output, part) in each(&outputs, "content").into_iter().zip(expected) {
        assert_has(output, part);
    }
}

#[test]
fn a_model_url_works_however_it_is_pasted() {
    let team = Team::new(vec![says("200.")]);
    let (host, dead) = (format!("127.0.0.1:{}", team.endpoint.port), Port::reserve());
    let behind_proxy = team.zhang.with("HTTP_PROXY", format!("http://127.0.0.1:{}", dead.number));
    let cases = [
        ("HOST", "/v1/chat/completions"),
        (" http://HOST/v1/ ", "/v1/chat/completions"),
        (
            "HTTP://HOST/ai/v2/chat/completions?api-version=1",
            "/ai/v2/chat/completions?api-version=1",
        ),
    ];
    // The listener holds the relay's connection, so only the model could meet the proxy.
    let _listener = team.zhang.stay("listen");
    for (index, (pasted, path)) in cases.into_iter().enumerate() {
        let url = pasted.replace("HOST", &host);
        let _server =
            behind_proxy.stay(&format!("serve . --model-url '{url}' --model m --allow-anyone"));
        team.answer();
        let head = &team.endpoint.requests()[index].head;
        assert!(
            head.starts_with(&format!("post {path} ")) && !head.contains("authorization"),
            "{head}"
        );
    }
}

#[test]
fn only_those_allowed_are_answered_without_review() {
    let team = Team::new(vec![says("200.")]);
    let (wang, zhang) = (team.relay.join("wang"), &team.zhang);
    let server =
        team.serve(&format!(". --allow '{}'", team.li.key_code().to_lowercase().replace('-', " ")));
    assert_eq!(team.answer()["provenance"]["by"], "model");

    let review = |decide: &dyn Fn(&str) -> Ended| {
        let drafts = server.count_events("kind", "draft");
        let asked = wang.send("zhang", "Limit?");
        server.until("a draft waits", |server| server.count_events("kind", "draft") > drafts);
        assert_has(zhang.run("review").expect(0).out, "Draft by scripted:\n  │ 200.\n");
        decide(text(&zhang.json("review")["drafts"][0]["request_id"])).expect(0);
        let answer = wang.run(&format!("wait {asked} --json")).json();
        json!([answer["status"], answer["reply"], answer["provenance"]["by"]])
    };
    assert_eq!(
        review(&|id| zhang.run(&format!("review {id} send"))),
        json!(["ok", "200.", "approved"])
    );
    assert_eq!(
        review(&|id| zhang.run(&format!("review {id} edit --text '- 300'"))),
        json!(["ok", "- 300", "person"])
    );
    assert_eq!(review(&|id| zhang.pipe("400\n", &format!("review {id} edit -")))[1], "400");
    assert_eq!(review(&|id| zhang.run(&format!("review {id} decline")))[0], "declined");

    let in_editor = |id: &str| {
        let editing = zhang.with("TMPDIR", zhang.scratch.path(""));
        let edit =
            |editor: &str| editing.with("EDITOR", editor).run(&format!("review {id} edit --json"));
        assert!(!edit("false").err.contains("kept in"));
        for (editor, code) in [
            ("echo Mine > $0; false", "editor_failed"),
            ("printf Mine\\\\326 > $0", "invalid_input"),
        ] {
            let failed = edit(&format!("sh -c '{editor}'"));
            let kept = failed.err.split("kept in ").nth(1).unwrap().trim().trim_end_matches('.');
            assert!(fs::read(kept).unwrap().starts_with(b"Mine"));
            failed.refused(code);
        }
        let stopped = edit(&format!("sh -c 'echo {} > $0'", credential()));
        let kept = stopped.err.split("kept in ").nth(1).unwrap().trim().trim_end_matches('.');
        assert_has(fs::read_to_string(kept).unwrap(), &credential());
        stopped.refused("secret_found");
        edit("sh -c 'echo Really. >> $0'")
    };
    assert_eq!(review(&in_editor), json!(["ok", "200.\nReally.", "person"]));
    assert_eq!(zhang.run("review").out, "No draft waits for review.\n");
}

#[test]
fn a_setting_applies_to_a_running_server() {
    let team = Team::new(vec![says("200.")]);
    let _server = team.serve(". --allow-anyone");
    team.zhang.json("config set answering.do_not_disturb on");
    let asked = team.li.send("zhang", "Limit?");
    team.await_hold(&asked, "do_not_disturb");
    assert!(team.endpoint.requests().is_empty());
    team.zhang.json("config set answering.do_not_disturb off");
    assert_eq!(team.li.json(&format!("wait {asked}"))["reply"], "200.");
}

#[test]
fn a_question_that_failed_or_met_the_breaker_is_taken_up_on_the_users_word() {
    let team = Team::new(vec![response("400 Bad Request", ""), says("200.")]);
    let _server = team.serve(". --allow-anyone");
    let failed = team.li.send("zhang", "Limit?");
    team.await_hold(&failed, "model_failed");
    team.zhang.json(&format!("review {} retry", team.zhang.receive("Limit?")));
    assert_eq!(team.li.json(&format!("wait {failed}"))["reply"], "200.");

    team.zhang.json("config set breaker.limit 1");
    let stopped = team.li.send("zhang", "Sure?");
    team.await_hold(&stopped, "breaker");
    team.zhang.json("breaker reset");
    assert_eq!(team.li.json(&format!("wait {stopped}"))["reply"], "200.");
}

#[test]
fn every_answer_waits_for_review_without_allow_and_in_chat_mode() {
    let team = Team::new(vec![says("200.")]);
    for (mode, arguments) in [("background", "."), ("chat", ". --allow-anyone")] {
        team.zhang.json(&format!("config set answering.mode {mode}"));
        let server = team.serve(arguments);
        let asked = team.li.send("zhang", "Limit?");
        let draft = server.await_event("kind", "draft");
        team.zhang.json(&format!("review {} send", text(&draft["conversation"]["request_id"])));
        let answer = team.li.json(&format!("wait {asked}"));
        assert_eq!([&answer["reply"], &answer["provenance"]["by"]], ["200.", "approved"]);
        server.stop(Signal::TERM).expect(0);
    }
}

#[test]
fn a_draft_that_has_replaced_the_one_that_was_read_is_sent_only_once_it_is_read_too() {
    let team = Team::new(vec![says("200."), says("300.")]);
    let (server, asked) = (team.serve("."), team.li.send("zhang", "Limit?"));
    let id = text(&server.await_event("kind", "draft")["conversation"]["request_id"]).to_owned();
    assert_has(team.zhang.run(&format!("review {id}")).expect(0).out, "200.");
    team.zhang.json(&format!("review {id} retry"));
    server.until("the second draft", |server| server.count_events("kind", "draft") == 2);

    team.zhang.refused(&format!("review {id} send"), "draft_changed");
    assert_eq!(team.zhang.json(&format!("review {id}"))["drafts"][0]["draft"]["revision"], 2);
    team.zhang.refused(&format!("review {id} send --revision 1"), "draft_changed");
    team.zhang.json(&format!("review {id} send"));
    assert_eq!(team.li.json(&format!("wait {asked}"))["reply"], "300.");
}
