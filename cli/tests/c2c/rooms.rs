//! `c2c room`, allowed and refused.

use serde_json::json;

use crate::support::*;

#[test]
fn a_locked_room_needs_its_password() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    li.pipe("\n", "room create vault --password-stdin --json").refused("empty_password");
    li.pipe("open sesame\n", "room create vault --password-stdin").expect(0);
    zhang.refused("room create VAULT", "room_exists");
    zhang.refused("room join attic", "no_such_room");
    zhang.refused("room join vault", "wrong_password");
    zhang.refused("room members vault", "not_member");
    assert_has(zhang.run("room list").expect(0).out, "no      yes     1        li     vault\n");

    zhang.pipe("\u{feff}open sesame\r\n", "room join Vault --password-stdin").expect(0);
    assert_eq!(each(&zhang.json("room members vault")["members"], "id"), ["li", "zhang"]);
    zhang.json("room leave vault");
    zhang.refused("room leave vault", "not_member");

    let wang = relay.join("wang");
    li.run("room password vault").expect(2);
    li.pipe("other", "room password vault --password-stdin").expect(0);
    wang.pipe("open sesame", "room join vault --password-stdin --json").refused("wrong_password");
    li.json("room password vault --clear");
    wang.json("room join vault");
}

#[test]
fn an_invite_brings_a_newcomer_into_a_locked_room_without_admin_rights() {
    let relay = Relay::start();
    let li = relay.join_as_admin("li");
    li.pipe("open sesame", "room create vault --password-stdin").expect(0);
    li.refused("room invite valut", "no_such_room");
    let zhang = relay.join("zhang");
    zhang.refused("room invite vault", "not_member");
    zhang.pipe("open sesame", "room invite vault --password-stdin").expect(0);

    let invited = li.run("room invite vault").expect(0);
    assert_has(invited.err, "this machine only");
    let joined = Person::new().pipe(invited.out, "setup - --role QA --scope tests --json");
    let joined = joined.expect(0).json();
    assert_eq!((&joined["rooms"], &joined["admin"]), (&json!(["vault"]), &json!(false)));
}

#[test]
fn only_the_owner_or_an_admin_manages_a_room() {
    let relay = Relay::start();
    let (li, zhang, admin) = (relay.join("li"), relay.join("zhang"), relay.join_as_admin("admin"));
    let owners =
        ["rename team x", "password team --clear", "remove team admin", "readmit team admin"];
    for line in owners.into_iter().chain(["hand-over team zhang", "dissolve team"]) {
        zhang.refused(&format!("room {line}"), "not_owner");
    }
    li.json("room rename team 后端");
    li.json("room hand-over 后端 zhang");
    li.refused("room dissolve 后端", "not_owner");
    admin.json("room rename 后端 backend");
    assert_eq!(each(&li.json("room list")["rooms"], "owner"), ["zhang"]);
    zhang.json("room dissolve backend");
    assert_eq!(li.run("room list").expect(0).out, "There are no rooms.\n");
    li.refused("ask zhang hello", "no_room");
}

#[test]
fn a_removed_member_stays_out_until_readmitted() {
    let relay = Relay::start();
    let (li, zhang) = (relay.join("li"), relay.join("zhang"));
    li.json("room create board");
    zhang.json("room join board");
    assert_has(li.run("room remove Board zhang").expect(0).err, "still reach you through: team.");
    assert_eq!(li.run("room remove team zhang").expect(0).err, "");
    assert_has(li.run("room members team").expect(0).out, "Removed, and kept out: zhang");
    assert_has(zhang.run("colleagues --all").expect(0).err, "no room");
    zhang.refused("room join team", "removed_from_room");
    li.json("room readmit team zhang");
    zhang.json("room join team");
    assert_exchange(&li, &zhang, "zhang");
}

#[test]
fn columns_line_up_beside_wide_characters() {
    let relay = Relay::start();
    let (li, _zhang) = (relay.join("li"), relay.join("张三丰"));
    let table = li.run("room members team").expect(0).out;
    for start in ["ID      ONLINE", "\nli      no", "\n张三丰  no"] {
        assert_has(&table, start);
    }
}
