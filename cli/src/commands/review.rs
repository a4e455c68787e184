//! `c2c review`.

use serde_json::json;
use talk2copilot_core::{Conversation, Decision, Error, Result, tools::NOTICE};

use super::messages::{self, Waited};
use crate::{
    USAGE,
    arguments::{Review, ReviewAction},
    failure, input,
    output::{
        Report,
        conversation::{self, Extent},
    },
    session::App,
};

pub async fn run(app: &App, review: Review) -> Result<Report> {
    let Some(id) = &review.request_id else {
        return Ok(list(&app.offline(async |client| client.drafts()).await?));
    };
    let text = review.text.or(review.text_option).map(input::text).transpose()?;
    let decision = match (review.action, text) {
        (None, _) => return Ok(list(&[with_draft(app, id).await?])),
        (Some(ReviewAction::Send), None) => Decision::Send,
        (Some(ReviewAction::Retry), None) => return retry(app, id).await,
        (Some(ReviewAction::Send | ReviewAction::Retry), Some(_)) => {
            return Err(failure(USAGE, "Only edit and decline take a text. Use one of those."));
        }
        (Some(ReviewAction::Edit), Some(text)) => Decision::Edit { text },
        (Some(ReviewAction::Edit), None) => return edit(app, id).await,
        (Some(ReviewAction::Decline), note) => Decision::Decline { note },
    };
    decide(app, id, decision).await
}

async fn decide(app: &App, id: &str, decision: Decision) -> Result<Report> {
    let outcome = app.online(async |client| client.review(id, decision).await).await?;
    Ok(messages::report(&outcome, Waited::No))
}

async fn retry(app: &App, id: &str) -> Result<Report> {
    app.online(async |client| {
        client.answer_with_model(id)?;
        // A running `serve` hears of it through the connection. Without one it waits on disk.
        client.joined().await.ok();
        Ok(Report::done("The model takes it up again, once `c2c serve` is running."))
    })
    .await
}

async fn with_draft(app: &App, id: &str) -> Result<Conversation> {
    let conversation = app.offline(async |client| client.conversation(id)).await?;
    match conversation.draft {
        Some(_) => Ok(conversation),
        None => Err(Error::NoDraft(conversation.request_id)),
    }
}

async fn edit(app: &App, id: &str) -> Result<Report> {
    let draft = with_draft(app, id).await?.draft.map(|draft| draft.text).unwrap_or_default();
    let file = tempfile::Builder::new().prefix("c2c-answer-").suffix(".md").tempfile();
    let file = file.map_err(|cause| Error::File { path: std::env::temp_dir(), cause })?;
    let mut path = file.into_temp_path();
    let text = input::edit(&path, &draft)?;
    let has_text = !text.trim().is_empty();
    let sent = decide(app, id, Decision::Edit { text }).await;
    if sent.is_err() && has_text {
        path.disable_cleanup(true);
        app.screen.hint(&format!("Your text is kept in {}.", path.display()));
    }
    sent
}

fn list(drafts: &[Conversation]) -> Report {
    let mut report = Report::new(json!({ "drafts": drafts, "notice": NOTICE }));
    for draft in drafts {
        // What is approved must have been seen, so nothing is cut here.
        conversation::show(&mut report.page, draft, Extent::Whole);
        report.page.line("");
    }
    match drafts {
        [] => report.page.line("No draft waits for review."),
        [only] => {
            report.hints.line(format!("Next: c2c review {} send|edit|decline", only.request_id))
        }
        _ => report.hints.line("Next: c2c review REQUEST_ID send|edit|decline"),
    };
    report
}
