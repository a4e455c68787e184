//! Checks whether the lines that our answers cite have changed. One process of a profile does that.

use std::{fs::File, sync::Arc, time::Duration};

use talk2copilot_workspace::{LineAnchor, Verdict, Watch, Workspace};

use crate::{
    account::{Account, blocking, workspace},
    model::Result,
    store::{Topics, private_files, unless_damaged},
};

/// How often the sizes and times of the cited files are compared.
const LOOK_EVERY: Duration = Duration::from_secs(4);
/// How often everything is checked all the same, which renews the time of the check.
const CHECK_EVERY: Duration = Duration::from_secs(3600);
/// A folder that cannot be opened may come back without any change of ours.
const REOPEN_AFTER: Duration = Duration::from_secs(60);

/// For a client that stays online. It never ends by itself.
pub(crate) async fn keep_checked(account: Arc<Account>) -> Result<()> {
    let (clock, changes) =
        (&account.clock, account.store.changes.subscribe(Topics::ANSWERS | Topics::ACCOUNT));
    let shares = account.store.changes.subscribe(Topics::SHARES);
    let (mut turn, mut watch) = (None, Watch::default());
    loop {
        changes.take();
        if !has_work(&account)? {
            turn = None;
            changes.next().await;
            continue;
        }
        turn = turn.map_or_else(|| take_turn(&account), |held| Ok(Some(held)))?;
        if turn.is_none() {
            clock.sleep(LOOK_EVERY).await;
            continue;
        }
        let Some(checked) = check(&account, std::mem::take(&mut watch)).await? else {
            turn = None;
            clock.within(REOPEN_AFTER, changes.next()).await;
            continue;
        };
        let (mut has_news, due) = (false, clock.instant() + CHECK_EVERY);
        watch = checked;
        while !has_news && clock.instant() < due {
            // Replies are checked in batches, but a room should not wait for a new share's verdict.
            clock.within(LOOK_EVERY, shares.next()).await;
            (has_news, watch) = blocking(move || (watch.has_news(), watch)).await?;
            has_news |= changes.take() != Topics::NONE;
        }
    }
}

/// For a command that ends soon. It leaves the work to a process that is at it already.
pub(crate) async fn check_once(account: &Account) -> Result<()> {
    if has_work(account)?
        && let Some(_turn) = take_turn(account)?
    {
        check(account, Watch::default()).await?;
    }
    Ok(())
}

/// Checking runs git, which an untrusted folder could abuse.
fn has_work(account: &Account) -> Result<bool> {
    Ok(account.store.read(|records| records.answers().has_watched())?
        && account.is_trusted()?
        && account.folders().to_read().is_ok())
}

fn take_turn(account: &Account) -> Result<Option<File>> {
    private_files::try_lock(&account.places.profile.join("checker.lock"))
}

/// None if the workspace cannot be opened. The status and the next answer report that.
async fn check(account: &Account, mut watch: Watch) -> Result<Option<Watch>> {
    let Ok(workspace) = workspace::open(account).await.map(Arc::new) else { return Ok(None) };
    let (mut numbers, mut anchors) = (Vec::new(), Vec::new());
    for (number, anchor) in account.store.read(|records| records.answers().watched())? {
        let anchor = match anchor {
            Some(anchor) => Some(anchor),
            None => anchor_late(account, number, workspace.clone()).await?,
        };
        numbers.extend(anchor.is_some().then_some(number));
        anchors.extend(anchor);
    }
    let (verdicts, anchors, watch) =
        blocking(move || (workspace.check_freshness(&anchors, &mut watch), anchors, watch)).await?;
    account.store.write_unsynced(|records| {
        for ((number, checked), verdict) in numbers.into_iter().zip(&anchors).zip(verdicts) {
            if let Some(Verdict { freshness, anchor }) = verdict {
                records.answers().note_check(number, (checked, anchor.as_ref()), freshness)?;
            }
        }
        Ok(Some(watch))
    })
}

/// For an answer of an earlier release, or one whose citations the user has edited.
async fn anchor_late(
    account: &Account,
    number: i64,
    workspace: Arc<Workspace>,
) -> Result<Option<LineAnchor>> {
    let content = unless_damaged(account.store.read(|records| records.answers().content(number)))?;
    let Some(content) = content.flatten() else { return Ok(None) };
    let (text, Some(provenance)) = (content.body.text, content.provenance) else { return Ok(None) };
    let anchor = blocking(move || workspace.anchor_stored(&provenance)).await?;
    let is_stored = account
        .store
        .write_unsynced(|records| records.answers().add_anchor(number, &text, &anchor))?;
    Ok(is_stored.then_some(anchor))
}
