//! `c2c ask`, `forward`, `withdraw`, `wait`, `reply` and `inbox`.

use std::path::PathBuf;

use talk2copilot_core::{
    Action, Client, Conversation, Result, State,
    tools::{
        Audience, Call, ListInbox, Outcome, OutcomeStatus, Progress, ReplyMessage, SendMessage,
        WaitReply,
    },
};
use talk2copilot_protocol::Freshness;

use crate::{
    arguments::Ask,
    input,
    output::{
        Exit, Page, Report, Tone,
        conversation::{self, Extent},
    },
    session::App,
    text::say,
};

/// Whether the user had asked to wait for an answer, so that getting none is worth an exit code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Waited {
    Yes,
    No,
}

/// Runs a tool for the person at the terminal, with its progress on the spinner.
pub async fn call_tool<T>(
    app: &App,
    tool: impl AsyncFnOnce(&Client, Call<'_>) -> Result<T>,
) -> Result<T> {
    let progress = |progress: Progress| match &progress.transfer {
        Some(transfer) => app.screen.bar(transfer),
        None if progress.route.is_some() => app.screen.hint(&progress.message),
        None => app.screen.spin(&progress.message),
    };
    let call = Call { audience: Audience::Person, naming: None, progress: &progress };
    app.online(async |client| tool(client, call).await).await
}

/// The text and its language.
async fn snippet(
    client: &Client,
    file: Option<PathBuf>,
) -> Result<(Option<String>, Option<String>)> {
    let Some(file) = file else { return Ok((None, None)) };
    let snippet = client.files().read_snippet(&file)?;
    Ok((Some(snippet.text), snippet.language))
}

pub async fn ask(app: &App, ask: Ask) -> Result<Report> {
    let Ask { to, text, follow: follows, keywords, snippet: file, wait: wait_seconds } = ask;
    // With --follow, a single argument is the question.
    let (to, text) = match text {
        Some(text) => (Some(to), text),
        None => (None, to),
    };
    let message = input::text(text)?;
    call_tool(app, async |client, call| {
        let (snippet, snippet_language) = snippet(client, file).await?;
        let input =
            SendMessage { to, follows, message, keywords, snippet, snippet_language, wait_seconds };
        let outcome = client.tools().send_message(input, call).await?;
        Ok(report(&outcome, waited(client, wait_seconds)?))
    })
    .await
}

pub async fn forward(app: &App, request_id: &str, seconds: Option<u32>) -> Result<Report> {
    call_tool(app, async |client, call| {
        let outcome = client.conversations().forward(request_id, seconds, call).await?;
        Ok(report(&outcome, waited(client, seconds)?))
    })
    .await
}

pub fn waited(client: &Client, seconds: Option<u32>) -> Result<Waited> {
    let seconds = seconds.unwrap_or(client.configuration().settings()?.wait_seconds);
    Ok(if seconds > 0 { Waited::Yes } else { Waited::No })
}

pub async fn withdraw(app: &App, request_id: &str) -> Result<Report> {
    let outcome = call_tool(app, async |client, call| {
        client.conversations().withdraw(request_id, call).await
    })
    .await?;
    let mut report = report(&outcome, Waited::No);
    report.page = Page::default();
    let tone = if report.exit == Exit::Success { Tone::Good } else { Tone::Bad };
    let Outcome { request_id, status, target, .. } = &outcome;
    report.page.toned(tone, say!("withdrawal", request_id, status, target));
    if outcome.state == State::Answered {
        conversation::show_reply(&mut report.page, &outcome.reply);
    }
    Ok(report)
}

pub async fn wait(app: &App, input: WaitReply) -> Result<Report> {
    let outcome =
        call_tool(app, async |client, call| client.tools().wait_reply(input, call).await).await?;
    Ok(report(&outcome, Waited::Yes))
}

pub async fn reply(
    app: &App,
    request_id: String,
    text: String,
    correct: bool,
    file: Option<PathBuf>,
) -> Result<Report> {
    let message = input::text(text)?;
    call_tool(app, async |client, call| {
        let (snippet, snippet_language) = snippet(client, file).await?;
        let input = ReplyMessage { request_id, message, correct, snippet, snippet_language };
        Ok(report(&client.tools().reply_message(input, call).await?, Waited::No))
    })
    .await
}

pub fn report(outcome: &Outcome, waited: Waited) -> Report {
    let unanswered = if waited == Waited::Yes { Exit::NoAnswerYet } else { Exit::Success };
    let (exit, tone) = match outcome.status {
        OutcomeStatus::Ok => (Exit::Success, Tone::Good),
        OutcomeStatus::Sent => (Exit::Success, Tone::Heading),
        OutcomeStatus::Queued => (unanswered, Tone::Heading),
        OutcomeStatus::Pending => (Exit::NoAnswerYet, Tone::Heading),
        OutcomeStatus::Declined => (Exit::Failure, Tone::Bad),
        OutcomeStatus::Blocked | OutcomeStatus::Error => (Exit::Failure, Tone::Bad),
    };
    let Outcome { request_id, target, state, reason, message, .. } = outcome;
    let headline = say!("outcome", status = outcome.status, target);
    let mut report = Report { exit, ..Report::new(outcome) };
    if outcome.is_renewal {
        report.page.toned(tone, message.as_deref().unwrap_or_default());
        return report;
    }
    if matches!(outcome.status, OutcomeStatus::Ok | OutcomeStatus::Declined) {
        report.page.toned(tone, format!("{request_id}  {headline}"));
        conversation::show_reply(&mut report.page, &outcome.reply);
    } else {
        let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        report.page.toned(tone, format!("{request_id}  {headline} ({state}{reason})"));
    }
    if let Some(route) = outcome.route.as_ref().filter(|_| outcome.status != OutcomeStatus::Ok) {
        conversation::show_route(&mut report.page, route);
    }
    if let Some(message) = message {
        report.hints.line(message);
    }
    if outcome.reply.freshness == Some(Freshness::Changed) {
        report.hints.line(say!("to-ask-again", id = request_id));
    }
    report
}

pub async fn inbox(app: &App, input: ListInbox) -> Result<Report> {
    let extent = if input.request_id.is_some() { Extent::Whole } else { Extent::Listed };
    let nothing = match (&input.query, input.unread_only) {
        (Some(_), _) => say!("nothing-matches"),
        (None, true) => say!("no-unread"),
        (None, false) if input.open && input.sent => say!("none-sent-open"),
        (None, false) if input.open => say!("no-open"),
        (None, false) if input.sent => say!("none-sent"),
        (None, false) => say!("no-questions"),
    };
    let (inbox, thread) = call_tool(app, async |client, call| {
        let inbox = client.tools().list_inbox(input, call).await?;
        let whole = inbox.messages.first().filter(|_| extent == Extent::Whole);
        let thread = whole.map(|one| client.conversations().thread(one.request_id.as_str()));
        Ok((inbox, thread.transpose()?.unwrap_or_default()))
    })
    .await?;

    let exit = if inbox.code.is_some() { Exit::Failure } else { Exit::Success };
    let mut report = Report { exit, ..Report::new(&inbox) };
    let Report { page, hints, .. } = &mut report;
    let mut was_cut = false;
    let is_named =
        |each: &&Conversation| inbox.messages.iter().any(|it| it.request_id == each.request_id);
    for earlier in thread.iter().take_while(|each| !is_named(each)) {
        conversation::show(page, &Conversation { draft: None, ..earlier.clone() }, extent);
        page.line("");
    }
    for message in &inbox.messages {
        was_cut |= conversation::show(page, message, extent);
        if extent == Extent::Listed {
            page.line("");
        }
    }
    for later in thread.iter().skip_while(|each| !is_named(each)).skip(1) {
        page.line(say!("followed-up", id = later.request_id));
    }
    if inbox.messages.is_empty() && inbox.code.is_none() {
        page.line(nothing);
    }
    for id in &inbox.unread_replies {
        page.line(say!("has-news", id));
    }
    if let Some(message) = &inbox.message {
        hints.toned(Tone::Warning, message);
    }
    if was_cut {
        hints.line(say!("read-whole"));
    }
    match Vec::from_iter(inbox.messages.iter().filter(|each| each.can_reply))[..] {
        [] => {}
        [only] => drop(hints.line(say!("to-answer", id = only.request_id))),
        _ => drop(hints.line(say!("to-answer-one"))),
    }
    for each in inbox.messages.iter().filter(|each| each.actions.contains(&Action::Forward)) {
        hints.line(say!("to-forward", id = each.request_id));
    }
    for each in inbox.messages.iter().filter(|each| each.actions.contains(&Action::AskAgain)) {
        hints.line(say!("to-ask-again", id = each.request_id));
    }
    if inbox.messages.iter().any(|each| each.draft.is_some()) {
        hints.line(say!("see-drafts"));
    }
    Ok(report)
}
