//! From an answer's citations to its anchor.

use std::{ffi::OsStr, ops::Range, time::Duration};

use talk2copilot_protocol::{Citation, Provenance};

use super::{Cited, LineAnchor, Place, text::Text};
use crate::{
    Deadline, LINE_CUT, Workspace,
    git::{Part, Presence, Versions},
    is_received,
};

const ANCHORING_TIME: Duration = Duration::from_secs(10);
/// Ends a quote that has no room for its first line.
const QUOTE_CUT: char = '…';

impl Workspace {
    /// For an answer that has just been written from this very workspace, with its unsaved edits.
    pub fn anchor(&self, provenance: &Provenance) -> LineAnchor {
        self.anchor_as(provenance, true)
    }

    /// For an answer of some time ago. Its lines are taken from its commit if that can be done, and
    /// else known only by their quotes.
    pub fn anchor_stored(&self, provenance: &Provenance) -> LineAnchor {
        self.anchor_as(provenance, false)
    }

    fn anchor_as(&self, provenance: &Provenance, is_new: bool) -> LineAnchor {
        // An answer that cites nothing lists what was read, without quotes.
        if provenance.files.iter().all(|file| file.quote.is_none()) {
            return LineAnchor::default();
        }
        let own = provenance.files.iter();
        let mut left = Vec::from_iter(own.filter(|it| !is_received(&it.path)));
        let (parts, mut ranges) = (Part::with_plain_folders(self), Vec::new());
        let deadline = Deadline::after(ANCHORING_TIME);
        let name = provenance.repository.as_ref().map(OsStr::new);
        let mut named =
            parts.iter().filter(|it| parts.len() == 1 || it.repository.file_name() == name);
        let described = named.next().filter(|_| named.next().is_none());
        for part in &parts {
            let files = Vec::from_iter(left.extract_if(.., |it| part.path_of(&it.path).is_some()));
            if files.is_empty() {
                continue;
            }
            let mut versions = Versions::new(self, part, deadline);
            // A provenance describes one repository, though an answer may cite several.
            let is_described = described.is_some_and(|it| it.repository == part.repository)
                && (provenance.branch.is_some() || provenance.commit.is_some());
            let (branch, commit) = match is_described {
                true => (provenance.branch.clone(), provenance.commit.clone()),
                false => versions.head().unwrap_or_default(),
            };
            let was_clean = is_described && provenance.uncommitted_changes == Some(false);
            let top = part.repository.to_string_lossy().into_owned();
            let origin = Cited { top, branch, commit, ..Cited::default() };
            let mut anchoring = Anchoring { versions, is_new, was_clean };
            ranges.extend(files.into_iter().filter_map(|file| {
                anchoring.range(file, Cited { path: part.path_of(&file.path)?, ..origin.clone() })
            }));
        }
        // Their folder has left the workspace.
        ranges.extend(left.first().map(|_| Cited::default()));
        LineAnchor { ranges }
    }
}

struct Anchoring<'a> {
    versions: Versions<'a>,
    is_new: bool,
    /// The files were as the commit has them.
    was_clean: bool,
}

impl Anchoring<'_> {
    /// None for lines of the past, which cannot change.
    fn range(&mut self, citation: &Citation, cited: Cited) -> Option<Cited> {
        let path = &cited.path;
        if self.versions.presence(path) == Presence::Hidden {
            return citation.commit.is_none().then_some(cited);
        }
        let committed = cited.commit.as_ref().and_then(|id| self.versions.lines_at(id, path));
        let (saved, unsaved) = (self.versions.saved(path), self.versions.unsaved(path));
        let now = unsaved.as_ref().or(saved.as_ref());
        let of = |lines: Option<&Vec<String>>| place_in(lines?, citation);

        let (place, is_sure) = if let Some(past) = &citation.commit {
            let place = of(self.versions.lines_at(past, path).as_ref())?;
            let then = if self.is_new { now } else { committed.as_ref().or(now) };
            (place.find(&Text::of(then?))?, true)
        } else if let Some(place) = of(committed.as_ref().filter(|_| self.was_clean)) {
            (place, true)
        } else if let Some(place) = of(now) {
            let is_as_committed = || {
                committed.as_ref().zip(now).is_some_and(|(then, now)| {
                    then.get(indexes(citation)) == now.get(indexes(citation))
                })
            };
            (place, self.is_new || whole_lines(citation).1 || is_as_committed())
        } else if let Some(place) = of(committed.as_ref()) {
            (place, self.is_new || whole_lines(citation).1)
        } else {
            let (lines, is_all) = whole_lines(citation);
            let Some((place, is_distinctive)) = Place::alone(&lines) else { return Some(cited) };
            (place, is_all && is_distinctive)
        };

        let is_in = |lines: &Vec<String>| place.find(&Text::of(lines)).is_some();
        let saved = saved.filter(|saved| unsaved.is_some() && !is_in(saved));
        Some(Cited {
            is_committed: committed.as_ref().is_some_and(is_in),
            saved: saved.map(|lines| Text::of(&lines).whole()),
            is_sure,
            place: Some(place),
            ..cited
        })
    }
}

fn indexes(citation: &Citation) -> Range<usize> {
    (citation.start_line as usize).saturating_sub(1)..citation.end_line as usize
}

/// None unless `lines` is a version that the citation can have been taken from.
fn place_in(lines: &[String], citation: &Citation) -> Option<Place> {
    let quoted = citation.quote.iter().flat_map(|quote| quote.split('\n'));
    let fits = |(line, quoted): (&String, &str)| match is_cut(quoted) {
        true => {
            let start = quoted.trim_end_matches(QUOTE_CUT);
            start.split(LINE_CUT).all(|piece| line.contains(piece))
        }
        false => line.trim() == quoted.trim(),
    };
    lines.get(indexes(citation))?.iter().zip(quoted).all(fits).then_some(())?;
    Place::of(&Text::of(lines), citation.start_line as usize..citation.end_line as usize + 1)
}

fn is_cut(line: &str) -> bool {
    line.contains(LINE_CUT) || line.ends_with(QUOTE_CUT)
}

/// The first lines as far as the quote has them whole, and whether those are all that is cited.
fn whole_lines(citation: &Citation) -> (Vec<String>, bool) {
    let quoted = citation.quote.iter().flat_map(|quote| quote.split('\n'));
    let lines = Vec::from_iter(quoted.take_while(|line| !is_cut(line)).map(str::to_owned));
    let is_all = lines.len() == indexes(citation).len();
    (lines, is_all)
}
