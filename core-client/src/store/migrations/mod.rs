//! The steps from each format to the next. A released step is never edited; a change is a new
//! step. So is a new field in a row's JSON, which an older release would drop when it writes the row.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use rusqlite::{Connection, params};
use rusqlite_migration::{HookResult, M};

pub(super) fn person() -> Vec<M<'static>> {
    let steps = [
        include_str!("person.sql"),
        include_str!("person-2.sql"),
        include_str!("person-3.sql"),
        include_str!("person-4.sql"),
    ];
    steps.map(M::up).into()
}

pub(super) fn profile(folder: &Path) -> Vec<M<'static>> {
    let unsent = unsent_folder(folder);
    vec![
        M::up(include_str!("profile.sql")),
        M::up(include_str!("profile-2.sql")),
        M::up_with_hook(include_str!("profile-3.sql"), move |db| move_to_messages(db, &unsent)),
        M::up(include_str!("profile-4.sql")),
        M::up(include_str!("profile-5.sql")),
        M::up(include_str!("profile-6.sql")),
    ]
}

/// Removes the files that the third step has taken in, and leaves any that it could not read. It runs
/// at every start, since the process that migrated may have ended right after its commit.
pub(super) fn remove_migrated_files(folder: &Path) {
    let unsent = unsent_folder(folder);
    for file in files_in(&unsent).filter(|file| File::open(file).is_ok()) {
        fs::remove_file(file).ok();
    }
    fs::remove_dir(unsent).ok();
}

/// Format 1 kept each send that waited for review as a file here.
fn unsent_folder(profile: &Path) -> PathBuf {
    profile.join("unsent")
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn move_to_messages(db: &Connection, unsent: &Path) -> HookResult {
    db.execute("CREATE TEMP TABLE unsent (name TEXT, data TEXT)", [])?;
    for file in files_in(unsent).filter(|file| file.extension().is_some_and(|it| it == "json")) {
        let values = params![
            file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            fs::read(&file).ok()
        ];
        db.execute("INSERT INTO unsent VALUES (?, CAST(? AS TEXT))", values)?;
    }
    Ok(db.execute_batch(include_str!("profile-3-move.sql"))?)
}

#[cfg(test)]
mod tests {
    use rusqlite_migration::Migrations;
    use serde_json::{Value, json};

    use super::*;
    use crate::{
        clock::Clock,
        model::{NoticeKind, TokenPlace},
        store::{PERSON_FILE, PROFILE_FILE, PersonStore, Store},
        text::Voice,
    };

    fn write_format_1(path: &Path, steps: Vec<M>, rows: &[(&str, Value)]) {
        let mut db = Connection::open(path).unwrap();
        Migrations::new(steps).to_version(&mut db, 1).unwrap();
        for (table, data) in rows {
            db.execute(&format!("INSERT INTO {table} (data) VALUES (?)"), [data.to_string()])
                .unwrap();
        }
    }

    #[test]
    fn the_sums_of_open_questions_follow_every_change() {
        let scratch = tempfile::tempdir().unwrap();
        let (mut db, steps) = (Connection::open_in_memory().unwrap(), profile(scratch.path()));
        let migrations = Migrations::new(steps);
        crate::store::search::add_functions(&db).unwrap();
        migrations.to_version(&mut db, 5).unwrap();
        db.pragma_update(None, "foreign_keys", false).unwrap();
        let insert = |from: u32| {
            format!(
                "WITH RECURSIVE numbers (n) AS (SELECT {from} UNION ALL SELECT n + 1 FROM numbers LIMIT 90)
                 INSERT INTO deliveries (message, place, relay, peer_id, peer_key, peer_name, queued_at,
                     transport, progress, progress_reason, bytes, sending, awaits, unread)
                 SELECT n, 0, 'r', n % 2, n % 3, '', 0, '', n % 4, iif(n % 5, NULL, 'manual'), 0, 0,
                     iif(n % 7, 'us', NULL), iif(n % 11, 'question', NULL) FROM numbers"
            )
        };
        db.execute_batch(&insert(1)).unwrap();
        migrations.to_latest(&mut db).unwrap();
        for change in [
            "",
            &insert(100),
            "UPDATE deliveries SET progress = 'held', progress_reason = 'budget' WHERE message % 6 = 0",
            "UPDATE deliveries SET unread = NULL, peer_id = 'new' WHERE message % 4 = 1",
            "UPDATE deliveries SET awaits = iif(awaits IS NULL, 'us', NULL) WHERE message % 3 = 2",
            "DELETE FROM deliveries WHERE message % 5 < 2",
        ] {
            db.execute_batch(change).unwrap();
            let listed = |rows: &str| -> String {
                let sql = format!("WITH t (a, b, c, d, e, f, g) AS ({rows})
                    SELECT group_concat(json_array(a, b, c, d, e, f, g) ORDER BY a, b, c, d, e, f) FROM t");
                db.query_row(&sql, [], |row| row.get(0)).unwrap()
            };
            let counted = "SELECT peer_key, relay, peer_id, progress, coalesce(progress_reason, ''),
                unread IS NULL, count(*) FROM deliveries WHERE awaits = 'us' GROUP BY 1, 2, 3, 4, 5, 6";
            assert_eq!(listed("SELECT * FROM open_totals"), listed(counted), "{change}");
        }
    }

    #[test]
    fn the_single_values_and_the_sentences_of_format_1_are_kept() {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, voice) = (scratch.path(), Voice::default());
        let failure = json!({ "code": "room_full", "message": "It is full." });
        let operations =
            json!([talk2copilot_protocol::Operation::LeaveRoom { room: "team".parse().unwrap() }]);
        let state = json!({
            "errands": operations, "errands_for": "ws://relay:1", "errand_failure": failure,
            "status_counter": 9, "status_told": 7,
        });
        let notice =
            json!({ "kind": "breaker", "message": "Paused.", "request_id": null, "time": 7 });
        write_format_1(
            &folder.join(PROFILE_FILE),
            profile(folder),
            &[("state", state), ("notices", notice)],
        );
        let told = ["this editor's secret storage", "/a/tokens.json, which only you can read"];
        write_format_1(
            &folder.join(PERSON_FILE),
            person(),
            &[("state", json!({ "told_token_places": told }))],
        );

        let person = PersonStore::open(folder, false).unwrap().unwrap();
        let store =
            Store::open(person, folder, Clock::default(), |damage| panic!("{damage}")).unwrap();
        let mut state = store.read(|records| records.state()).unwrap();
        assert_eq!(json!(voice.failure(state.operation_failure.as_ref().unwrap())), failure);
        state.aim_operations_at(Some(&"ws://relay:1".parse().unwrap()));
        assert_eq!(json!(state.pending_operations), operations);
        assert_eq!(store.read(|records| records.questions().status_told()), Ok(7));
        let news = store.read(|records| records.notices().after(0)).unwrap().remove(0).1.news;
        assert_eq!((news.kind(), voice.say(&news)), (NoticeKind::Breaker, "Paused.".into()));
        let places = [TokenPlace::Editor, TokenPlace::File { path: "/a/tokens.json".into() }];
        assert_eq!(store.person(|me| me.shared()).unwrap().told_token_places, places);
    }
}
