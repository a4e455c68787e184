//! A tool call in two steps: it is proposed and shown, and it leaves once the user agrees to it.

use serde::Serialize;
use serde_json::{Value, json};
use talk2copilot_protocol::{Body, ProfileId};
use ts_rs::TS;

use super::{
    Call, Outcome, ReplyMessage, SendFile, SendMessage, Tool, Tools, WaitReply, parse,
    sends::{self, Dialog},
};
use crate::{
    api::{Prompt, RouteView, catch_panic},
    model::{
        Colleague, Draft, DraftKind, Error, Mode, Origin, RequestId, Result, limits::PROMPT_TIME,
    },
    sending::{Approval, shares::names},
    text::{Phrase, Voice},
};

/// What a tool call has come to, before anything is sent.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Proposal {
    /// The tool's result, unless the user decides now.
    pub result: Value,
    /// Null if there is nothing to decide: the tool sends nothing or has asked by itself, or the
    /// call has failed.
    pub question: Option<Confirmation>,
}

/// The host shows all of it, as text.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Confirmation {
    pub request_id: RequestId,
    pub revision: u32,
    /// One line that names the recipient.
    pub title: String,
    /// Of a question to a repository, the first who may get it.
    pub recipient: Recipient,
    /// Who may get a question to a repository. The host has to show all of them.
    pub route: Option<RouteView>,
    /// The same as a sentence, which question this follows up on, or that it replaces a shared
    /// answer. It holds only ids and the names of rooms.
    pub context: Option<String>,
    #[serde(flatten)]
    pub body: Body,
    pub rule: String,
    /// All that would leave and the rule, as one text that is safe to show in a terminal.
    pub details: String,
    /// The host has to ask in a way that no automatic approval skips. That holds for every file,
    /// and for every reply where `chat` mode or a policy demands it.
    pub insist: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Recipient {
    pub id: ProfileId,
    /// Their own words.
    pub name: String,
}

pub struct Confirming<'a>(pub(super) Tools<'a>);

impl Confirming<'_> {
    /// Whom a call sends to or waits for, so that the host can name them while it runs.
    pub async fn recipient(&self, tool: Tool, input: &Value) -> Option<Recipient> {
        let (account, link) = (&self.0.services.account, &self.0.services.link);
        let of_request = |id: String| {
            let peer =
                account.store.read(|records| records.messages().named(&id)).ok()?.delivery.peer;
            Some(Recipient { id: peer.id, name: peer.name })
        };
        let named = async |to: Option<String>| {
            let Colleague { id, name, .. } =
                link.settled().await.ok()?.colleague(account, to.as_deref()).ok()?;
            Some(Recipient { id, name })
        };
        match tool {
            Tool::SendMessage => match parse::<SendMessage>(input).ok()? {
                SendMessage { follows: Some(id), .. } if !id.trim().is_empty() => of_request(id),
                SendMessage { to, .. } => named(to).await,
            },
            Tool::SendFile => named(parse::<SendFile>(input).ok()?.to).await,
            Tool::WaitReply => of_request(parse::<WaitReply>(input).ok()?.request_id),
            Tool::ReplyMessage => of_request(parse::<ReplyMessage>(input).ok()?.request_id),
            Tool::ListColleagues | Tool::ListInbox | Tool::SearchAnswers => None,
        }
    }

    /// Runs a tool that sends nothing. Any other call is checked, and then waits for `settle`. In a
    /// host that `may_not_ask` its user, it waits for `c2c review` too.
    pub async fn propose(
        &self,
        tool: Tool,
        input: &Value,
        may_not_ask: bool,
        call: Call<'_>,
    ) -> Proposal {
        let (tools, origin) = (&self.0, if may_not_ask { Origin::Agent } else { Origin::Dialog });
        let work = async {
            let checked = match tool {
                Tool::SendMessage => sends::check_message(tools, &parse(input)?).await?,
                Tool::ReplyMessage => sends::check_reply(tools, &parse(input)?).await?,
                Tool::SendFile if may_not_ask => {
                    sends::check_file(tools, parse(input)?, call.audience).await?
                }
                _ => {
                    return Ok(Proposal {
                        result: tools.call(tool, input, call).await,
                        question: None,
                    });
                }
            };
            let draft = tools.services.sender.propose(checked, origin).await?;
            let result = tools.result(Ok(json!(Outcome::unsent(&draft, tools.voice(call)))), call);
            let question =
                self.host_may_approve(&draft)?.then(|| self.describe(draft)).transpose()?;
            Ok(Proposal { result, question })
        };
        let failed =
            |error: Error| Proposal { result: tools.result(Err(error), call), question: None };
        catch_panic(work).await.unwrap_or_else(failed)
    }

    /// The tool's result once the user has answered. `input` is that of `propose`.
    pub async fn settle(
        &self,
        id: &str,
        revision: u32,
        agreed: bool,
        input: &Value,
        call: Call<'_>,
    ) -> Value {
        let sender = &self.0.services.sender;
        let work = async {
            if !agreed {
                return sender.discard(id).and(Err(Error::NotConfirmed));
            }
            let draft = sender.stored(id)?;
            let sent = match draft.origin {
                Origin::Dialog => Dialog::about(sender, &draft.id).agree(revision).await?,
                _ if !self.host_may_approve(&draft)? => {
                    return Ok(Outcome::unsent(&draft, self.0.voice(call)));
                }
                _ => sender.approve(Approval { id, revision: Some(revision), edit: None }).await?,
            };
            let seconds = parse::<SendMessage>(input).ok().and_then(|asked| asked.wait_seconds);
            self.0.follow(&sent, seconds, call).await
        };
        self.0.result(catch_panic(work).await.map(|outcome| json!(outcome)), call)
    }

    /// Both steps within one call, where `ask` shows a message to the user. A file and the secret
    /// guard ask through the host's `confirm`.
    pub async fn call<Answer: Future<Output = bool>>(
        &self,
        tool: Tool,
        input: &Value,
        call: Call<'_>,
        ask: impl FnOnce(Prompt) -> Answer,
    ) -> Value {
        let (tools, services) = (&self.0, self.0.services);
        let Proposal { mut result, question } = match tools.capabilities.prompts {
            true => self.propose(tool, input, false, call).await,
            false => Proposal { result: tools.call(tool, input, call).await, question: None },
        };
        if let Some(question) = question {
            let _dialog = Dialog::about(&services.sender, &question.request_id);
            let answer =
                services.account.clock.within(PROMPT_TIME, ask(question.to_prompt(services.voice)));
            let agreed = answer.await.unwrap_or(false);
            result = self
                .settle(question.request_id.as_str(), question.revision, agreed, input, call)
                .await;
        }
        if !tools.capabilities.notices {
            tools.add_unread(&mut result);
        }
        result
    }

    /// A host that may not ask can say yes by itself, which is no review in the policy's sense.
    fn host_may_approve(&self, draft: &Draft) -> Result<bool> {
        let is_reply = draft.kind.question().is_some();
        Ok(match draft.origin {
            Origin::Dialog => true,
            Origin::Agent => !is_reply || !self.0.services.account.policy()?.require_review,
            Origin::Answerer => false,
        })
    }

    fn describe(
        &self,
        Draft { id, revision, kind, recipient, route, follows, content, .. }: Draft,
    ) -> Result<Confirmation> {
        let (account, voice) = (&self.0.services.account, self.0.services.voice);
        let (to, body) = (recipient.id.clone(), content.body);
        let mut insist = matches!(kind, DraftKind::File { .. });
        let route = route.map(|route| RouteView::new(route, voice));
        let share = account.store.read(|records| records.shares().replaced_by(&kind))?;
        let replaces = share.map(|share| Phrase::ReplacesShared { rooms: names(&share.rooms) });
        let reaches_rooms = replaces.is_some();
        let context = (route.as_ref().map(|route| route.sentence(voice)))
            .or_else(|| replaces.map(|phrase| voice.say(&phrase)))
            .or_else(|| follows.map(|id| voice.say(&Phrase::FollowsUp { id })));
        let corrects = matches!(kind, DraftKind::Correction { .. });
        let (title, origin) = match kind {
            DraftKind::Question => {
                let to = route.as_ref().map_or(to.to_string(), |route| route.repository.clone());
                (Phrase::Ask { to }, None)
            }
            DraftKind::Reply { question } | DraftKind::Correction { question } => {
                insist = account.store.read(|records| records.questions().work(&question))?.in_chat
                    || account.settings()?.mode == Mode::Chat
                    || account.policy()?.require_review
                    || reaches_rooms;
                (if corrects { Phrase::CorrectFor { to } } else { Phrase::ReplyTo { to } }, None)
            }
            DraftKind::File { source, file, .. } => (
                Phrase::SendFile { to, name: file.name, size: file.size.into() },
                Some(Phrase::QuotedOrigin { path: source.display().to_string() }),
            ),
        };
        let filled = |text: Option<&String>| text.filter(|text| !text.is_empty()).cloned();
        let lines = [
            origin,
            filled(Some(&body.text)).map(|text| Phrase::QuotedText { text }),
            filled(body.snippet.as_ref()).map(|text| Phrase::QuotedSnippet { text }),
            filled(body.snippet_language.as_ref()).map(|text| Phrase::QuotedLanguage { text }),
            filled(Some(&body.keywords.join(", "))).map(|text| Phrase::QuotedKeywords { text }),
            Some(Phrase::Rule),
        ];
        let lines = voice.say_each(&Vec::from_iter(lines.into_iter().flatten()));
        let details = Vec::from_iter(context.clone().into_iter().chain(lines));
        Ok(Confirmation {
            request_id: id,
            revision,
            title: voice.say(&title),
            recipient: Recipient { id: recipient.id, name: recipient.name },
            body,
            rule: voice.say(&Phrase::Rule),
            details: details.join("\n"),
            route,
            context,
            insist,
        })
    }
}

impl Confirmation {
    /// As plain text. The bar keeps a line of the message from passing for one of the dialog, and
    /// the recipient stands last too, since a terminal shows only the end of a long text.
    fn to_prompt(&self, voice: Voice) -> Prompt {
        let barred =
            |text: &str| text.lines().map(|line| format!("│ {line}\n")).collect::<String>();
        let mut message = format!("{}\n\n{}", self.title, barred(&self.body.text));
        if let Some(snippet) = &self.body.snippet {
            let heading = Phrase::SnippetHeading { language: self.body.snippet_language.clone() };
            message += &format!("\n{}\n{}", voice.say(&heading), barred(snippet));
        }
        if !self.body.keywords.is_empty() {
            let text = self.body.keywords.join(", ");
            message += &format!("\n{}\n", voice.say(&Phrase::QuotedKeywords { text }));
        }
        let to =
            self.route.as_ref().map_or(self.recipient.id.to_string(), |it| it.repository.clone());
        let sends = voice.say(&Phrase::Sends { to, size: (self.body.bytes() as u64).into() });
        let last = Vec::from_iter(self.context.as_deref().into_iter().chain([sends.as_str()]));
        message += &format!("\n{}\n\n{}", self.rule, voice.join(&last));
        Prompt { message, action: voice.say(&Phrase::SendAction) }
    }
}
