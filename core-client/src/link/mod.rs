//! The connection to the relay. One process of a profile holds it, and the others follow that one.

mod check_schedule;
mod dial;
mod http;
mod keeper;
mod liveness;
mod login;
mod publisher;
mod queue;
mod relay_setup;
mod requests;
mod session;
mod siblings;
mod status;
mod target;
mod tls;
mod wire;

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use serde::{Deserialize, Serialize};
use talk2copilot_protocol::{Availability, Listing, Operation, Visibility};
use tokio::{
    sync::{Notify, mpsc, oneshot, watch},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use self::target::Target;
pub(crate) use self::{
    dial::Route, keeper::keep_connected, login::greet, relay_setup::RelaySetup, status::LinkStatus,
};
pub use self::{dial::skips_proxy, relay_setup::Connection, status::Waiting};
use crate::{
    account::{Account, Connectivity},
    mail::transfers::Transfers,
    model::{
        Error, LinkState, News, Result,
        limits::{DIAL_TIME, REQUEST_TIME},
    },
    store::Topics,
};

/// Operations that may wait for their turn. Callers beyond that wait to get in.
const QUEUED_REQUESTS: usize = 16;
/// Closed workspaces whose waiting questions the user is told of.
const WAITING_WORKSPACES: usize = 100;
/// How long a caller waits for the retry that it asked for. A relay that is back answers sooner.
const RETRY_TIME: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConnectionMode {
    /// Works on the records alone, and never connects.
    Offline,
    /// Connects for one command, without showing the profile as online.
    OneShot,
    /// It stays online, and gets events.
    Resident,
}

struct Request {
    operation: Operation,
    reply: oneshot::Sender<Result<Listing>>,
}

/// Has whoever answers decide about the questions that have come, so that their askers can be told.
type DecideQuestions = dyn Fn() -> Result<()> + Send + Sync;

pub(crate) struct Link {
    account: Arc<Account>,
    mode: ConnectionMode,
    connectivity: Arc<Connectivity>,
    decide_questions: Box<DecideQuestions>,
    pub closing: CancellationToken,
    status: watch::Sender<LinkStatus>,
    requests: mpsc::Sender<Request>,
    queued: tokio::sync::Mutex<mpsc::Receiver<Request>>,
    /// They outlive a connection. Only the task that holds the connection uses them.
    transfers: Mutex<Transfers>,
    transfers_tended: Notify,
    /// Other processes of this profile that stay online.
    resident_siblings: AtomicUsize,
}

impl Link {
    pub fn new(
        account: Arc<Account>,
        mode: ConnectionMode,
        connectivity: Arc<Connectivity>,
        decide_questions: Box<DecideQuestions>,
        closing: CancellationToken,
    ) -> Self {
        let (requests, queued) = mpsc::channel(QUEUED_REQUESTS);
        Self {
            account,
            mode,
            connectivity,
            decide_questions,
            closing,
            status: watch::Sender::default(),
            requests,
            queued: queued.into(),
            transfers: Mutex::default(),
            transfers_tended: Notify::new(),
            resident_siblings: AtomicUsize::new(0),
        }
    }

    /// As things stand, without waiting for the relay.
    pub fn status(&self) -> LinkStatus {
        self.status.borrow().clone()
    }

    /// Whether any process of this profile stays online.
    fn visibility(&self) -> Visibility {
        let resident = self.mode == ConnectionMode::Resident
            || self.resident_siblings.load(Ordering::SeqCst) > 0;
        if resident { Visibility::Shown } else { Visibility::Hidden }
    }

    fn presence(&self) -> Result<(Visibility, Availability)> {
        let (settings, environment) = (self.account.settings()?, self.account.environment());
        let availability = match (settings.do_not_disturb, environment.idle) {
            (true, _) => Availability::DoNotDisturb,
            (false, true) => Availability::Away,
            (false, false) => Availability::Available,
        };
        Ok((self.visibility(), availability))
    }

    fn note_waiting(&self, waiting: Waiting) {
        let all = self.status().waiting;
        let known = all.iter().any(|known| known.id == waiting.id);
        if !known && all.len() >= WAITING_WORKSPACES {
            return;
        }
        if !known && waiting.questions > 0 {
            self.account
                .lender
                .tell(&News::Waiting { id: waiting.id.clone(), questions: waiting.questions });
        }
        self.update(|status| {
            status.waiting.retain(|known| known.id != waiting.id);
            status.waiting.extend((waiting.questions > 0).then_some(waiting));
        });
    }

    fn update(&self, change: impl FnOnce(&mut LinkStatus)) {
        let mut topics = Topics::NONE;
        self.status.send_if_modified(|status| {
            let before = status.clone();
            change(status);
            self.connectivity.set_connected(status.is_connected());
            if status.state != before.state {
                topics = Topics::LINK;
            } else if *status != before {
                topics = Topics::FIGURES;
            }
            topics != Topics::NONE
        });
        self.account.store.changes.tell(topics);
    }

    /// The status, once it is connected with all waiting mail fetched, or has failed to be.
    /// A caller need not sit out the back-off after a network failure.
    pub async fn settled(&self) -> Result<LinkStatus> {
        let link = self.status();
        if link.state == LinkState::Trouble && link.pause_ordered().is_none() {
            return match self.retried(RETRY_TIME).await {
                // A full disk only costs the retry. The caller's mail may be committed already.
                Err(Error::Storage { .. }) => Ok(link),
                outcome => outcome,
            };
        }
        self.attempted(0, DIAL_TIME + REQUEST_TIME).await
    }

    /// Like `settled`, but ends any pause first.
    pub async fn retried(&self, patience: Duration) -> Result<LinkStatus> {
        let asked = self.account.store.write(|records| {
            records.update(|state| {
                state.retries_asked = state.retries_asked.saturating_add(1);
                state.retries_asked
            })
        })?;
        self.attempted(asked, patience).await
    }

    async fn attempted(&self, retries: u32, patience: Duration) -> Result<LinkStatus> {
        let stamp = Target::of(&self.account)?.stamp();
        let is_current = |link: &LinkStatus| link.stamp.is_none_or(|own| own >= stamp);
        let mut status = self.status.subscribe();
        let attempt = status.wait_for(|link| match link.state {
            LinkState::Connected => is_current(link),
            LinkState::Trouble => is_current(link) && link.retries_made >= retries,
            LinkState::Offline | LinkState::Connecting => false,
        });
        // Without an outcome in time, the caller goes by the last one.
        drop(timeout(patience, attempt).await);
        Ok(Some(self.status()).filter(is_current).unwrap_or_default())
    }

    pub async fn connected(&self) -> Result<LinkStatus> {
        let link = self.settled().await?;
        if link.is_connected() { Ok(link) } else { Err(link.trouble()) }
    }

    /// Has the relay carry out an operation.
    pub async fn request(&self, operation: Operation) -> Result<Listing> {
        // The process that holds the connection may exit just as a request is on its way to it.
        for _ in 0..3 {
            self.connected().await?;
            let (reply, outcome) = oneshot::channel();
            let exchange = async {
                self.requests.send(Request { operation: operation.clone(), reply }).await.ok();
                outcome.await
            };
            match timeout(REQUEST_TIME, exchange).await {
                Ok(Ok(outcome)) => return outcome,
                Ok(Err(_dropped)) => {}
                Err(_elapsed) => break,
            }
        }
        Err(unanswered())
    }
}

/// For an operation that may have reached the relay, and so must not be repeated.
fn unanswered() -> Error {
    Error::OperationUnanswered
}
