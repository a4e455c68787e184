//! Mail on disk. What arrived together for one recipient shares a row, a parcel.
//!
//! SQLite writes each page of small rows again when they are deleted, but frees the pages of a
//! large row unwritten. The index lives in memory, and is rebuilt from the frames' headers.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use bytes::Bytes;
use rusqlite::{Connection, Row, params};
use talk2copilot_protocol::{Envelope, ProfileId, fields};

use crate::hub::{Item, NewMail, Sequence};

/// Frames share a parcel up to this, since taking one out rewrites the others.
const FULL_BYTES: usize = 64 * 1024;

struct Parcel {
    first: Sequence,
    recipient: ProfileId,
    arrived: i64,
    frames: Vec<Bytes>,
}

impl Parcel {
    fn read(row: &Row<'_>) -> anyhow::Result<Self> {
        let (first, last): (Sequence, Sequence) = (row.get(0)?, row.get(1)?);
        let (mut rest, mut frames) = (row.get_ref(4)?.as_blob()?, Vec::new());
        // Each is a copy, so that a frame in a slow reader's queue does not hold its whole parcel.
        while let Some(frame) = fields::take(&mut rest) {
            frames.push(Bytes::copy_from_slice(frame));
        }
        let recipient = row.get::<_, String>(2)?.try_into()?;
        let parcel = Self { first, recipient, arrived: row.get(3)?, frames };
        ensure!(rest.is_empty() && parcel.last() == last, "mail {first} is damaged");
        Ok(parcel)
    }

    /// The one that holds all mail from `first` to `last`.
    fn holding(
        database: &Connection,
        first: Sequence,
        last: Sequence,
    ) -> anyhow::Result<Option<Self>> {
        let mut select = database.prepare_cached(
            "SELECT * FROM parcels
             WHERE first = (SELECT max(first) FROM parcels WHERE first <= ?) AND last >= ?",
        )?;
        select.query_and_then([first, last], Self::read)?.next().transpose()
    }

    fn last(&self) -> Sequence {
        self.first + self.frames.len() as Sequence - 1
    }

    fn frame(&self, sequence: Sequence) -> Option<&Bytes> {
        self.frames.get(usize::try_from(sequence - self.first).ok()?)
    }

    fn takes(&self, sequence: Sequence, mail: &NewMail) -> bool {
        let bytes: usize = self.frames.iter().chain([&mail.frame]).map(Bytes::len).sum();
        (self.last() + 1, &self.recipient, self.arrived)
            == (sequence, &mail.recipient, mail.arrived)
            && bytes <= FULL_BYTES
    }

    fn write(&self, database: &Connection) -> rusqlite::Result<()> {
        let frames = fields::join(&self.frames.iter().map(Bytes::as_ref).collect::<Vec<_>>());
        let row = params![self.first, self.last(), self.recipient.as_str(), self.arrived, frames];
        database
            .prepare_cached("INSERT INTO parcels VALUES (?, ?, ?, ?, ?)")?
            .execute(row)
            .map(drop)
    }
}

pub fn add(database: &Connection, mail: &BTreeMap<Sequence, NewMail>) -> rusqlite::Result<()> {
    let mut parcels: Vec<Parcel> = Vec::new();
    for (&sequence, mail) in mail {
        match parcels.last_mut().filter(|parcel| parcel.takes(sequence, mail)) {
            Some(parcel) => parcel.frames.push(mail.frame.clone()),
            None => parcels.push(Parcel {
                first: sequence,
                recipient: mail.recipient.clone(),
                arrived: mail.arrived,
                frames: vec![mail.frame.clone()],
            }),
        }
    }
    parcels.iter().try_for_each(|parcel| parcel.write(database))
}

pub fn remove(database: &Connection, mut sequences: Vec<Sequence>) -> anyhow::Result<()> {
    sequences.sort_unstable();
    for run in sequences.chunk_by(|one, next| one + 1 == *next) {
        let (first, last) = (run[0], run[run.len() - 1]);
        // The parcels at both ends may hold mail that stays.
        let mut before = Parcel::holding(database, first - 1, first)?;
        let mut after = Parcel::holding(database, last, last + 1)?;
        database
            .prepare_cached("DELETE FROM parcels WHERE first BETWEEN ? AND ?")?
            .execute([before.as_ref().map_or(first, |parcel| parcel.first), last])?;
        if let Some(parcel) = &mut before {
            parcel.frames.truncate((first - parcel.first) as usize);
            parcel.write(database)?;
        }
        if let Some(parcel) = &mut after {
            parcel.frames.drain(..=(last - parcel.first) as usize);
            parcel.first = last + 1;
            parcel.write(database)?;
        }
    }
    Ok(())
}

/// The frames of these, except those that have been removed.
pub fn frames(
    database: &Connection,
    sequences: &[Sequence],
) -> anyhow::Result<Vec<(Sequence, Bytes)>> {
    let (mut frames, mut open) = (Vec::new(), None::<Parcel>);
    for &sequence in sequences {
        if open.as_ref().is_none_or(|parcel| parcel.frame(sequence).is_none()) {
            open = Parcel::holding(database, sequence, sequence)?;
        }
        let frame = open.as_ref().and_then(|parcel| parcel.frame(sequence));
        frames.extend(frame.map(|frame| (sequence, frame.clone())));
    }
    Ok(frames)
}

pub fn index(database: &Connection) -> anyhow::Result<Vec<(Sequence, ProfileId, Item)>> {
    let mut index = Vec::new();
    for parcel in database.prepare("SELECT * FROM parcels")?.query_and_then([], Parcel::read)? {
        let Parcel { first, recipient, arrived, frames } = parcel?;
        for (sequence, frame) in (first..).zip(frames) {
            let bytes = frame.len();
            let envelope =
                Envelope::decode(frame).with_context(|| format!("mail {sequence} is damaged"))?;
            // Passing on is not written down, so after a restart it cannot be ruled out.
            let item = Item { passed_on: true, ..Item::new(envelope.header, bytes, arrived) };
            index.push((sequence, recipient.clone(), item));
        }
    }
    Ok(index)
}
