//! `c2c review`.

use serde_json::json;
use talk2copilot_core::{
    Action, Client, Conversation, Decision, DraftView, Error, Result, Unsent,
    tools::{NOTICE, Outcome, OutcomeStatus},
};

use super::messages::{self, Waited};
use crate::{
    USAGE,
    arguments::{Review, ReviewAction},
    failure, input,
    output::{
        Page, Report, Tone,
        conversation::{self, Extent},
    },
    session::App,
    text::say,
};

pub async fn run(app: &App, review: Review) -> Result<Report> {
    let Some(id) = &review.request_id else { return list_all(app).await };
    if review.to.is_some() != matches!(review.action, Some(ReviewAction::Refer)) {
        return Err(failure(USAGE, say!("to-goes-with-refer")));
    }
    let revision = review.revision;
    let mut text = review.text.or(review.text_option).map(input::text).transpose()?;
    if let (Some(ReviewAction::Revise), None) = (review.action, &text) {
        // Once a profile has been opened, Ctrl+C is caught and would not end the prompt.
        text = Some(input::line(&say!("what-to-change"), &say!("instruction-needed"))?);
    }
    let app = &app.with_request(Some(id)).await?;
    if let Some(unsent) = app.offline(async |client| client.review().unsent_by_id(id)).await? {
        return review_unsent(app, unsent, review.action, revision, text).await;
    }
    let decision = match (review.action, text) {
        (None, _) => {
            return app
                .offline(async |client| show(client, vec![with_draft(client, id)?.0], Vec::new()))
                .await;
        }
        (Some(ReviewAction::Send), None) => Decision::Send { revision },
        (Some(ReviewAction::Retry), None) => return retry(app, id).await,
        (Some(ReviewAction::Send | ReviewAction::Retry), Some(_)) => {
            return Err(failure(USAGE, say!("no-text-here")));
        }
        (Some(ReviewAction::Edit), Some(text)) => Decision::Edit { revision, text },
        (Some(ReviewAction::Edit), None) => {
            let stored = async || app.offline(async |client| with_draft(client, id)).await;
            let (_, draft) = stored().await?;
            // The editor shows no quotes, so opening it does not count as having seen this revision.
            let send = async |text| match stored().await? {
                (question, now) if now.revision != draft.revision => {
                    Err(Error::DraftChanged { id: question.request_id, revision: now.revision })
                }
                _ => decide(app, id, Decision::Edit { revision, text }).await,
            };
            return edit(app, &draft.text, send).await;
        }
        (Some(ReviewAction::Revise), text) => {
            return revise(app, id, revision, &text.unwrap_or_default()).await;
        }
        (Some(ReviewAction::Decline), note) => Decision::Decline { note },
        (Some(ReviewAction::Refer), note) => {
            Decision::Refer { to: review.to.unwrap_or_default(), note }
        }
    };
    decide(app, id, decision).await
}

pub async fn list_all(app: &App) -> Result<Report> {
    app.offline(async |client| show(client, client.review().drafts()?, client.review().unsent()?))
        .await
}

/// A question, reply or file that a model wants to send from a host that could not ask.
async fn review_unsent(
    app: &App,
    unsent: Unsent,
    action: Option<ReviewAction>,
    revision: Option<u32>,
    text: Option<String>,
) -> Result<Report> {
    let id = unsent.request_id.as_str();
    let send = async |text| {
        let decision = match text {
            Some(text) => Decision::Edit { revision, text },
            None => Decision::Send { revision },
        };
        let outcome = carry_out(app, id, decision).await?;
        let mut report = messages::report(&outcome, Waited::No);
        if let (OutcomeStatus::Ok, Some(name)) = (outcome.status, &outcome.saved_name) {
            report.page = Page::default();
            report.page.toned(Tone::Good, say!("stored", id, target = outcome.target, name));
        }
        Ok(report)
    };
    match (action, text) {
        (None, _) => Ok(list(&[], std::slice::from_ref(&unsent))),
        (Some(ReviewAction::Send), None) => send(None).await,
        (Some(ReviewAction::Edit), Some(text)) => send(Some(text)).await,
        (Some(ReviewAction::Edit), None) => {
            edit(app, &unsent.body.text, async |text| send(Some(text)).await).await
        }
        (Some(ReviewAction::Decline), None) => {
            app.offline(async |client| client.review().discard_unsent(id)).await?;
            Ok(Report::done(say!("discarded")))
        }
        (Some(_), _) => Err(failure(USAGE, say!("own-agents", id))),
    }
}

async fn decide(app: &App, id: &str, decision: Decision) -> Result<Report> {
    Ok(messages::report(&carry_out(app, id, decision).await?, Waited::No))
}

async fn carry_out(app: &App, id: &str, decision: Decision) -> Result<Outcome> {
    messages::call_tool(app, async |client, call| client.review().decide(id, decision, call).await)
        .await
}

async fn retry(app: &App, id: &str) -> Result<Report> {
    app.online(async |client| {
        client.answering().answer_with_model(id)?;
        // A running `serve` hears of it through the connection. Without one it waits on disk.
        client.relay().joined().await.ok();
        Ok(Report::done(say!("retried")))
    })
    .await
}

async fn revise(app: &App, id: &str, revision: Option<u32>, instruction: &str) -> Result<Report> {
    app.online(async |client| {
        client.answering().revise(id, revision, instruction)?;
        client.relay().joined().await.ok();
        Ok(Report::done(say!("revision-asked", id)))
    })
    .await
}

fn with_draft(client: &Client, id: &str) -> Result<(Conversation, DraftView)> {
    let conversation = client.conversations().get(id)?;
    match conversation.draft.clone() {
        Some(draft) => Ok((conversation, draft)),
        None => Err(Error::NoDraft { id: conversation.request_id }),
    }
}

/// A later `send` counts for the revisions that are printed here.
fn show(client: &Client, drafts: Vec<Conversation>, unsent: Vec<Unsent>) -> Result<Report> {
    client.review().note_shown(&drafts)?;
    Ok(list(&drafts, &unsent))
}

async fn edit(
    app: &App,
    draft: &str,
    send: impl AsyncFnOnce(String) -> Result<Report>,
) -> Result<Report> {
    let file = tempfile::Builder::new().prefix("c2c-answer-").suffix(".md").tempfile();
    let file = file.map_err(Error::file(std::env::temp_dir()))?;
    let mut path = file.into_temp_path();
    let sent = async { send(input::edit(&path, draft)?).await }.await;
    let is_own_text =
        |saved: Vec<u8>| ![b"", draft.as_bytes().trim_ascii()].contains(&saved.trim_ascii());
    if sent.is_err() && std::fs::read(&path).is_ok_and(is_own_text) {
        path.disable_cleanup(true);
        app.screen.hint(&say!("text-kept", path = path.to_string_lossy()));
    }
    sent
}

fn list(drafts: &[Conversation], unsent: &[Unsent]) -> Report {
    let mut report = Report::new(json!({ "drafts": drafts, "unsent": unsent, "notice": NOTICE }));
    for draft in drafts {
        // What is approved must have been seen, so nothing is cut here.
        conversation::show(&mut report.page, draft, Extent::Whole);
        report.page.line("");
    }
    for each in unsent {
        conversation::show_unsent(&mut report.page, each);
        report.page.line("");
    }
    let ids = drafts.iter().map(|draft| &draft.request_id);
    match Vec::from_iter(ids.chain(unsent.iter().map(|each| &each.request_id)))[..] {
        [] => report.page.line(say!("no-drafts")),
        [only] => report.hints.line(say!("next-review", only)),
        _ => report.hints.line(say!("next-review-one")),
    };
    if let [only] = drafts
        && only.actions.contains(&Action::Share)
    {
        report.hints.line(say!("to-send-and-share", id = only.request_id));
    }
    report
}
