//! Numbered mail, whose content follows from its label, and what a client reports about it.

use std::fmt;

use rand::{Rng, RngExt, SeedableRng, rngs::StdRng};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub type Person = usize;

pub fn id_of(person: Person) -> String {
    format!("p{person}")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    Question,
    Reply,
    File,
}

/// Numbers rise in the order of sending. A reply has its question's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Label {
    pub number: u64,
    pub kind: Kind,
    pub from: Person,
    pub to: Person,
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}-{}-p{}-p{}", self.kind, self.number, self.from, self.to)
    }
}

impl Label {
    /// From the start of a text, or from a file's name.
    pub fn of(text: &str) -> Option<Self> {
        let mut parts = text.split(' ').next()?.split('-');
        let name = parts.next()?;
        let kinds = [Kind::Question, Kind::Reply, Kind::File];
        let kind = kinds.into_iter().find(|kind| format!("{kind:?}") == name)?;
        let number = parts.next()?.parse().ok()?;
        let mut person = || parts.next()?.strip_prefix('p')?.parse().ok();
        Some(Self { kind, number, from: person()?, to: person()? })
    }

    pub fn reply(self) -> Self {
        Self { kind: Kind::Reply, from: self.to, to: self.from, ..self }
    }

    /// Who began the exchange, and with whom.
    pub fn pair(self) -> (Person, Person) {
        if self.kind == Kind::Reply { (self.to, self.from) } else { (self.from, self.to) }
    }

    fn random(self) -> StdRng {
        StdRng::seed_from_u64(self.number * 3 + self.kind as u64)
    }

    /// Up to 2 KiB, and now and then up to 200.
    pub fn text(self) -> String {
        let (mut random, piece) = (self.random(), format!(" 第{}条", self.number));
        let most = if random.random_ratio(1, 300) { 200 << 10 } else { 2 << 10 };
        format!("{self}{}.", piece.repeat(random.random_range(1..most / piece.len())))
    }

    /// Up to 256 KiB, and now and then up to 2 MiB.
    pub fn bytes(self) -> Vec<u8> {
        let mut random = self.random();
        let most = if random.random_ratio(1, 10) { 2 << 20 } else { 256 << 10 };
        let mut bytes = vec![0; random.random_range(0..most)];
        random.fill_bytes(&mut bytes);
        bytes
    }
}

/// One line of a client's output, after the first. Its input is one label a line, of mail to send.
#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    /// What the sender is shown about its own mail.
    Sent { label: Label, request_id: String, state: String, reason: Option<String> },
    /// The call has failed, so its caller takes it that nothing was sent.
    Denied { label: Label, message: String },
    /// It is in the inbox, with exactly the content of its label.
    Got { label: Label, request_id: String },
    /// This reply has come after its question has left the asker's history.
    Stray(Label),
    /// How many conversations have mail in the outbox or wait for our reply.
    Busy(usize),
    /// What an actor's order with this number has come to.
    Done { call: u64, result: Value },
    /// What must never happen.
    Wrong(String),
}
