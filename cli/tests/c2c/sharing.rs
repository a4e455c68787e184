//! `c2c share`, `answers`, `renew`, `ask-again` and `unshare`.

use crate::support::{endpoint::*, serving::*, *};

#[test]
fn an_answer_is_shared_found_outdated_renewed_and_taken_back() {
    let team = Team::new(vec![
        says("A page holds **200** orders (`src/limits.rs:2`)."),
        says("A page holds 500 orders (`src/limits.rs:2`)."),
    ]);
    let (li, zhang, maria) = (&team.li, &team.zhang, team.relay.join("maria"));
    let server = team.serve(".");
    let (asked, id) = (li.send("zhang", "MAX_PAGE?"), zhang.receive("MAX_PAGE?"));
    server.until("the draft", |it| it.count_events("kind", "draft") == 1);
    zhang.refused(&format!("share {id} --room board"), "not_in_room");
    let shared = zhang.run(&format!("share {id} --title 'Orders \x1b[31mon a page'")).expect(0);
    assert_has(&shared.out, "It is shared with: team.");
    assert_has(&shared.out, "const MAX_PAGE: u32 = 200;");
    assert_eq!(li.json(&format!("wait {asked}"))["freshness"], "current");
    drop(server);

    let found = maria.run("answers how many orders").expect(0).out;
    assert_has(&found, "  │ A page holds **200** orders");
    assert!(!found.contains('\x1b'), "{found:?}");
    assert_has(maria.run("answers refunds").expect(0).out, "No kept answer fits.");

    // A command that ends soon checks the lines too.
    zhang.scratch.put("orders/src/limits.rs", "// Paging\nconst MAX_PAGE: u32 = 500;\n");
    assert_has(zhang.run("answers --mine").expect(0).err, &format!("c2c renew {id}"));
    let copy = maria.json("answers orders")["answers"][0].take();
    assert_eq!(copy["freshness"], "changed");

    let server = team.serve(".");
    let renewal = zhang.json(&format!("renew {id}"))["request_id"].take();
    server.until("the new draft", |it| it.count_events("kind", "draft") == 1);
    let renewed = zhang.run(&format!("review {} send", text(&renewal))).expect(0).out;
    assert!(renewed.contains("team") && !renewed.contains("sent to"), "{renewed}");
    until("maria has the new one", || {
        let found = maria.json("answers orders")["answers"][0].take();
        text(&found["reply"]).contains("500") && found["freshness"] == "current"
    });
    drop(server);

    maria.run(&format!("ask-again {} --wait 0", text(&copy["request_id"]))).expect(0);
    zhang.receive(text(&copy["title"]));
    zhang.json(&format!("unshare {id}"));
    zhang.refused(&format!("unshare {id}"), "not_shared");
    assert_eq!(each(&maria.json("answers")["answers"], "title"), [""; 0]);
}
