//! What has to hold before anything is proposed or sent.

use std::path::{Path, PathBuf};

use talk2copilot_guard::{Finding, scan};
use talk2copilot_protocol::{
    Author, Body, FILES_CAPABILITY, ProfileId,
    limits::{KEYWORD_CHARS, KEYWORDS, MESSAGE_BYTES},
    split_keywords,
};

use super::{
    questions::{correctable, forwardable, repliable},
    recipients::{Destination, Recipients},
};
use crate::{
    account::{Account, blocking, workspace},
    link::Link,
    mail::transfers::{Inspected, inspect, inspect_again},
    model::{
        Addressee, Cause, Content, Counterpart, Dealing, Draft, DraftKind, Error, Mail, Objection,
        Part, RequestId, Result, addressee,
    },
};

const LANGUAGE_CHARS: usize = 40;

/// A draft that has passed every check but the secret guard's and the user's.
pub(crate) struct Checked {
    pub draft: Draft,
    pub(super) file: Option<Inspected>,
    pub(super) declines: bool,
    pub referred_to: Option<ProfileId>,
    /// The referred question that this one sends on.
    pub(super) forwards: Option<RequestId>,
}

pub(crate) struct Checks<'a> {
    pub(super) account: &'a Account,
    pub(super) link: &'a Link,
}

pub(crate) fn checked_body(
    text: &str,
    snippet: Option<&str>,
    language: Option<&str>,
) -> Result<Body> {
    if text.trim().is_empty() {
        return Err(Error::EmptyMessage);
    }
    let snippet = snippet.filter(|snippet| !snippet.is_empty());
    let language = language.map(str::trim).filter(|name| !name.is_empty() && snippet.is_some());
    if language.is_some_and(|name| name.chars().count() > LANGUAGE_CHARS) {
        return Err(Error::InvalidInput { cause: Cause::LongLanguage { limit: LANGUAGE_CHARS } });
    }
    let body = Body {
        text: text.to_owned(),
        snippet: snippet.map(str::to_owned),
        snippet_language: language.map(str::to_owned),
        keywords: Vec::new(),
    };
    match body.bytes() {
        ..=MESSAGE_BYTES => Ok(body),
        bytes => Err(Error::TooLarge { bytes }),
    }
}

/// Single words, each once, however they were given.
pub(crate) fn checked_keywords(given: &[String]) -> Result<Vec<String>> {
    // Once they are split, a password is no longer beside its name, which the guard goes by.
    if let Some(Finding { kind, line }) = given.iter().find_map(|each| scan(each)) {
        return Err(Error::SecretFound { part: Part::Keywords, kind, line });
    }
    let mut words = Vec::<String>::new();
    for word in given.iter().flat_map(|each| split_keywords(each)) {
        // Some models write the whole list, brackets and all, into one string.
        let word = word.trim_start_matches("[\"").trim_end_matches("\"]").trim_matches('"');
        if !matches!(word, "" | "[" | "]" | "[]") && !words.iter().any(|known| known == word) {
            words.push(word.to_owned());
        }
        if words.len() > KEYWORDS || word.chars().count() > KEYWORD_CHARS {
            let cause = Cause::TooManyKeywords { limit: KEYWORDS, characters: KEYWORD_CHARS };
            return Err(Error::InvalidInput { cause });
        }
    }
    Ok(words)
}

/// A file and a decline may go without a text.
fn checked_note(note: Option<String>) -> Result<Body> {
    let note = note.filter(|note| !note.trim().is_empty());
    note.map_or(Ok(Body::default()), |note| checked_body(&note, None, None))
}

impl Checks<'_> {
    /// `follows` is the id of an earlier question, as it was typed.
    pub async fn question(
        &self,
        to: Option<&str>,
        follows: Option<&str>,
        body: Body,
    ) -> Result<Checked> {
        let (recipients, to) = (self.recipients().await?, to.filter(|to| !to.trim().is_empty()));
        let Destination { recipient, route, follows } =
            match follows.filter(|id| !id.trim().is_empty()) {
                Some(earlier) => recipients.of_follow_up(to, earlier)?,
                None => recipients.of_question(to, &body)?,
            };
        let checked = self.checked(DraftKind::Question, recipient, body);
        Ok(Checked { draft: Draft { route, follows, ..checked.draft }, ..checked })
    }

    /// The same question again, for whomever its recipient has referred it to.
    pub async fn forward(&self, request_id: &str) -> Result<Checked> {
        let recipients = self.recipients().await?;
        let (question, to, body) = self.account.store.read(|records| {
            let (question, to) = forwardable(records, request_id)?;
            let body = records.messages().content(question.id())?.body;
            Ok((question, to, body))
        })?;
        let recipient = recipients.of_referral(&to, &question.peer().id)?;
        let forwards = Some(question.message.id);
        Ok(Checked { forwards, ..self.checked(DraftKind::Question, recipient, body) })
    }

    /// The same again for an answer's author: the user's own question, or a shared answer's title.
    pub async fn repeat(&self, request_id: &str) -> Result<Checked> {
        let store = &self.account.store;
        let copy = request_id.parse().ok().map(|id| store.person(|me| me.shelves().named(&id)));
        let Some(copy) = copy.transpose()?.flatten() else {
            let body = store.read(|records| match records.messages().named(request_id)? {
                theirs if theirs.is_incoming() => Err(Error::NotOutgoing { id: theirs.message.id }),
                ours => Ok(records.messages().content(ours.id())?.body),
            })?;
            return self.question(None, Some(request_id), body).await;
        };
        let body = checked_body(&copy.title, None, None)?;
        let checked = self.question(Some(copy.author.id.as_str()), None, body).await?;
        match checked.draft.recipient.key == copy.author.key {
            true => Ok(checked),
            false => Err(Error::RecipientChanged { id: copy.author.id }),
        }
    }

    /// The reply notes how the workspace stands at this moment.
    pub async fn reply(&self, request_id: &str, corrects: bool, body: Body) -> Result<Checked> {
        if corrects {
            // The asker may have updated since their card was stored.
            self.link.settled().await?;
        }
        let mut checked = self.reply_without_provenance(request_id, corrects, body)?;
        checked.draft.content.provenance =
            workspace::provenance(self.account, Author::Approved).await;
        Ok(checked)
    }

    pub fn decline(&self, request_id: &str, note: Option<String>) -> Result<Checked> {
        let checked = self.reply_without_provenance(request_id, false, checked_note(note)?)?;
        Ok(Checked { declines: true, ..checked })
    }

    /// A decline that names someone else. Only the asker can pass the question on to them.
    pub async fn refer(&self, request_id: &str, to: &str, note: Option<String>) -> Result<Checked> {
        let declined = self.decline(request_id, note)?;
        let question = self.account.store.read(|records| {
            records.messages().content(records.messages().named(request_id)?.id())
        })?;
        let (status, about) = (self.link.settled().await?, question.body.text);
        let asker = &declined.draft.recipient;
        let colleague = match addressee(Some(to), &about, status.directory(self.account)?)? {
            Addressee::Workspace(colleague) if !to.trim().is_empty() => *colleague,
            Addressee::Workspace(colleague) => {
                return Err(Error::AmbiguousRecipient { candidates: vec![*colleague] });
            }
            Addressee::Repository { holders: mut candidates, .. } => {
                candidates.retain(|each| each.id != asker.id);
                match candidates.len() {
                    0 => return Err(Error::ReferralToAsker),
                    1 => candidates.remove(0),
                    _ => return Err(Error::AmbiguousRecipient { candidates }),
                }
            }
        };
        if colleague.id == asker.id {
            return Err(Error::ReferralToAsker);
        }
        Ok(Checked { referred_to: Some(colleague.id), ..declined })
    }

    pub async fn file(
        &self,
        to: Option<&str>,
        path: PathBuf,
        note: Option<String>,
    ) -> Result<Checked> {
        self.file_read_by(inspect, to, path, note).await
    }

    async fn file_read_by(
        &self,
        inspect: impl FnOnce(&Path) -> Result<Inspected> + Send + 'static,
        to: Option<&str>,
        path: PathBuf,
        note: Option<String>,
    ) -> Result<Checked> {
        let note = checked_note(note)?;
        self.link.connected().await?;
        let recipient = self.recipients().await?.one(to)?;
        self.takes_files(&recipient)?;
        let given = path.clone();
        let file = blocking(move || inspect(&given)).await??;
        let kind = DraftKind::File {
            path: std::path::absolute(&path).map_err(Error::file(path))?,
            source: file.source.path.clone(),
            file: file.facts.clone(),
        };
        Ok(Checked { file: Some(file), ..self.checked(kind, recipient, note) })
    }

    /// Checks a stored draft, which may go only to the very workspace and key that it was made for,
    /// and only with the very bytes of the very file.
    pub(super) async fn again(&self, draft: Draft) -> Result<Checked> {
        let (to, body) = (Some(draft.recipient.id.as_str()), draft.content.body.clone());
        let now = match &draft.kind {
            DraftKind::Question if let Some(route) = &draft.route => {
                self.recipients().await?.check_breaker(route)?;
                let checked = self.checked(DraftKind::Question, draft.recipient.clone(), body);
                return Ok(Checked { draft, ..checked });
            }
            DraftKind::Question => {
                self.question(to, draft.follows.as_ref().map(RequestId::as_str), body).await?
            }
            DraftKind::File { path, file, .. } => {
                let confirmed = file.clone();
                let inspect = move |path: &Path| inspect_again(path, &confirmed);
                self.file_read_by(inspect, to, path.clone(), Some(body.text)).await?
            }
            // A reply follows its question, whose asker may have a new id or an accepted key.
            DraftKind::Reply { question } | DraftKind::Correction { question } => {
                let corrects = matches!(draft.kind, DraftKind::Correction { .. });
                return Ok(Checked {
                    draft: draft.clone(),
                    ..self.reply_without_provenance(question.as_str(), corrects, body)?
                });
            }
        };
        let address = |peer: &Counterpart| (peer.relay, peer.id.clone(), peer.key);
        if address(&now.draft.recipient) != address(&draft.recipient) {
            return Err(Error::RecipientChanged { id: draft.recipient.id });
        }
        match &draft.kind {
            DraftKind::File { source, .. } if now.draft.kind != draft.kind => {
                Err(Error::FileChanged { path: source.clone() })
            }
            _ => Ok(Checked { draft, ..now }),
        }
    }

    pub(super) fn file_may_leave(&self, recipient: &Counterpart, file: &Inspected) -> Result<()> {
        if !file.is_intact() {
            return Err(Error::FileChanged { path: file.source.path.clone() });
        }
        self.takes_files(recipient)
    }

    fn checked(&self, kind: DraftKind, recipient: Counterpart, body: Body) -> Checked {
        let draft = Draft::new(kind, recipient, Content::from(body), self.account.clock.now());
        Checked { draft, file: None, declines: false, referred_to: None, forwards: None }
    }

    fn reply_without_provenance(
        &self,
        request_id: &str,
        corrects: bool,
        body: Body,
    ) -> Result<Checked> {
        self.account.profile().card()?;
        let find = if corrects { correctable } else { repliable };
        let Mail { message, delivery } =
            self.account.store.read(|records| find(self.account, records, request_id))?;
        let kind = match corrects {
            true => DraftKind::Correction { question: message.id },
            false => DraftKind::Reply { question: message.id },
        };
        Ok(self.checked(kind, delivery.peer, body))
    }

    async fn recipients(&self) -> Result<Recipients<'_>> {
        Recipients::of(self.account, self.link).await
    }

    fn takes_files(&self, peer: &Counterpart) -> Result<()> {
        if !self.account.policy()?.files {
            return Err(Error::FilesForbidden);
        }
        self.account.store.read(|records| {
            let id = peer.id.clone();
            let online = records.room_mates().get(&id)?.filter(|known| known.presence.online);
            let Some(known) = online else { return Err(Error::ColleagueOffline { id }) };
            let relation = self
                .account
                .people()
                .relation(records, &Counterpart::new(peer.relay, &known.card))?;
            match relation.objection(Dealing::SendFile) {
                Some(Objection::Disabled) => Err(Error::ColleagueDisabled { id }),
                Some(_) => Err(Error::KeyChanged { id }),
                None if known.card.capabilities.iter().any(|each| each == FILES_CAPABILITY) => {
                    Ok(())
                }
                None => Err(Error::FilesUnsupported { id }),
            }
        })
    }
}
