//! Finds the definitions that fit a question, with no model.
//!
//! The index picks the likeliest files. Those are read as they are now, and cut at their
//! definitions. The sections are ranked, and the best that fit are written into a page.

pub(crate) mod definitions;
mod evidence;
mod files;
mod index;
mod passages;
mod postings;
pub(crate) mod purpose;
pub(crate) mod query;
mod selection;
pub(crate) mod words;

pub use self::index::Index;
use self::{
    evidence::{Clues, WeighedFile},
    query::Query,
    selection::Selection,
};
pub(crate) use self::{
    index::{Catalogue, text_of},
    purpose::Purpose,
};
use crate::{Deadline, Workspace, page::Page, veto::VETO_TIME, walk::in_parallel};

/// Writes the code that best fits the words, and gives the note that has to follow it.
pub(crate) fn show_code(
    workspace: &Workspace,
    catalogue: &Catalogue,
    (question, keywords): (&str, &[String]),
    page: &mut Page,
) -> &'static str {
    let query = Query::new(question, keywords);
    let (candidates, clues) = files::candidates(catalogue, &query);
    let clues = Clues { clues: &clues, query: &query };
    let (texts, _) =
        in_parallel(&candidates, || false, |it| it.file.text(it.folder).unwrap_or_default());
    let read = Vec::from_iter(candidates.iter().zip(&texts));
    let (files, _) = in_parallel(&read, || false, |(candidate, text)| clues.weigh(candidate, text));
    let deadline = Deadline::after(VETO_TIME);
    let may_show = |WeighedFile { candidate, .. }: &WeighedFile| {
        !workspace.is_vetoed_by(candidate.folder, &candidate.file.name, Some(deadline))
    };
    let mut selection = Selection::new(&files, &clues, &may_show, page.left());
    selection.choose(&passages::ranked(&files, may_show));
    match (selection.write(page), catalogue.complete && !deadline.passed()) {
        (_, false) => "[Cut: not every file could be ranked. Use search and read_file for more.]",
        (true, true) => {
            "[This is only what ranks best. Use find_code, search and read_file for more.]"
        }
        (false, true) => {
            "[Nothing ranks for these words. Try find_code with identifiers or English terms, or search.]"
        }
    }
}
