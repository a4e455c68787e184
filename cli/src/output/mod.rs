//! Everything that is printed. Results go to standard output, and the rest to standard error.

pub mod conversation;
pub mod event;
mod page;
pub mod printable;

use std::{
    io::{self, Write},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use console::Term;
use indicatif::{ProgressBar, ProgressStyle};
use jiff::{Timestamp, tz::TimeZone};
use serde::Serialize;
use serde_json::{Value, json};
use talk2copilot_core::{Error, Transfer};

pub use self::page::{Page, Tone};
use crate::{
    USAGE,
    text::{say, voice},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Exit {
    #[default]
    Success = 0,
    Failure = 1,
    Usage = 2,
    NoAnswerYet = 3,
}

/// What a command has to say, in both forms.
#[derive(Default)]
pub struct Report {
    pub json: Option<Value>,
    pub page: Page,
    /// Errors, warnings and next steps. With `--json` the result holds those that matter.
    pub hints: Page,
    pub exit: Exit,
}

impl Report {
    /// `fields` follow `"status": "ok"`, unless they have a status of their own.
    pub fn new(fields: impl Serialize) -> Self {
        let mut report = Self { json: Some(json!({ "status": "ok" })), ..Self::default() };
        report.add(fields);
        report
    }

    pub fn add(&mut self, fields: impl Serialize) {
        if let (Some(Value::Object(all)), Value::Object(more)) = (&mut self.json, json!(fields)) {
            all.extend(more);
        }
    }

    /// A success that one sentence describes.
    pub fn done(message: String) -> Self {
        let mut report = Self::new(json!({ "message": message }));
        report.page.line(message);
        report
    }

    pub fn warn(&mut self, warnings: &[String]) {
        self.add(json!({ "warnings": warnings }));
        for warning in warnings {
            self.hints.toned(Tone::Warning, warning);
        }
    }

    pub fn failed(error: &Error) -> Self {
        let mut report = Self::default();
        report.fail(error);
        report
    }

    pub fn fail(&mut self, error: &Error) {
        self.json.get_or_insert_with(|| json!({}));
        self.add(error.to_result(None));
        self.exit = if error.code() == USAGE { Exit::Usage } else { Exit::Failure };
        self.hints.toned(Tone::Bad, say!("error", message = voice().say(error)));
        if let Error::UnknownRecipient { candidates, .. }
        | Error::AmbiguousRecipient { candidates } = error
        {
            let rows = candidates.iter().map(|each| {
                [each.id.to_string(), each.name.clone(), each.role.clone(), each.scope.clone()]
            });
            self.hints.table(
                [say!("column-id"), say!("column-name"), say!("column-role"), say!("column-scope")],
                rows,
            );
        }
    }
}

pub struct Screen {
    pub json: bool,
    spinner: Mutex<Option<ProgressBar>>,
}

impl Screen {
    pub fn new(json: bool) -> Self {
        Self { json, spinner: Mutex::default() }
    }

    pub fn show(&self, Report { json, page, hints, exit }: Report) -> Exit {
        self.stop_spinner();
        let written = if self.json {
            print(&json.iter().collect::<Page>())
        } else {
            let written = print(&page);
            self.hints(&hints);
            written
        };
        match written {
            // A reader such as `head` has seen all that it wants.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                self.hint(&say!("not-written", cause = cause.to_string()));
                Exit::Failure
            }
            _ => exit,
        }
    }

    pub fn hint(&self, text: &str) {
        self.hints(Page::default().line(text));
    }

    fn hints(&self, page: &Page) {
        self.stop_spinner();
        write(&Term::stderr(), io::stderr().lock(), page).ok();
    }

    pub fn ask(&self, message: &str, action: &str) {
        self.hints(Page::default().toned(Tone::Warning, message));
        write!(io::stderr(), "{} [y/N] ", printable::text(action)).ok();
    }

    /// Shows `state` beside a spinner until something else is printed. Only a terminal gets it.
    pub fn spin(&self, state: &str) {
        let mut spinner = self.spinner();
        let spinner = spinner.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner:.cyan} {elapsed:>3.dim} {wide_msg}");
            let spinner = ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
            spinner.enable_steady_tick(Duration::from_millis(100));
            spinner
        });
        spinner.set_message(printable::text(state));
    }

    /// Turns the spinner into a bar that shows how far a file has come.
    pub fn bar(&self, transfer: &Transfer) {
        self.spin(&transfer.name);
        let progress = say!("bar", done = "{bytes}", size = "{total_bytes}", left = "{eta}");
        let template = format!("{{bar:30.cyan}} {progress}  {{wide_msg}}");
        if let (Some(bar), Ok(style)) =
            (self.spinner().as_ref(), ProgressStyle::with_template(&template))
        {
            bar.set_length(transfer.size);
            bar.set_position(transfer.done);
            bar.set_style(style);
        }
    }

    pub fn stop_spinner(&self) {
        if let Some(spinner) = self.spinner().take() {
            spinner.finish_and_clear();
        }
    }

    fn spinner(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.spinner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn print(page: &Page) -> io::Result<()> {
    // Locking it for nothing would wait for an event that is stuck in a full pipe.
    if page.is_empty() { Ok(()) } else { write(&Term::stdout(), io::stdout().lock(), page) }
}

fn write(terminal: &Term, mut stream: impl Write, page: &Page) -> io::Result<()> {
    let width = terminal.is_term().then(|| usize::from(terminal.size().1));
    stream.write_all(page.render(width, terminal.features().colors_supported()).as_bytes())?;
    stream.flush()
}

/// One of the core's times, in the user's zone.
pub fn local_time(time: &str) -> String {
    let local = time.parse::<Timestamp>().map(|time| time.to_zoned_datetime(TimeZone::system()));
    local.map_or_else(|_| time.to_owned(), |time| time.strftime("%Y-%m-%d %H:%M").to_string())
}

pub fn size(bytes: u64) -> String {
    voice().size(bytes)
}

/// One of the relay's times, which are seconds since 1970.
pub fn relay_time(seconds: i64) -> String {
    local_time(&Timestamp::from_second(seconds).unwrap_or_default().to_string())
}
