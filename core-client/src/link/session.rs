//! One logged-in connection. It moves frames; `mail` decides what they mean.

use std::time::Duration;

use futures_util::FutureExt;
use talk2copilot_protocol::{
    Availability, Class, Envelope, FromRelay, Operation, ToRelay, Visibility,
};
use tokio::{
    sync::mpsc,
    task::yield_now,
    time::{Instant, sleep_until},
};
use tokio_tungstenite::tungstenite::{self, Message};

use super::{
    Link, RelaySetup, Request, Waiting,
    check_schedule::CheckSchedule,
    keeper::Experience,
    liveness::{self, IdleCuts, Pings},
    login,
    publisher::Publisher,
    queue::Queue,
    requests::{OpenRequests, Requester},
    target::Target,
    wire::Wire,
};
use crate::{
    account::Account,
    clock::system_time,
    failpoint,
    mail::{
        Directory, Mailer,
        answers::RoundStep,
        inbox,
        outbox::{self, Receipt},
        routes,
    },
    model::{Cause, Error, LinkState, Millis, News, RelayTrust, Result},
    store::{Topics, lock},
};

/// Frames that are taken in one go, so that a burst of presence costs one commit.
const BURST: usize = 256;
/// How long a closing client goes on telling room mates of its answers. The next one does the rest.
const LAST_ROUND_TIME: Duration = Duration::from_secs(2);

pub(super) enum Ended {
    Closing,
    /// Address, tokens, card or route have changed.
    Outdated,
}

struct Session<'a> {
    link: &'a Link,
    account: &'a Account,
    target: &'a Target,
    relay_version: String,
    wire: Wire,
    mailer: Mailer<'a>,
    directory: Directory,
    last_heard: Millis,
    pings: Pings,
    caught_up: bool,
    /// Mail waits for the pending operations, since it may need a room that is yet to be joined.
    is_ready_for_mail: bool,
    took_mail: bool,
    presence: (Visibility, Availability),
    queue: Queue,
    checks: CheckSchedule,
    publisher: Publisher,
    /// When a question to a repository next goes on for want of an answer.
    turn_ends: Option<Millis>,
    /// The counter of the newest status sent, and of the newest sent before the last ping.
    status_sent: u32,
    status_pinged: u32,
    requests: OpenRequests,
}

pub(super) async fn run(
    link: &Link,
    target: &Target,
    first_attempt: bool,
    requests: &mut mpsc::Receiver<Request>,
    experience: &mut Experience,
) -> Result<Ended> {
    let account = &*link.account;
    let excluded_before = account.policy()?.exclude;
    let opening = async {
        if target.relay.trust == RelayTrust::FirstSight {
            return RelaySetup(account).seen_relay().await.map(|_| None);
        }
        match Session::open(link, target, first_attempt, &experience.idle_cuts).await {
            Err(Error::TlsRequired) if !target.relay.address.is_tls() => RelaySetup(account)
                .move_to_tls()
                .await
                .map(|_| None)
                .map_err(|_| Error::TlsRequired),
            opened => opened.map(Some),
        }
    };
    let mut session = tokio::select! {
        session = opening => match session? {
            Some(session) => session,
            None => return Ok(Ended::Outdated),
        },
        () = target.outdated(account) => return Ok(Ended::Outdated),
        () = link.closing.cancelled() => return Ok(Ended::Closing),
    };
    // A one-shot command would end before anything else had applied a new policy to the topics.
    if account.policy()?.exclude != excluded_before {
        crate::account::details::follow_files(account, false).await?;
        if target.is_outdated(account) {
            return session.say_goodbye().await.map(|()| Ended::Outdated);
        }
    }
    let outcome = session.serve(requests).await;
    experience.was_useful = session.caught_up || session.took_mail;
    if let Err(Error::ConnectionLost { .. }) = outcome {
        experience.idle_cuts.note_loss(system_time() - session.last_heard);
    }
    session.requests.give_up();
    outcome
}

impl<'a> Session<'a> {
    async fn open(
        link: &'a Link,
        target: &'a Target,
        first_attempt: bool,
        idle_cuts: &IdleCuts,
    ) -> Result<Self> {
        let account = &*link.account;
        let tokens = account.tokens().read(&target.relay.address).await?;
        if first_attempt
            && tokens.token.is_some()
            && login::is_online(&target.route, &tokens, &target.card.id).await
        {
            account.lender.tell(&News::IdOnline { id: target.card.id.clone() });
        }
        let (mut socket, challenge) = login::greet(&target.route, &tokens).await?;
        link.update(|status| status.relay_version = Some(challenge.version.clone()));
        let presence = link.presence()?;
        let welcome =
            login::log_in(&mut socket, &challenge, target, tokens, presence.clone()).await?;
        RelaySetup(account).keep_policy(&target.relay.address, welcome.policy)?;
        RelaySetup(account).change_relay(&target.relay, |relay| {
            (relay.invite, relay.was_reached) = (None, true)
        })?;
        link.update(|status| (status.admin, status.by_key) = (welcome.admin, welcome.by_key));

        let inherited = account.store.read(|records| records.messages().sending())?;
        let mailer = Mailer {
            inherited: inherited.into_iter().map(|mail| mail.delivery.wire_id).collect(),
            account,
            relay: challenge.relay,
            id: &target.card.id,
            identity: &target.identity,
            mail_lifetime: Duration::from_secs(welcome.mail_lifetime_seconds),
        };
        let directory = Directory::open(&mailer, &target.relay.address)?;
        lock(&link.transfers).reconnected();
        let status_told = account.store.read(|records| records.questions().status_told())?;
        Ok(Self {
            link,
            account,
            target,
            relay_version: challenge.version,
            wire: Wire(socket),
            mailer,
            directory,
            last_heard: system_time(),
            pings: idle_cuts.pings(Instant::now()),
            caught_up: false,
            is_ready_for_mail: false,
            took_mail: false,
            presence,
            queue: Queue::default(),
            checks: CheckSchedule::at_log_in(account.clock.instant()),
            publisher: Publisher::at_log_in(account.clock.instant()),
            turn_ends: None,
            status_sent: status_told,
            status_pinged: status_told,
            requests: OpenRequests::default(),
        })
    }

    async fn serve(&mut self, requests: &mut mpsc::Receiver<Request>) -> Result<Ended> {
        let topics =
            Topics::ACCOUNT | Topics::PEOPLE | Topics::OUTBOX | Topics::STATUSES | Topics::LINK;
        let topics = topics | Topics::WAITS | Topics::ROUTES | Topics::SHARES;
        let changes = self.account.store.changes.subscribe(topics);
        self.account.store.changes.tell(Topics::ACCOUNT);
        loop {
            let has_chunk =
                self.caught_up && self.queue.is_empty() && lock(&self.link.transfers).has_frame();
            let takes_requests = self.caught_up && !self.requests.is_full();
            self.checks.add(self.directory.returned.drain());
            let next_check = self.checks.due_at().filter(|_| self.is_ready_for_mail);
            if std::mem::take(&mut self.directory.has_moved) {
                self.publisher.note_members_changed(self.account.clock.instant());
            }
            // Mail goes first, however many room mates are still to get a shared answer.
            let may_publish = self.is_ready_for_mail && self.queue.is_empty();
            let next_share = may_publish.then(|| self.publisher.wakes_at());
            tokio::select! {
                frame = self.wire.next() => self.take_burst(frame).await?,
                topics = changes.next() => {
                    if topics.overlaps(Topics::ACCOUNT) && self.target.is_outdated(self.account) {
                        return self.say_goodbye().await.map(|()| Ended::Outdated);
                    }
                    if topics.overlaps(Topics::WAITS) {
                        self.checks.add_everyone();
                    }
                    self.note_shares_among(topics);
                    self.catch_up_with_records(topics).await?;
                }
                () = self.account.clock.sleep_until_instant(next_check) => self.send_checks().await?,
                () = self.account.clock.sleep_until(self.turn_ends) => {
                    self.turn_ends = None;
                    self.catch_up_with_records(Topics::ROUTES).await?;
                }
                Some(Request { operation, reply }) = requests.recv(), if takes_requests => {
                    // A caller that has given up must not find its operation done later.
                    if !reply.is_closed() {
                        self.ask(operation, Requester::Caller(reply)).await?;
                    }
                }
                () = sleep_until(self.pings.due()) => self.ping().await?,
                () = async {}, if !self.queue.is_empty() => self.send_next().await?,
                () = async {}, if has_chunk => {
                    let frame = lock(&self.link.transfers).next_frame(&self.mailer)?;
                    self.wire.send_sealed(frame).await?;
                }
                () = self.account.clock.sleep_until_instant(next_share) => self.publish().await?,
                () = self.link.transfers_tended.notified() => {}
                () = self.link.closing.cancelled() => {
                    self.note_shares_among(changes.take());
                    return self.finish().await.map(|()| Ended::Closing);
                }
            }
        }
    }

    async fn take_burst(&mut self, first: Option<tungstenite::Result<Message>>) -> Result<()> {
        self.take(first).await?;
        for _ in 1..BURST {
            let ready = self.directory.has_changes().then(|| self.wire.next().now_or_never());
            let Some(frame) = ready.flatten() else { break };
            self.take(frame).await?;
        }
        self.directory.commit(&self.mailer)
    }

    async fn take(&mut self, frame: Option<tungstenite::Result<Message>>) -> Result<()> {
        let close = match frame.transpose().map_err(login::broken)? {
            Some(Message::Close(close)) => close,
            None => None,
            Some(message) => {
                self.last_heard = system_time();
                return match message {
                    // A frame that this release cannot parse is as good as one it does not know.
                    Message::Text(json) => {
                        self.take_control(serde_json::from_str(&json).unwrap_or(FromRelay::Unknown))
                            .await
                    }
                    Message::Binary(bytes) => self.take_envelope(bytes).await,
                    Message::Ping(_) if self.pings.joins_relays(Instant::now()) => {
                        self.ping().await
                    }
                    Message::Pong(_) => self.note_statuses_told(self.status_pinged),
                    _ => Ok(()),
                };
            }
        };
        Err(login::closed(close, None, self.mailer.id, &self.relay_version))
    }

    async fn take_control(&mut self, frame: FromRelay) -> Result<()> {
        let Some(frame) = self.directory.take(frame) else { return Ok(()) };
        self.directory.commit(&self.mailer)?;
        match frame {
            FromRelay::CaughtUp => {
                self.caught_up = true;
                (self.link.decide_questions)()?;
                self.catch_up_with_records(Topics::ALL).await
            }
            FromRelay::Stored { id } if self.publisher.note_receipt(&self.mailer, id, true)? => {
                Ok(())
            }
            FromRelay::Refused { id, .. }
                if self.publisher.note_receipt(&self.mailer, id, false)? =>
            {
                Ok(())
            }
            FromRelay::Stored { id } => outbox::note_receipt(&self.mailer, id, Receipt::Stored),
            FromRelay::Refused { id, refusal, maybe_delivered } => {
                self.queue.note_refusal(id);
                let receipt = Receipt::Refused { code: refusal.code, maybe_delivered };
                outbox::note_receipt(&self.mailer, id, receipt)
            }
            FromRelay::Expired { id, maybe_delivered } => {
                outbox::note_receipt(&self.mailer, id, Receipt::Expired { maybe_delivered })
            }
            FromRelay::Waiting { id, questions } => {
                self.link.note_waiting(Waiting { id, questions });
                Ok(())
            }
            FromRelay::Done { request, listing, more } => {
                self.requests.add_part(request, listing)?;
                if more { Ok(()) } else { self.answer(request, Ok(())) }
            }
            FromRelay::Denied { request, refusal } => self.answer(request, Err(refusal.into())),
            _ => Ok(()),
        }
    }

    async fn take_envelope(&mut self, frame: bytes::Bytes) -> Result<()> {
        failpoint::reach("link");
        self.directory.commit(&self.mailer)?;
        let Ok(envelope) = Envelope::decode(frame) else { return Ok(()) };
        let header = &envelope.header;
        if header.class == Class::Chunk {
            lock(&self.link.transfers).take(&self.mailer, &envelope, self.link.visibility())?;
            // At once, or the sender would wait for acknowledgements behind a run of chunks.
            return self.send_signals().await;
        }
        // The status goes first: once the relay has the acknowledgement, it has the status too.
        self.wire.send_sealed(inbox::receive(&self.mailer, &envelope)?).await?;
        self.took_mail = true;
        let status = header.class == Class::Status;
        self.wire.send_control(ToRelay::Ack { from: header.peer_key, id: header.id, status }).await
    }

    /// Sends whatever the records hold under `topics` that the relay has not had on this connection.
    async fn catch_up_with_records(&mut self, topics: Topics) -> Result<()> {
        if liveness::is_dead(&mut self.last_heard, system_time()) {
            return Err(Error::ConnectionLost { cause: Cause::RelaySilent });
        }
        let is_general = topics.overlaps(Topics::ACCOUNT | Topics::PEOPLE | Topics::LINK);
        if is_general {
            self.tell_presence().await?;
            self.is_ready_for_mail = self.caught_up && self.carry_out_pending_operations().await?;
        }
        if !self.is_ready_for_mail {
            return Ok(());
        }
        if is_general || topics.overlaps(Topics::STATUSES) {
            for (counter, status) in outbox::statuses_since(&self.mailer, self.status_sent)? {
                self.wire.send_sealed([status]).await?;
                self.status_sent = counter;
            }
        }
        if is_general || topics.overlaps(Topics::ROUTES) {
            self.turn_ends = routes::advance(&self.mailer)?;
        }
        if is_general {
            // Before it counts as connected, after which a command may end at once.
            self.send_checks().await?;
            self.queue.set_due(outbox::all_due(&self.mailer)?);
            self.link
                .update(|status| (status.state, status.problem) = (LinkState::Connected, None));
        } else if topics.overlaps(Topics::OUTBOX) {
            self.queue.add_due(outbox::newly_due(&self.mailer)?);
        }
        Ok(())
    }

    async fn tell_presence(&mut self) -> Result<()> {
        let (visibility, availability) = self.link.presence()?;
        if self.presence == (visibility, availability.clone()) {
            return Ok(());
        }
        self.presence = (visibility, availability.clone());
        self.wire.send_control(ToRelay::Presence { visibility, availability }).await
    }

    /// Starts the next one, and says whether all are done.
    async fn carry_out_pending_operations(&mut self) -> Result<bool> {
        let pending = self.account.store.read(|records| records.state())?.pending_operations;
        let Some(next) = pending.into_iter().next() else { return Ok(true) };
        if !self.requests.has_pending_operation() {
            self.ask(next.clone(), Requester::Pending(next)).await?;
        }
        Ok(false)
    }

    async fn send_next(&mut self) -> Result<()> {
        let parcel = self.queue.pop();
        let frame = parcel.map(|parcel| outbox::seal(&self.mailer, &parcel)).transpose()?;
        self.wire.send_sealed(frame.flatten()).await
    }

    fn note_shares_among(&mut self, topics: Topics) {
        if topics.overlaps(Topics::SHARES) {
            self.publisher.note_shares_changed(self.account.clock.instant());
        }
    }

    async fn publish(&mut self) -> Result<()> {
        // A round seals for seconds on end, and the answerer may be waiting for this very thread.
        yield_now().await;
        match self.publisher.step(&self.mailer)? {
            (RoundStep::ListMembers(room), round) => {
                self.ask(Operation::ListMembers { room }, Requester::Round(round)).await
            }
            (RoundStep::Send(frame), _) => self.wire.send_sealed([frame]).await,
            (RoundStep::Nothing, _) => Ok(()),
        }
    }

    async fn send_checks(&mut self) -> Result<()> {
        let checks = self.checks.take(&self.mailer)?;
        self.wire.send_sealed(checks).await
    }

    async fn send_signals(&mut self) -> Result<()> {
        loop {
            let signal = lock(&self.link.transfers).next_signal(&self.mailer);
            let Some(signal) = signal else { return Ok(()) };
            self.wire.send_sealed([signal]).await?;
        }
    }

    async fn ping(&mut self) -> Result<()> {
        self.pings.note_sent(Instant::now());
        self.directory.commit(&self.mailer)?;
        self.queue.retry_turned_back(|_| true);
        self.catch_up_with_records(Topics::ALL).await?;
        self.status_pinged = self.status_sent;
        self.wire.ping().await
    }

    /// Statuses get no receipt, but the relay reads in order: its pong or its close shows that it
    /// has what came before. The rest are sent again on the next connection.
    fn note_statuses_told(&self, counter: u32) -> Result<()> {
        self.account.store.write(|records| records.questions().note_status_told(counter))
    }

    async fn ask(&mut self, operation: Operation, requester: Requester) -> Result<()> {
        let frame = self.requests.add(operation, requester);
        self.directory.is_leaving = self.requests.leaves_a_room();
        self.wire.send_control(frame).await
    }

    fn answer(&mut self, request: u64, outcome: Result<()>) -> Result<()> {
        let Some((requester, listing)) = self.requests.close(request) else {
            return Ok(());
        };
        self.directory.is_leaving = self.requests.leaves_a_room();
        match requester {
            Requester::Caller(caller) => drop(caller.send(outcome.map(|()| listing))),
            Requester::Round(round) => {
                self.publisher.note_members(round, outcome.ok().map(|()| listing.members))
            }
            Requester::Pending(operation) => {
                let by = (&self.target.relay.address, &self.target.card.id);
                let failure = outcome.err();
                self.account.store.write(|records| {
                    records.update(|state| state.finish_operation(&operation, by, failure))
                })?;
            }
        }
        Ok(())
    }

    /// Leaves nothing behind that a one-shot command should have sent.
    async fn finish(&mut self) -> Result<()> {
        (self.link.decide_questions)()?;
        self.catch_up_with_records(Topics::ALL).await?;
        while !self.queue.is_empty() {
            self.send_next().await?;
        }
        lock(&self.link.transfers).tend(self.account, self.link.status().state)?;
        self.send_signals().await?;
        let (clock, end) = (&self.account.clock, Instant::now() + LAST_ROUND_TIME);
        while self.is_ready_for_mail && self.publisher.has_work(clock.instant()) {
            tokio::select! {
                biased;
                () = sleep_until(end) => break,
                () = clock.sleep_until_instant(Some(self.publisher.wakes_at())) => self.publish().await?,
                frame = self.wire.next() => self.take_burst(frame).await?,
            }
        }
        while !self.requests.is_empty() {
            let frame = self.wire.next().await;
            self.take_burst(frame).await?;
        }
        self.say_goodbye().await
    }

    async fn say_goodbye(&mut self) -> Result<()> {
        if self.wire.close().await? {
            self.note_statuses_told(self.status_sent)?;
        }
        Ok(())
    }
}
