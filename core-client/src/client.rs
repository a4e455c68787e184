//! One open profile. It wires the services together, runs their tasks, and hands out handles.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    account::{Account, Connectivity, Lender, details},
    answering::Answerer,
    api::{
        self, Answering, Answers, Audit, Colleagues, Configuration, Conversations, Doctor, Files,
        Host, Options, Profile, Profiles, Relay, Review, Rooms, Services, Status, Updates,
        WordedHost, bridge::Bridge, catch_panic, tools::Tools,
    },
    freshness,
    link::{self, ConnectionMode, Link},
    mail::history,
    model::Result,
    sending::Sender,
    store::lock,
    text::Reader,
};

/// How long a closing client may take to say goodbye to the relay.
const CLOSING_TIME: Duration = Duration::from_secs(4);
const RESTART_PAUSE: Duration = Duration::from_secs(2);

pub struct Client {
    services: Arc<Services>,
    closing: CancellationToken,
    closed: CancellationToken,
    tasks: TaskTracker,
    /// The newest notice that had been shown before this client opened, until it has a desktop.
    shown_before: Mutex<Option<i64>>,
}

impl Client {
    /// Opens the profile, making a key and an id at first use. Needs a multi-threaded runtime.
    /// The client runs until [`Client::close`].
    pub fn open(options: Options, host: Arc<dyn Host>) -> Result<Arc<Self>> {
        let Options { places, mode, environment, unreviewed, voice, clock } = options;
        let (host, closing) = (Arc::new(WordedHost { host, voice }), CancellationToken::new());
        let account =
            Arc::new(Account::open(places, environment, unreviewed, clock, host.clone())?);
        let connectivity = Arc::<Connectivity>::default();
        let stays_online = mode == ConnectionMode::Resident;
        let answerer = Arc::new(Answerer::new(account.clone(), connectivity.clone(), stays_online));
        let decider = answerer.clone();
        let decide = Box::new(move || decider.decide_now());
        let link =
            Arc::new(Link::new(account.clone(), mode, connectivity, decide, closing.clone()));
        let sender = Sender::new(account.clone(), link.clone());
        let services = Arc::new(Services { account, link, sender, answerer, host, voice });

        let last_shown = || services.account.store.read(|records| records.notices().last_shown());
        let shown_before = (mode == ConnectionMode::Resident).then(last_shown).transpose()?.into();
        let (closed, tasks) = (CancellationToken::new(), TaskTracker::new());
        let client = Self { services, closing, closed, tasks, shown_before };
        if mode != ConnectionMode::Offline {
            // The answerer's task meets the same failure, and reports it.
            client.services.answerer.prepare_card().ok();
            client.supervise(|services, _| link::keep_connected(services.link.clone()));
            client.supervise(|services, closing| services.answerer.clone().run(closing));
            client.supervise(|services, closing| {
                history::keep_trimmed(services.account.clone(), closing)
            });
        }
        if mode == ConnectionMode::Resident {
            if voice.reader == Reader::Editor {
                client.supervise(api::mark_window_open);
            }
            client.supervise(api::announce_notices);
            client.supervise(api::report_changes);
            client.supervise(|services, closing| {
                let work = freshness::keep_checked(services.account.clone());
                async move { closing.run_until_cancelled(work).await.unwrap_or(Ok(())) }
            });
            client.supervise(|services, closing| {
                details::watch_files(services.account.clone(), closing)
            });
            client.supervise(|services, closing| async move {
                services.answerer.all_hidden.watch(closing).await
            });
        }
        Ok(Arc::new(client))
    }

    /// Has a resident client raise the questions and drafts that need a person on this desktop.
    /// Only the first call counts.
    pub fn lend_desktop(&self, desktop: Arc<dyn api::Desktop>) {
        let Some(seen) = lock(&self.shown_before).take() else { return };
        self.supervise(move |services, closing| {
            let work = api::notify_desktop(services, desktop.clone(), seen);
            async move { closing.run_until_cancelled(work).await.unwrap_or(Ok(())) }
        });
    }

    /// Says goodbye to the relay and hands the profile on to its next process.
    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        if tokio::time::timeout(CLOSING_TIME, self.tasks.wait()).await.is_err() {
            self.closed.cancel();
        }
        self.services.answerer.hand_over();
    }

    /// As things stand, without waiting for the relay.
    pub fn status(&self) -> Result<Status> {
        Status::of(&self.services)
    }

    pub fn answering(&self) -> Answering<'_> {
        Answering(&self.services)
    }

    pub fn answers(&self) -> Answers<'_> {
        Answers(&self.services)
    }

    pub fn audit(&self) -> Audit<'_> {
        Audit(&self.services)
    }

    pub fn bridge(&self) -> Bridge<'_> {
        Bridge(&self.services)
    }

    pub fn colleagues(&self) -> Colleagues<'_> {
        Colleagues(&self.services)
    }

    pub fn configuration(&self) -> Configuration<'_> {
        Configuration(&self.services)
    }

    pub fn conversations(&self) -> Conversations<'_> {
        Conversations(&self.services)
    }

    pub fn doctor(&self) -> Doctor<'_> {
        Doctor(&self.services)
    }

    pub fn files(&self) -> Files<'_> {
        Files(&self.services)
    }

    pub fn profile(&self) -> Profile<'_> {
        Profile(&self.services)
    }

    pub fn profiles(&self) -> Profiles<'_> {
        Profiles(&self.services)
    }

    pub fn relay(&self) -> Relay<'_> {
        Relay(&self.services)
    }

    pub fn review(&self) -> Review<'_> {
        Review(&self.services)
    }

    pub fn rooms(&self) -> Rooms<'_> {
        Rooms(&self.services)
    }

    pub fn updates(&self) -> Updates<'_> {
        Updates(&self.services)
    }

    pub fn tools(&self) -> Tools<'_> {
        Tools::new(&self.services)
    }

    /// A spawned task that fails or panics would otherwise end without a word.
    fn supervise<Work>(
        &self,
        start: impl Fn(Arc<Services>, CancellationToken) -> Work + Send + 'static,
    ) where
        Work: Future<Output = Result<()>> + Send + 'static,
    {
        let (services, closing) = (self.services.clone(), self.closing.clone());
        self.tasks.spawn(self.closed.clone().run_until_cancelled_owned(async move {
            let mut reported = None;
            while let Err(error) = catch_panic(start(services.clone(), closing.clone())).await {
                // A lasting cause, such as a removed folder, would otherwise fill the log.
                if reported.replace(error.clone()).as_ref() != Some(&error) {
                    services.host.report(&error);
                }
                let pause = services.account.clock.sleep(RESTART_PAUSE);
                if closing.run_until_cancelled(pause).await.is_none() {
                    break;
                }
            }
        }));
    }
}
