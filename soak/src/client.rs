//! A host over the real core. It sends what it is told to, answers every question, and reports
//! each state that a user would see. It keeps nothing of its own, so a kill may come at any point.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use futures_util::future::BoxFuture;
use serde_json::{Value, json};
use talk2copilot_core::{
    Client, Clock, ConnectionMode, Conversation, Direction, Environment, Event, Host, Options,
    Places, Prompt, RequestId, State, Unreviewed,
    text::Voice,
    tools::{Audience, Call, Tool},
};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    sync::{Notify, mpsc},
    time::sleep,
};

use crate::mail::{Kind, Label, Person, Report, id_of};

/// Short, so that history is trimmed all the time and duplicates meet the ledger alone.
const HISTORY: u32 = 40;
/// How long a call may wait for a receipt before the next one is made. Dropping it sends the same.
const RECEIPT_TIME: Duration = Duration::from_millis(20);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Listener {
    changed: Notify,
}

impl Host for Listener {
    fn event(&self, event: Event) {
        match event {
            Event::Changed => self.changed.notify_one(),
            Event::Fault(fault) if fault.code == "internal" => report(Report::Wrong(fault.message)),
            Event::Fault(fault) => eprintln!("{}", fault.message),
            _ => {}
        }
    }

    fn confirm(&self, _: Prompt) -> BoxFuture<'_, bool> {
        Box::pin(async { false })
    }
}

pub fn open(home: &Path, mode: ConnectionMode, host: Arc<Listener>) -> Result<Arc<Client>> {
    open_with(home, mode, HISTORY, host)
}

fn open_with(
    home: &Path,
    mode: ConnectionMode,
    history: u32,
    host: Arc<Listener>,
) -> Result<Arc<Client>> {
    let settings = json!({
        "answering.mode": "manual",
        "breaker.limit": 1_000_000,
        "breaker.window_seconds": 1,
        "history.length": history,
    });
    let environment =
        Environment { settings: settings.as_object().cloned(), ..Environment::default() };
    let (places, unreviewed) = (Places::in_home(home), Unreviewed::NobodyElse);
    Ok(Client::open(
        Options {
            places,
            mode,
            environment,
            unreviewed,
            voice: Voice::default(),
            clock: Clock::default(),
        },
        host,
    )?)
}

pub fn report(report: Report) {
    println!("{}", json!(report));
}

/// Says that the process has started, and opens its profile.
pub async fn start(home: &Path, history: u32, host: Arc<Listener>) -> Arc<Client> {
    println!("started");
    // The disk may fill up while it starts, and its user would try again.
    loop {
        match open_with(home, ConnectionMode::Resident, history, host.clone()) {
            Ok(client) => return client,
            Err(error) => eprintln!("{error:#}"),
        }
        sleep(RETRY_PAUSE).await;
    }
}

pub async fn run(home: &Path, sources: PathBuf, me: Person) -> Result<()> {
    let host = Arc::<Listener>::default();
    let client = start(home, HISTORY, host.clone()).await;
    let mut desk = Desk { client, me, sources, lanes: HashMap::new(), shown: HashMap::new() };
    let mut orders = BufReader::new(tokio::io::stdin()).lines();
    loop {
        tokio::select! {
            () = host.changed.notified() => {
                // On a full disk even marking as read fails.
                if let Err(error) = desk.look() {
                    eprintln!("{error:#}");
                    sleep(RETRY_PAUSE).await;
                    host.changed.notify_one();
                }
            }
            order = orders.next_line() => {
                let Some(order) = order? else { return Ok(()) };
                desk.send(Label::of(&order).context("not a label")?, None);
            }
        }
    }
}

type Lane = mpsc::UnboundedSender<(Label, Option<RequestId>)>;

struct Desk {
    client: Arc<Client>,
    me: Person,
    sources: PathBuf,
    /// Calls of one kind to one colleague are made in turn, which gives the mail its order.
    lanes: HashMap<(Kind, Person), Lane>,
    /// The explanation that each conversation had at the last look.
    shown: HashMap<RequestId, String>,
}

impl Desk {
    fn send(&mut self, label: Label, question: Option<RequestId>) {
        let lane = self.lanes.entry((label.kind, label.to)).or_insert_with(|| {
            let (lane, mut waiting) = mpsc::unbounded_channel();
            let (client, sources) = (self.client.clone(), self.sources.clone());
            tokio::spawn(async move {
                while let Some((label, question)) = waiting.recv().await {
                    send(&client, &sources, label, question).await;
                }
            });
            lane
        });
        lane.send((label, question)).ok();
    }

    /// Reports first and marks as read afterwards, so that history keeps what a kill cuts short.
    fn look(&mut self) -> Result<()> {
        let all = self.client.conversations().list(None, usize::MAX)?;
        let before = std::mem::take(&mut self.shown);
        let (mut read, mut busy) = (Vec::new(), 0);
        for each in all.into_iter().rev() {
            let known = before.get(&each.request_id);
            if known != Some(&each.explanation) && self.show(&each, known.is_none()).is_none() {
                report(Report::Wrong(format!("p{} holds what nobody sent: {each:?}", self.me)));
            }
            let is_owed = is_question_to_us(&each) && !each.replied;
            let state = each.reply_state.as_ref().unwrap_or(&each.state);
            let is_busy = is_owed || matches!(state, State::Outbox | State::Stored);
            busy += usize::from(is_busy);
            if each.unread && !is_busy {
                read.push(each.request_id.clone());
            }
            self.shown.insert(each.request_id, each.explanation);
        }
        report(Report::Busy(busy));
        Ok(self.client.conversations().mark_read(&read)?)
    }

    /// None if the content is not that of its label.
    fn show(&mut self, each: &Conversation, is_new: bool) -> Option<()> {
        let label = Label::of(each.file.as_ref().map_or(&each.text, |file| &file.facts.name))?;
        let request_id = || each.request_id.to_string();
        let sent = |label, state: &State, reason| Report::Sent {
            label,
            request_id: request_id(),
            state: state.to_string(),
            reason,
        };
        if each.direction == Direction::Outgoing {
            report(sent(label, &each.state, each.reason.clone()));
            if let Some(reply) = &each.reply.reply {
                (*reply == label.reply().text()).then_some(())?;
                report(Report::Got { label: label.reply(), request_id: request_id() });
            }
            return Some(());
        }
        if is_new {
            let is_intact = match &each.file {
                Some(file) => fs::read(file.saved_path.as_ref()?).ok()? == label.bytes(),
                None => each.text == label.text(),
            };
            let is_from_sender = each.from.as_ref()?.as_str() == id_of(label.from);
            (is_intact && is_from_sender && label.to == self.me).then_some(())?;
            report(Report::Got { label, request_id: request_id() });
            if each.stray_reply {
                report(Report::Stray(label));
            }
        }
        match &each.reply_state {
            Some(state) => report(sent(label.reply(), state, reason_in(&each.explanation))),
            None if is_new && is_question_to_us(each) => {
                self.send(label.reply(), Some(each.request_id.clone()));
            }
            None => {}
        }
        Some(())
    }
}

/// A reply stands alone in the inbox if its question has expired and has left the history.
fn is_question_to_us(each: &Conversation) -> bool {
    each.direction == Direction::Incoming && each.file.is_none() && !each.stray_reply
}

/// A conversation gives the reason for its reply's state in words only.
fn reason_in(explanation: &str) -> Option<String> {
    explanation.contains("is not known").then(|| "may_have_arrived".to_owned())
}

async fn send(client: &Client, sources: &Path, label: Label, question: Option<RequestId>) {
    let to = id_of(label.to);
    let (tool, input) = match label.kind {
        Kind::Question => {
            (Tool::SendMessage, json!({ "to": to, "message": label.text(), "wait_seconds": 0 }))
        }
        Kind::Reply => {
            (Tool::ReplyMessage, json!({ "request_id": question, "message": label.text() }))
        }
        Kind::File => {
            (Tool::SendFile, json!({ "to": to, "path": sources.join(label.to_string()) }))
        }
    };
    while let Some(result) = call(client, tool, &input).await {
        let field = |name: &str| result[name].as_str().map(str::to_owned);
        if let (Some(request_id), Some(state)) = (field("request_id"), field("state")) {
            let reason = field("reason");
            report(Report::Sent { label, request_id: request_id.clone(), state, reason });
            // The call has taken the reply, so history need not keep it.
            match field("reply") {
                Some(reply) if reply == label.reply().text() => {
                    report(Report::Got { label: label.reply(), request_id });
                }
                Some(_) => report(Report::Wrong(format!("the reply to {label} is damaged"))),
                None => {}
            }
            return;
        }
        let message = field("message").unwrap_or_default();
        if result["code"] == "internal" {
            return report(Report::Wrong(message));
        }
        sleep(RETRY_PAUSE).await;
        // A reply is owed, so it is tried again, unless the failed call has sent it after all.
        let is_owed =
            |id: &RequestId| client.conversations().get(id.as_str()).is_ok_and(|it| !it.replied);
        if !question.as_ref().is_some_and(is_owed) {
            return report(Report::Denied { label, message });
        }
    }
}

/// None if the mail is in the outbox and its receipt is slow to come.
async fn call(client: &Client, tool: Tool, input: &Value) -> Option<Value> {
    let committed = Notify::new();
    let progress = |_| committed.notify_one();
    let call = Call { audience: Audience::Person, naming: None, progress: &progress };
    let impatience = async {
        committed.notified().await;
        sleep(RECEIPT_TIME).await;
    };
    let tools = client.tools();
    tokio::select! {
        result = tools.call(tool, input, call) => Some(result),
        () = impatience, if tool != Tool::SendFile => None,
    }
}
