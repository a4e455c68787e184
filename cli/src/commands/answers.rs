//! `c2c answers`, `share`, `unshare`, `renew` and `ask-again`.

use serde_json::json;
use talk2copilot_core::{
    AnswerAction, Result, ShareRequest, Sharing,
    tools::{OutcomeStatus, SearchAnswers},
};
use talk2copilot_protocol::Freshness;

use super::messages::{self, call_tool};
use crate::{
    arguments::Answers,
    output::{
        Exit, Report, Tone,
        conversation::{Extent, show_answer},
    },
    session::App,
    text::say,
};

const LISTED_WITHOUT_QUERY: u32 = 20;

pub async fn search(app: &App, Answers { query, mine, limit, forget }: Answers) -> Result<Report> {
    if let Some(author) = forget {
        return call_tool(app, async |client, _| {
            // Answers that wait on the relay would otherwise come back with the next command.
            client.relay().joined().await.ok();
            let count = client.answers().forget(&author)?;
            Ok(Report::done(say!("answers-forgotten", count, author)))
        })
        .await;
    }
    let query = query.join(" ");
    let is_list = query.trim().is_empty();
    let limit = limit.or(is_list.then_some(LISTED_WITHOUT_QUERY));
    let input = SearchAnswers { query, limit, mine };
    let list =
        call_tool(app, async |client, call| client.tools().search_answers(input, call).await)
            .await?;

    let exit = if list.code.is_some() { Exit::Failure } else { Exit::Success };
    let (mut report, answers) = (Report { exit, ..Report::new(&list) }, &list.found.answers);
    let Report { page, hints, .. } = &mut report;
    let extent = if answers.len() == 1 { Extent::Whole } else { Extent::Listed };
    for answer in answers {
        show_answer(page, answer, extent);
        page.line("");
    }
    match &list.message {
        _ if answers.is_empty() && is_list && list.code.is_none() => page.line(say!("none-shared")),
        Some(message) if list.code.is_some() => hints.toned(Tone::Warning, message),
        Some(message) => page.line(message),
        None => page,
    };
    if extent == Extent::Listed && !answers.is_empty() {
        hints.line(say!("read-answer"));
    }
    if list.found.more {
        hints.line(say!("more-answers"));
    }
    for answer in answers.iter().filter(|it| it.freshness == Freshness::Changed) {
        let (id, offers) = (&answer.request_id, |action| answer.actions.contains(&action));
        if offers(AnswerAction::Renew) {
            hints.line(say!("to-renew", id));
        } else if offers(AnswerAction::AskAgain) {
            hints.line(say!("to-ask-again", id));
        }
    }
    Ok(report)
}

pub async fn share(app: &App, request: ShareRequest) -> Result<Report> {
    let shared =
        call_tool(app, async |client, call| client.answers().share(request, call).await).await?;
    let mut report = report(&shared);
    show_answer(&mut report.page, &shared.answer, Extent::Whole);
    report.hints.line(say!("to-unshare", id = shared.answer.request_id));
    Ok(report)
}

pub async fn unshare(app: &App, request_id: &str) -> Result<Report> {
    Ok(report(&app.online(async |client| client.answers().unshare(request_id).await).await?))
}

fn report(sharing: &Sharing) -> Report {
    let tone = if sharing.status == OutcomeStatus::Ok { Tone::Good } else { Tone::Warning };
    let mut report = Report::new(sharing);
    report.page.toned(tone, &sharing.message);
    report
}

pub async fn renew(app: &App, request_id: &str) -> Result<Report> {
    app.online(async |client| {
        let id = client.answers().renew(request_id)?;
        // A running `serve` hears of it through the connection. Without one it waits on disk.
        client.relay().joined().await.ok();
        let mut report = Report::done(say!("renewal-asked", id));
        report.add(json!({ "request_id": id }));
        Ok(report)
    })
    .await
}

pub async fn ask_again(app: &App, request_id: &str, seconds: Option<u32>) -> Result<Report> {
    call_tool(app, async |client, call| {
        let outcome = client.answers().ask_again(request_id, seconds, call).await?;
        Ok(messages::report(&outcome, messages::waited(client, seconds)?))
    })
    .await
}
