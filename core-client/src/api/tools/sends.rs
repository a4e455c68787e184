//! From the input of a tool that sends to a checked draft, and from there to a message.

use std::path::{Path, PathBuf};

use talk2copilot_protocol::{Author, Body};

use super::{Audience, Call, Outcome, ReplyMessage, SendFile, SendMessage, Tools};
use crate::{
    model::{DraftKind, Error, Origin, Query, RequestId, Result},
    sending::{Approval, Checked, Sender, checked_body, checked_keywords},
};

pub(super) async fn message(
    tools: &Tools<'_>,
    input: SendMessage,
    call: Call<'_>,
) -> Result<Outcome> {
    let sent =
        tools.services.sender.send(check_message(tools, &input).await?, author(call)).await?;
    tools.follow(&sent, input.wait_seconds, call).await
}

pub(super) async fn reply(
    tools: &Tools<'_>,
    input: ReplyMessage,
    call: Call<'_>,
) -> Result<Outcome> {
    let checked = check_reply(tools, &input).await?;
    if !tools.capabilities.prompts && tools.services.account.policy()?.require_review {
        return Err(Error::ReviewRequired);
    }
    // The host's own approval shows a reply to one person, and not the rooms that would get it.
    if !tools.capabilities.prompts
        && call.audience == Audience::Model
        && tools
            .services
            .account
            .store
            .read(|it| it.shares().replaced_by(&checked.draft.kind))?
            .is_some()
    {
        return Err(Error::SharedNeedsUser);
    }
    let sent = tools.services.sender.send(checked, author(call)).await?;
    tools.follow(&sent, None, call).await
}

/// The core asks about a model's file itself, since a host's approval of tools can be switched off.
pub(super) async fn file(tools: &Tools<'_>, input: SendFile, call: Call<'_>) -> Result<Outcome> {
    let (account, sender) = (&tools.services.account, &tools.services.sender);
    if !tools.capabilities.prompts && !account.settings()?.send_without_prompt {
        // A profile that is not set up has more to mend than this.
        return Err(account.profile().card().err().unwrap_or(Error::CannotConfirm));
    }
    let checked = check_file(tools, input, call.audience).await?;
    if call.audience == Audience::Person || !tools.capabilities.prompts {
        return tools.follow(&sender.send(checked, author(call)).await?, None, call).await;
    }
    let draft = sender.propose(checked, Origin::Dialog).await?;
    let dialog = Dialog::about(sender, &draft.id);
    let DraftKind::File { source: path, file, .. } = draft.kind else {
        return Err(Error::NotConfirmed);
    };
    let (to, note) = (draft.recipient.id, draft.content.body.text);
    if !account
        .ask(Query::SendFile { to, name: file.name, size: file.size.into(), path, note })
        .await
    {
        return Err(Error::NotConfirmed);
    }
    tools.follow(&dialog.agree(draft.revision).await?, None, call).await
}

pub(super) async fn check_message(tools: &Tools<'_>, input: &SendMessage) -> Result<Checked> {
    let body =
        checked_body(&input.message, input.snippet.as_deref(), input.snippet_language.as_deref())?;
    let body = Body { keywords: checked_keywords(&input.keywords)?, ..body };
    tools
        .services
        .sender
        .checks()
        .question(input.to.as_deref(), input.follows.as_deref(), body)
        .await
}

pub(super) async fn check_reply(tools: &Tools<'_>, input: &ReplyMessage) -> Result<Checked> {
    let body =
        checked_body(&input.message, input.snippet.as_deref(), input.snippet_language.as_deref())?;
    tools.services.sender.checks().reply(&input.request_id, input.correct, body).await
}

pub(super) async fn check_file(
    tools: &Tools<'_>,
    input: SendFile,
    audience: Audience,
) -> Result<Checked> {
    // A model's relative path starts where its host works, and a person's where they stand.
    let folders = match audience {
        Audience::Person => Vec::new(),
        Audience::Model if tools.folders.is_empty() => tools.services.account.environment().folders,
        Audience::Model => tools.folders.clone(),
    };
    let path = locate(&input.path, &folders);
    tools.services.sender.checks().file(input.to.as_deref(), path, input.message).await
}

/// A draft that the user is being asked about. It is discarded unless it leaves.
pub(super) struct Dialog<'a> {
    sender: &'a Sender,
    id: RequestId,
}

impl<'a> Dialog<'a> {
    pub fn about(sender: &'a Sender, id: &RequestId) -> Self {
        Self { sender, id: id.clone() }
    }

    pub async fn agree(self, revision: u32) -> Result<RequestId> {
        self.sender
            .approve(Approval { id: self.id.as_str(), revision: Some(revision), edit: None })
            .await
    }
}

impl Drop for Dialog<'_> {
    fn drop(&mut self) {
        self.sender.discard(self.id.as_str()).ok();
    }
}

/// A model's send has been confirmed by its user.
fn author(call: Call<'_>) -> Author {
    match call.audience {
        Audience::Model => Author::Approved,
        Audience::Person => Author::Person,
    }
}

fn locate(typed: &str, folders: &[PathBuf]) -> PathBuf {
    let home = || Some(std::env::home_dir()?.join(Path::new(typed.trim()).strip_prefix("~").ok()?));
    let spellings =
        [Some(typed.into()), Some(typed.trim().trim_matches(['"', '\'']).into()), home()];
    let places: Vec<PathBuf> = (spellings.into_iter().flatten())
        .flat_map(|path: PathBuf| match folders {
            [] => vec![path],
            folders => folders.iter().map(|folder| folder.join(&path)).collect(),
        })
        .collect();
    places.iter().find(|path| path.exists()).or(places.first()).cloned().unwrap_or_default()
}
