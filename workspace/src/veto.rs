//! The host's say on each file whose lines would be shown, such as Copilot's content exclusion.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use super::{Deadline, Workspace, folder::Folder};

/// For the host's word on all the files that one ranking, or one choice of topics, would use.
pub(super) const VETO_TIME: Duration = Duration::from_secs(20);

pub(super) struct Veto {
    is_excluded: Box<dyn Fn(&Path) -> bool + Send + Sync>,
    /// Asking is slow, and a workspace lasts for one answer only.
    verdicts: Mutex<HashMap<PathBuf, bool>>,
}

impl Workspace {
    /// `is_excluded` gets a file's path under its folder as that was given to [`Workspace::open`].
    pub fn with_veto(
        mut self,
        is_excluded: impl Fn(&Path) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.veto = Some(Veto { is_excluded: Box::new(is_excluded), verdicts: Mutex::default() });
        self
    }

    pub(super) fn is_vetoed(&self, folder: &Folder, name: &str) -> bool {
        self.is_vetoed_by(folder, name, None)
    }

    /// After the deadline the host is asked no more, and a file without a verdict is left out. The
    /// files that the colleague has sent are none of the host's.
    pub(super) fn is_vetoed_by(
        &self,
        folder: &Folder,
        name: &str,
        deadline: Option<Deadline>,
    ) -> bool {
        let Some(veto) = self.veto.as_ref().filter(|_| folder.root.received.is_none()) else {
            return false;
        };
        let path = folder.root.given_path.join(&folder.path).join(name);
        let verdicts = || veto.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        let known = verdicts().get(&path).copied();
        known.or(deadline.is_some_and(Deadline::passed).then_some(true)).unwrap_or_else(|| {
            let verdict = (veto.is_excluded)(&path);
            verdicts().insert(path, verdict);
            verdict
        })
    }
}
