//! What every sender was shown, set against what every receiver has.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    fs,
    path::PathBuf,
};

use anyhow::{Result, bail};

use super::schedule::Victim;
use crate::{
    disks::Disk,
    mail::{Kind, Label, Person, Report},
};

#[derive(Debug, Default)]
struct Entry {
    /// Known once the sender has accepted it.
    request_id: Option<String>,
    state: String,
    /// How the sender was told that it has failed.
    told: Option<String>,
    /// What made the sender sure that it has not arrived.
    ruled_out: Option<String>,
    has_arrived: bool,
    /// It may have expired without a word to its sender. Sent again, it comes after later mail.
    met_leap: bool,
    /// It may have been turned back while later mail, which was on its way already, was taken.
    met_full_relay: bool,
    was_turned_back: bool,
    is_stray: bool,
}

pub struct Ledger {
    homes: Vec<PathBuf>,
    disks: Vec<Disk>,
    entries: BTreeMap<Label, Entry>,
    /// What each `request_id` stands for in its inbox.
    inboxes: HashMap<(Person, Kind, String), Label>,
    /// Ordered, owed or on its way.
    open: BTreeSet<Label>,
    /// Claims that have yet to be checked.
    called_stored: HashSet<Label>,
    called_delivered: HashSet<Label>,
    pub arrived: usize,
    claims_checked: [usize; 2],
    late_after_leap: usize,
    late_after_full_relay: usize,
    broken: Vec<String>,
}

impl Ledger {
    pub fn new(homes: Vec<PathBuf>) -> Self {
        Self {
            disks: homes.iter().map(|home| Disk::of(home)).collect(),
            homes,
            entries: BTreeMap::new(),
            inboxes: HashMap::new(),
            open: BTreeSet::new(),
            called_stored: HashSet::new(),
            called_delivered: HashSet::new(),
            arrived: 0,
            claims_checked: [0; 2],
            late_after_leap: 0,
            late_after_full_relay: 0,
            broken: Vec::new(),
        }
    }

    pub fn open(&self) -> impl Iterator<Item = Label> {
        self.open.iter().copied()
    }

    /// A clock is leaping past the lifetime of what is on its way. A client tells its user of that,
    /// unless a repeated question has at once put the reply back into the outbox.
    pub fn note_leap(&mut self, whose: Victim) {
        let is_exposed = |label: &&Label| match whose {
            Victim::Relay => true,
            Victim::Client(person) => label.from == person && label.kind == Kind::Reply,
        };
        for label in self.open.iter().filter(is_exposed) {
            self.entries.entry(*label).or_default().met_leap = true;
        }
    }

    pub fn note_full_relay(&mut self) {
        for label in &self.open {
            self.entries.entry(*label).or_default().met_full_relay = true;
        }
    }

    pub fn expect(&mut self, label: Label) {
        self.entries.entry(label).or_default();
        self.update(label);
    }

    fn update(&mut self, label: Label) {
        let entry = &self.entries[&label];
        if entry.has_arrived || entry.told.is_some() || entry.ruled_out.is_some() {
            self.open.remove(&label);
        } else {
            self.open.insert(label);
        }
    }

    /// An order dies with its client. One that was accepted first is reported after the restart.
    pub fn forget_orders(&mut self, client: Person) {
        self.open.retain(|label| {
            label.from != client
                || label.kind == Kind::Reply
                || self.entries[label].request_id.is_some()
        });
    }

    pub fn note(&mut self, report: Report) {
        let label = match report {
            Report::Sent { label, request_id, state, reason } => {
                let entry = self.entries.entry(label).or_default();
                match state.as_str() {
                    "outbox" => entry.was_turned_back |= reason.as_deref() == Some("relay_full"),
                    "stored" => drop(self.called_stored.insert(label)),
                    "expired" | "refused" | "unreachable" => {
                        let told = reason.iter().fold(state.clone(), |all, it| all + ":" + it);
                        if let Some("relay_full" | "rate_limited") = reason.as_deref() {
                            self.broken.push(format!("{label} was given up at a full relay"));
                        }
                        if !matches!(reason.as_deref(), Some("may_have_arrived" | "lost_there")) {
                            entry.ruled_out = Some(told.clone());
                        }
                        entry.told = Some(told);
                    }
                    _ => drop(self.called_delivered.insert(label)),
                }
                (entry.request_id, entry.state) = (Some(request_id), state);
                label
            }
            Report::Denied { label, message } => {
                self.entries.entry(label).or_default().ruled_out = Some(message);
                label
            }
            Report::Got { label, request_id } => {
                let known = self.inboxes.insert((label.to, label.kind, request_id), label);
                let entry = self.entries.entry(label).or_default();
                if !std::mem::replace(&mut entry.has_arrived, true) {
                    self.arrived += 1;
                    if label.kind == Kind::Question {
                        self.expect(label.reply());
                    }
                } else if known.is_none() {
                    self.broken.push(format!("{label} has arrived twice"));
                }
                label
            }
            Report::Stray(label) => {
                self.entries.entry(label).or_default().is_stray = true;
                label
            }
            Report::Wrong(what) => return self.broken.push(what),
            Report::Busy(_) | Report::Done { .. } => return,
        };
        self.update(label);
    }

    fn message_id(&self, label: Label) -> Option<&String> {
        let request_id = self.entries[&label].request_id.clone()?;
        self.disks[label.from].sent.get(&(label.kind, request_id))
    }

    fn is_on_receivers_disk(&self, label: Label) -> bool {
        self.message_id(label).is_some_and(|id| self.disks[label.to].seen.contains(id))
    }

    /// An asker who has been told that a question failed may refuse its reply, which ends that too.
    fn is_unwanted(&self, label: Label) -> bool {
        let question = Label { kind: Kind::Question, from: label.to, to: label.from, ..label };
        label.kind == Kind::Reply && self.entries[&question].told.is_some()
    }

    /// A killed or full receiver stands still, so this catches a claim that ran ahead of it.
    pub fn check_delivered(&mut self) -> Result<()> {
        self.disks.iter_mut().try_for_each(Disk::read)?;
        for label in std::mem::take(&mut self.called_delivered) {
            self.claims_checked[1] += 1;
            if !self.is_on_receivers_disk(label) {
                self.broken.push(format!("{label} was called delivered, and is not in its inbox"));
            }
        }
        self.called_stored.retain(|label| !self.entries[label].has_arrived);
        self.verdict()
    }

    /// For a relay that is down. Its clock may have expired the mail numbered below `from`.
    pub fn check_stored(&mut self, on_relay: &HashSet<String>, from: u64) -> Result<()> {
        self.check_delivered()?;
        for label in std::mem::take(&mut self.called_stored) {
            if label.number < from || self.is_on_receivers_disk(label) || self.is_unwanted(label) {
                continue;
            }
            self.claims_checked[0] += 1;
            if !self.message_id(label).is_some_and(|id| on_relay.contains(id)) {
                self.broken.push(format!("{label} was called stored, and the relay lacks it"));
            }
        }
        self.verdict()
    }

    /// Once nothing moves any more.
    pub fn close(&mut self) -> Result<()> {
        self.check_delivered()?;
        for person in 0..self.homes.len() {
            self.check_inbox(person);
            self.check_order(person);
            self.check_outbox(person);
        }
        for (label, entry) in &self.entries {
            if let (Some(word), true) = (&entry.ruled_out, entry.has_arrived) {
                self.broken.push(format!("{label} has arrived, and its sender was told: {word}"));
            }
            // That is true only once its reply has expired, and has then left its sender's history.
            let has_lost_reply =
                || self.entries.get(&label.reply()).is_some_and(|it| it.told.is_some());
            if entry.told.as_deref() == Some("refused:lost_there") && !has_lost_reply() {
                self.broken
                    .push(format!("{label} is called lost at its receiver, without a cause"));
            }
        }
        for label in &self.open {
            let state = &self.entries[label].state;
            self.broken.push(format!("{label} is lost: its sender last saw {state:?}"));
        }
        self.verdict()
    }

    fn check_inbox(&mut self, person: Person) {
        let mut filed = HashSet::new();
        for (kind, request_id, _) in &self.disks[person].filed {
            let Some(&label) = self.inboxes.get(&(person, *kind, request_id.clone())) else {
                self.broken.push(format!("p{person} has filed {request_id}, and never showed it"));
                continue;
            };
            if !filed.insert(label) {
                self.broken.push(format!("{label} is in its inbox twice"));
            }
        }
        for label in self.inboxes.values().filter(|it| it.to == person && !filed.contains(it)) {
            self.broken.push(format!("{label} was shown, and is not on its receiver's disk"));
        }
        let profile = self.homes[person].join("profile");
        for file in fs::read_dir(profile.join("files")).into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            if !Label::of(&name).is_some_and(|it| it.to_string() == name && filed.contains(&it)) {
                self.broken.push(format!("p{person} keeps the stray file {name:?}"));
            }
        }
    }

    /// Questions and replies share the order in which their sender accepted them. Their numbers
    /// will not do, since a question that comes late is answered late.
    fn check_order(&mut self, person: Person) {
        let mut newest = HashMap::new();
        for (kind, request_id, id) in &self.disks[person].filed {
            let label = self.inboxes.get(&(person, *kind, request_id.clone()));
            let is_mail = |it: &&Label| it.kind != Kind::File && self.entries[it].told.is_none();
            let Some(&label) = label.filter(is_mail) else { continue };
            let Some(&place) = self.disks[label.from].places.get(id) else {
                self.broken.push(format!("{label} has arrived, and its sender has no record"));
                continue;
            };
            let (newest_place, other) = newest.entry(label.from).or_insert((place, label));
            if place >= *newest_place {
                (*newest_place, *other) = (place, label);
            } else if self.entries[&label].met_leap {
                self.late_after_leap += 1;
            } else if self.entries[&label].met_full_relay || self.entries[&label].was_turned_back {
                self.late_after_full_relay += 1;
            } else {
                self.broken.push(format!("{label} has arrived after {other}"));
            }
        }
    }

    /// Mail that a kill kept from being reported is in its sender's own ledger all the same.
    fn check_outbox(&mut self, person: Person) {
        let told =
            self.entries.iter().filter(|(it, entry)| it.from == person && entry.told.is_some());
        let told: HashSet<&String> =
            told.filter_map(|(label, _)| self.message_id(*label)).collect();
        let lost = self.disks[person].sent.iter().filter(|(_, id)| {
            !told.contains(id) && !self.disks.iter().any(|disk| disk.seen.contains(*id))
        });
        let lost = lost.map(|((kind, request_id), _)| {
            format!("p{person} has accepted the {kind:?} {request_id}, and no inbox has it")
        });
        let lost: Vec<String> = lost.collect();
        self.broken.extend(lost);
    }

    fn verdict(&self) -> Result<()> {
        match self.broken.len() {
            0 => Ok(()),
            count => {
                let first = self.broken[..count.min(12)].join("\n  ");
                bail!("the ledger does not balance, in {count} places:\n  {first}")
            }
        }
    }

    pub fn print(&self) {
        let mut fates = BTreeMap::<(Kind, String), usize>::new();
        for (label, entry) in &self.entries {
            let fate = match (&entry.told, &entry.request_id) {
                _ if entry.is_stray => "arrived after its question had left the history".to_owned(),
                _ if entry.has_arrived && entry.was_turned_back => {
                    "arrived after a full relay had refused it".to_owned()
                }
                _ if entry.has_arrived => "arrived".to_owned(),
                (Some(told), _) => format!("sender told {told}"),
                (None, None) => "never accepted".to_owned(),
                (None, Some(_)) => "not arrived".to_owned(),
            };
            *fates.entry((label.kind, fate)).or_default() += 1;
        }
        for ((kind, fate), count) in fates {
            println!("{count:>8}  {kind:?}: {fate}");
        }
        println!("{:>8}  out of order after a leap of a clock", self.late_after_leap);
        println!("{:>8}  out of order after a full relay", self.late_after_full_relay);
        let [stored, delivered] = self.claims_checked;
        println!("{stored:>8}  claims of `stored` checked on a dead relay's disk");
        println!("{delivered:>8}  claims of `delivered` or more checked on the receiver's disk");
    }
}
