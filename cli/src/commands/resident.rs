//! `c2c listen` and `c2c serve`, which stay online and print a line for each event.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use futures_util::future::{BoxFuture, join_all};
use serde_json::json;
use talk2copilot_core::{
    Client, ConnectionMode, Direction, Error, Event, Host, LinkState, Mode, ModelError, ModelReply,
    ModelRequest, Options, Prompt, RequestId, Result, Transfer, Unreviewed,
};
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::CancellationToken;

use super::served;
use crate::{
    arguments::Serve,
    failure,
    model::Lent,
    output::{self, Report, Tone, event::Line, size},
    session::{self, App, INTERRUPTED},
    text::say,
};

/// Lines that may wait for a slow reader. What a dropped one told of is still in the inbox.
const QUEUED_LINES: usize = 4096;

pub async fn listen(app: &App) -> Result<Report> {
    stay(app, vec![app.options(ConnectionMode::Resident)?], None).await
}

pub async fn serve(app: &App, serve: Serve) -> Result<Report> {
    let mut all =
        if serve.all { served::all(app).await? } else { served::named(app, &serve.dirs).await? };
    let model = Lent::new(serve.model).await?;
    for options in &mut all {
        options.environment.jobs = Some(serve.jobs);
        model.describe(&mut options.environment);
        options.unreviewed = if serve.allow_anyone {
            Unreviewed::Anyone
        } else {
            Unreviewed::People(serve.allow.clone())
        };
    }
    stay(app, all, Some(Arc::new(model))).await
}

/// Each profile has a client of its own. When one ends, all are closed.
async fn stay(app: &App, all: Vec<Options>, model: Option<Arc<Lent>>) -> Result<Report> {
    let (ended, is_one_of_several) = (CancellationToken::new(), all.len() > 1);
    let run = async |options| {
        let _ends_all = ended.clone().drop_guard();
        let ((lines, queued), model) = (mpsc::channel(QUEUED_LINES), model.clone());
        let host = Arc::new(Resident { lines, missed: 0.into(), changed: Notify::new(), model });
        let work = async |client: &Client| {
            let printing = print_events(app, client, &host, queued, is_one_of_several);
            ended.run_until_cancelled(printing).await.unwrap_or(Ok(()))
        };
        session::with_client(options, host.clone(), work).await
    };
    let mut errors = join_all(all.into_iter().map(run)).await.into_iter().filter_map(Result::err);
    errors.find(|error| error.code() != INTERRUPTED).map_or(Ok(Report::default()), Err)
}

/// Ends when nobody reads the lines any more.
async fn print_events(
    app: &App,
    client: &Client,
    host: &Resident,
    mut queued: mpsc::Receiver<Line>,
    is_one_of_several: bool,
) -> Result<()> {
    let status = client.status()?;
    if let (LinkState::Offline, Some(problem)) = (status.link, status.problem) {
        return Err(failure(&problem.code, problem.message));
    }
    crate::desktop::lend_to(client);
    if host.model.is_some() {
        if status.mode == Mode::Manual || status.do_not_disturb {
            app.screen.hint(&say!("questions-held"));
        } else if status.mode == Mode::Chat {
            app.screen.hint(&say!("answers-reviewed"));
        }
    }
    let mut id = status.profile.id;
    let (mut last_link, mut told_of) = (None, Vec::new());
    loop {
        let missed = host.missed.swap(0, Ordering::Relaxed);
        let line = tokio::select! {
            biased;
            () = std::future::ready(()), if missed > 0 => Line::missed(missed),
            () = host.changed.notified() => {
                let status = client.status()?;
                // Only a connection shows that the kept policy still stands.
                if status.link == LinkState::Connected
                    && let Err(forbidden @ Error::ModelForbidden { .. }) = client.answering().check_model_allowed()
                {
                    return Err(forbidden);
                }
                id.clone_from(&status.profile.id);
                follow_transfers(app, host, &status.transfers, &mut told_of);
                match Line::link(&status, host.model.as_deref()) {
                    Some(line) if last_link.replace(line.text.clone()).as_ref() != Some(&line.text) => line,
                    _ => continue,
                }
            }
            // Others' lines wait, so that the first one says whether the profile is online.
            Some(line) = queued.recv(), if last_link.is_some() => line,
        };
        app.screen.stop_spinner();
        let page = line.of(id.as_ref(), is_one_of_several).into_page(app.screen.json);
        // A reader that has stopped must not keep a signal from ending the program.
        match tokio::task::spawn_blocking(move || output::print(&page)).await {
            Ok(Err(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
            Ok(Err(cause)) => {
                return Err(failure("file", say!("cannot-print", cause = cause.to_string())));
            }
            _ => {}
        }
    }
}

/// Gives each incoming file a line when it starts, and the first of them a bar.
fn follow_transfers(
    app: &App,
    host: &Resident,
    transfers: &[Transfer],
    told_of: &mut Vec<RequestId>,
) {
    let incoming =
        Vec::from_iter(transfers.iter().filter(|each| each.direction == Direction::Incoming));
    for transfer in incoming.iter().filter(|each| !told_of.contains(&each.request_id)) {
        let Transfer { request_id, colleague, name, .. } = transfer;
        let message = say!("receiving", colleague, name, size = size(transfer.size), request_id);
        let mut line = Line::saying("transfer", Tone::Plain, message);
        line.json["transfer"] = json!(transfer);
        host.queue(line);
    }
    *told_of = incoming.iter().map(|each| each.request_id.clone()).collect();
    match incoming.first() {
        Some(first) => app.screen.bar(first),
        None => app.screen.stop_spinner(),
    }
}

struct Resident {
    lines: mpsc::Sender<Line>,
    missed: AtomicUsize,
    changed: Notify,
    model: Option<Arc<Lent>>,
}

impl Resident {
    fn queue(&self, line: Line) {
        if self.lines.try_send(line).is_err() {
            self.missed.fetch_add(1, Ordering::Relaxed);
        }
    }
}

impl Host for Resident {
    fn event(&self, event: Event) {
        match &event {
            Event::Changed => self.changed.notify_one(),
            Event::Notice(notice) => self.queue(Line::notice(notice, json!(event))),
            Event::Fault(fault) => {
                self.queue(Line::new(Tone::Bad, fault.message.clone(), json!(event)));
            }
        }
    }

    /// Nobody watches a process that runs for days.
    fn confirm(&self, _prompt: Prompt) -> BoxFuture<'_, bool> {
        Box::pin(async { false })
    }

    fn input_tokens(&self) -> BoxFuture<'_, Option<u32>> {
        Box::pin(async { self.model.as_ref()?.input_tokens() })
    }

    fn complete(&self, request: ModelRequest) -> BoxFuture<'_, Result<ModelReply, ModelError>> {
        Box::pin(async move {
            let model = self.model.as_ref().ok_or(ModelError::NoModel)?;
            let tell = |message| self.queue(Line::saying("model", Tone::Faint, message));
            model.complete(&request, tell).await
        })
    }
}
