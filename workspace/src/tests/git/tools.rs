//! What the three tools show.

use serde_json::json;

use super::{Project, assert_says, blame, call, diff, log, numbered, summary};
use crate::{
    Reading, Workspace,
    tests::{ranges, snapshot},
};

fn quotes(reading: &Reading) -> Vec<(u32, &str, Option<&str>)> {
    reading.lines.iter().map(|line| (line.number, &*line.text, line.commit.as_deref())).collect()
}

#[test]
fn a_path_means_the_same_as_in_the_other_tools() {
    let project = Project::pushed();
    project.write("app/[id]/page.tsx", "export\n").commit_as("Add the page");
    let said = |tool, path| call(&project.open(), tool, json!({ "path": path })).text;
    for path in ["app/[id]/page.tsx", r"app/\[id\]/page.tsx", r"app\[id]\page.tsx"] {
        assert_says(&said("git_diff", path), &["+1: export"], &[]);
        assert_says(&said("git_log", path), &["Add the page"], &[]);
    }
    assert_eq!(said("git_log", "D:/app"), said("read_file", "D:/app"));
}

#[test]
fn the_default_diff_is_the_unpushed_and_uncommitted_work() {
    let project = Project::pushed();
    project.write("old.rs", numbered("kept", 9)).commit_as("Pushed").push();
    let base = project.hash("HEAD");
    let paging = numbered("paging", 20).replace("paging line 2\n", "limit = 50\n");
    project.write("src/paging.rs", &paging).rename("old.rs", "new.rs");
    project.commit_as("Halve the limit\n\nLarge pages timed out.");
    project.write("src/paging.rs", paging + "the end\n").write("notes.md", "todo\n");
    project.write("logo.png", [0; 100]).remove("README.md");
    let commit = project.git(&["log", "-1", "--abbrev=10", "--format=%h %as"]);
    let reading = call(&project.open(), "git_diff", json!({}));
    let expected = format!(
        "Unpushed and uncommitted work, since {}:
{commit} Li: Halve the limit
    Large pages timed out.
== new.rs (renamed from old.rs, +0 -0)
== src/paging.rs (+2 -1)
 1: paging line 1
- paging line 2
+2: limit = 50
 3: paging line 3
 4: paging line 4
 5: paging line 5
...
 18: paging line 18
 19: paging line 19
 20: paging line 20
+21: the end
== notes.md (new under this name, +1 -0)
+1: todo
== logo.png (new, binary or too large)
== README.md (deleted, +0 -1)
- Orders
",
        &base[..10]
    );
    assert_eq!(reading.text, expected);
    let shown = [("src/paging.rs", 1, 5), ("src/paging.rs", 18, 21), ("notes.md", 1, 1)];
    assert_eq!(ranges(&reading), shown);
    assert!(reading.lines.iter().all(|line| line.commit.is_none()));
    let narrow = call(&project.open(), "git_diff", json!({ "path": "./SRC/" })).text;
    assert_says(&narrow, &["limit = 50"], &["notes.md"]);
}

#[test]
fn a_line_of_an_older_version_is_recorded_with_its_commit() {
    let project = Project::pushed();
    let older = project.write("a.rs", "one\n").commit_as("One").hash("HEAD");
    project.write("a.rs", "two\n").commit_as("Two");
    let show = |revision| call(&project.open(), "git_diff", json!({ "revision": revision }));
    assert_eq!(quotes(&show("HEAD~1")), [(1, "one", Some(&*older))]);
    assert_eq!(quotes(&show("HEAD")), [(1, "two", None)]);
}

#[test]
fn blame_and_log_tell_why_also_across_a_rename_and_uncommitted_lines() {
    let project = Project::pushed();
    let paging = numbered("paging", 20).replace("paging line 2\n", "limit = 50\n");
    project.write("src/paging.rs", &paging).commit_as("Halve it\n\nLarge pages timed out.");
    project.rename("src/paging.rs", "src/页 [id].rs").commit_as("Rename").push();
    project.write("src/页 [id].rs", format!("// New\n{paging}"));
    let workspace = project.open();
    let arguments = json!({ "path": "src/页 [id].rs", "start_line": 1, "end_line": "4" });
    let reading = call(&workspace, "git_blame", arguments);
    let expected = [
        "Not committed yet:\n1: // New\n",
        "Li: Start\n2: paging line 1\n",
        "Li: Halve it\n    Large pages timed out.\n3: limit = 50\n",
        "again:\n4: paging line 3\n",
    ];
    assert_says(&reading.text, &expected, &["5: "]);
    assert_eq!(ranges(&reading), [("src/页 [id].rs", 1, 4)]);
    let expected = ["Rename", "Halve it [before the file was renamed]\n    Large pages", "Start"];
    assert_says(&log(&workspace, "src/页 [id].rs", ""), &expected, &["paging.rs"]);
    let late = call(&workspace, "git_blame", json!({ "path": "README.md", "start_line": 9 }));
    assert_says(&late.text, &["has 1 lines"], &[]);
}

#[test]
fn a_text_finds_messages_and_changed_lines() {
    let project = Project::pushed();
    project.write("a.rs", "let retry(x) = 3;\nother\n").commit_as("First");
    project.write("a.rs", "let retry(x) = 3;\nanother\n").commit_as("Second");
    project.write("a.rs", "let retry(x) = 5;\nanother\n").commit_as("Third");
    project.write("b.rs", "b\n").commit_as("Fourth\n\nSee RETRY(x).");
    let workspace = project.open();
    assert_says(&log(&workspace, "", "retry(x)"), &["First", "Third", "Fourth"], &["Second"]);
    assert_says(&log(&workspace, "a.rs", "retry(x)"), &["First", "Third"], &["Fourth"]);
    assert_says(&log(&workspace, "", "--all"), &["No commits were found"], &[]);
    assert_says(&log(&workspace, "", &"a".repeat(999)), &["too long"], &[]);
}

#[test]
fn old_contents_are_decoded_as_files_are() {
    let project = Project::pushed();
    let gbk = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    project.write("a.txt", gbk("// 每页的订单数量不能超过一百\r\n")).write("b.txt", "one\rtwo\r");
    project.commit_as("Limit").push().write("a.txt", gbk("// 每页的订单数量不能超过五十\n"));
    assert_says(&diff(&project.open(), ""), &["- // 每页的订单数量不能超过一百\n"], &[]);
    assert_says(&blame(&project.open(), "b.txt"), &["Use git_log"], &[]);
}

#[test]
fn every_result_is_bounded_and_says_so() {
    let project = Project::pushed();
    for number in 0..27 {
        project.write("a.lock", numbered("locked", 5000 + number)).commit_as(&"long ".repeat(900));
    }
    project.write("z.rs", "small\n");
    let workspace = project.open();
    for tool in ["git_diff", "git_log", "git_blame"] {
        for (tokens, bytes) in [(usize::MAX, 24 * 1024), (500, 3000), (0, 200)] {
            let text = workspace.call(tool, &json!({ "path": "a.lock" }), tokens).text;
            assert!(text.len() <= bytes && text.contains("[Cut"), "{tool} {tokens}: {text}");
        }
    }
    assert_says(&diff(&workspace, ""), &["+1: locked line 1", "+1: small"], &[]);
}

#[test]
fn several_folders_keep_their_labels() {
    let (orders, web) = (Project::pushed(), Project::pushed());
    orders.write("src/a.rs", "in orders\n");
    web.switch("blue").write("b.rs", "in web\n").commit_as("Paint");
    let workspace = Workspace::open(&[orders.root.join("src"), web.root.clone()], &[]).unwrap();
    assert_says(&diff(&workspace, ""), &["== src/a.rs", "== orders/b.rs"], &[]);
    assert_says(&diff(&workspace, "blue"), &["== orders/b.rs"], &["a.rs"]);
    assert_says(&blame(&workspace, "orders/b.rs"), &["Paint [unpushed]\n1: in web"], &[]);
    assert_says(&log(&workspace, "src", ""), &["Files: src/paging.rs"], &["Paint"]);
    assert_says(&summary(&workspace), &["Git in src: on branch main", "(orders/b.rs)"], &[]);
}

#[test]
fn a_repository_without_commits_has_only_uncommitted_work() {
    let project = Project::repository();
    let workspace = project.write("a.rs", "one\n").open();
    assert_says(&diff(&workspace, ""), &["+1: one"], &[]);
    assert_says(&log(&workspace, "", ""), &["No commits"], &[]);
    assert_says(&blame(&workspace, "a.rs"), &["Not committed yet:\n1: one"], &[]);
    assert_says(&summary(&workspace), &["a.rs (new)", "No remote"], &[]);
}

#[test]
fn the_users_settings_change_no_result_and_nothing_is_written() {
    let project = Project::pushed();
    project.write("src/paging.rs", numbered("paging", 21)).commit_as("Grow 页");
    project.write("README.md", "Other\n");
    let all = || {
        let it = project.open();
        [diff(&it, ""), log(&it, "src/paging.rs", ""), blame(&it, "src/paging.rs"), summary(&it)]
    };
    let plain = all();
    for (name, value) in [
        ("color.ui", "always"),
        ("core.abbrev", "4"),
        ("log.follow", "true"),
        ("log.showRoot", "false"),
        ("log.decorate", "full"),
        ("log.date", "relative"),
        ("diff.renames", "copies"),
        ("i18n.logOutputEncoding", "GBK"),
        ("blame.ignoreRevsFile", "missing"),
        ("status.showUntrackedFiles", "no"),
        ("status.showStash", "true"),
    ] {
        project.git(&["config", name, value]);
    }
    let before = snapshot(&project.root);
    assert_eq!(all(), plain);
    assert!(snapshot(&project.root) == before);
}

#[test]
fn the_tools_are_small_and_can_be_turned_off() {
    let tools = crate::git::tools().into_iter().map(|(name, description, parameters)| {
        json!({ "type": "function", "function": { "name": name, "description": description, "parameters": parameters } })
    });
    let bytes = json!(Vec::from_iter(tools)).to_string().len();
    assert!(bytes <= 1300, "{bytes}");

    let (project, plain) = (Project::pushed(), Project::new());
    assert!(project.open().has_git_tools());
    for workspace in [project.open().showing_git(false), plain.open()] {
        assert!(!workspace.has_git_tools());
        assert_says(&log(&workspace, "", ""), &["no such tool"], &["git_"]);
    }
    assert!(project.open().showing_git(false).source(&[]).commit.is_some());
}

#[test]
fn untracked_data_does_not_crowd_the_changed_code_out() {
    let project = Project::pushed();
    for number in 0..120 {
        project.write(&format!("data/{number}.csv"), numbered("row", 100));
    }
    project.write("src/paging.rs", numbered("paging", 21)).write("src/new.rs", "fresh\n");
    let workspace = project.open();
    assert_says(&diff(&workspace, ""), &["+21: paging line 21", "+1: fresh", "[Cut."], &[]);
    assert_says(&summary(&workspace), &["src/paging.rs (changed)", "src/new.rs (new)"], &[]);
}

#[test]
fn blame_follows_a_rename_whose_old_name_is_in_use_again() {
    let project = Project::pushed();
    project.write("src/paging.rs", numbered("paging", 21)).commit_as("Allow one more");
    project.rename("src/paging.rs", "src/base.rs").commit_as("Move");
    project.write("src/paging.rs", "use base;\n").commit_as("Wrap").push();
    let workspace = project.open();
    assert_says(&blame(&workspace, "src/base.rs"), &["Allow one more\n21: "], &["cannot be"]);
    assert_says(&log(&workspace, "src/base.rs", ""), &["Allow one more"], &["Wrap"]);
}

#[test]
fn a_file_that_has_grown_too_large_is_not_compared_by_its_start() {
    let project = Project::pushed();
    let line = "x".repeat(1023) + "\n";
    project.write("README.md", line.repeat(9 * 1024) + "Orders\n");
    let text = diff(&project.open(), "");
    assert_says(&text, &["README.md (changed, binary or too large)"], &["- Orders"]);
}

#[test]
fn a_file_that_was_renamed_back_lists_each_commit_once() {
    let project = Project::pushed();
    project.rename("src/paging.rs", "src/base.rs").commit_as("Move");
    project.rename("src/base.rs", "src/paging.rs").commit_as("Undo").push();
    let text = log(&project.open(), "src/paging.rs", "");
    assert_eq!(["Start", "Move", "Undo"].map(|it| text.matches(it).count()), [1; 3], "{text}");
    assert_says(&text, &[], &["[Cut"]);
}

#[test]
fn a_file_of_an_inner_repository_does_not_pass_for_uncommitted() {
    let project = Project::pushed();
    project.write("lib/a.rs", "one\n").git(&["-C", "lib", "init", "--quiet"]);
    let workspace = project.open();
    for text in [blame(&workspace, "lib/a.rs"), log(&workspace, "lib", "")] {
        assert_says(&text, &["a repository of its own"], &[]);
    }
}

#[test]
fn without_a_remote_a_diff_says_what_it_leaves_out() {
    let project = Project::repository();
    project.write("a.rs", "one\n").commit_as("Start").switch("feature");
    project.write("a.rs", "two\n").write("b.rs", "new\n").commit_as("Go on");
    assert_says(&diff(&project.open(), ""), &["With no remote", "main..."], &[]);
    assert_says(&diff(&project.open(), "main..."), &["+1: two", "+1: new"], &["left out"]);
    project.switch("main");
    assert_says(&diff(&project.open(), "feature"), &["+1: two", "left out"], &["b.rs"]);
}
