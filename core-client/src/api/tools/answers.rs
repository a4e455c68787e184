//! `search_answers`.

use serde::Serialize;

use super::{Audience, NOTICE, OutcomeStatus, SearchAnswers};
use crate::{
    account::blocking,
    api::{Answer, AnswersRequest, FoundAnswers, Services, answers::find},
    freshness::check_once,
    model::{RequestId, Result},
    store::to_json,
    text::{Phrase, Voice},
};

const DEFAULT_LIMIT: u32 = 5;
/// What a model gets of a list, and of each text and each provenance in it.
const MOST_FOR_MODEL: u32 = 10;
const LISTED_BYTES: usize = 4000;
const LISTED_CITATIONS: usize = 3;

#[derive(Debug, Serialize)]
pub struct AnswerList {
    pub status: OutcomeStatus,
    #[serde(flatten)]
    pub found: FoundAnswers,
    /// Set if mail could not be fetched. The answers are then those that were here already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub notice: &'static str,
}

pub(super) async fn search(
    services: &Services,
    SearchAnswers { query, limit, mine }: SearchAnswers,
    audience: Audience,
    voice: Voice,
) -> Result<AnswerList> {
    let (account, trouble) = (services.account.clone(), services.link.connected().await.err());
    if let (Some(cause), None) = (&trouble, account.known_relay()?) {
        return Err(cause.clone());
    }
    check_once(&account).await?;
    let (for_model, is_one) = (audience == Audience::Model, query.parse::<RequestId>().is_ok());
    let limit =
        limit.unwrap_or(DEFAULT_LIMIT).min(if for_model { MOST_FOR_MODEL } else { u32::MAX });
    let request = AnswersRequest { query, mine_only: mine, limit: limit as usize };
    // The first search after an upgrade indexes the whole history.
    let mut found = blocking(move || find(&account, &request, voice)).await??;
    for answer in found.answers.iter_mut().filter(|_| for_model) {
        (answer.actions, answer.renewal) = (Vec::new(), None);
        if !is_one {
            shorten(answer);
        }
    }
    let code = trouble.as_ref().map(|cause| cause.code().to_owned());
    let phrases = [
        trouble.map(|error| Phrase::NotFetched { error }),
        found.answers.is_empty().then_some(Phrase::NoAnswers),
        found.answers.iter().any(|it| it.truncated).then_some(Phrase::AnswersCut),
    ];
    let said = voice.say_each(&Vec::from_iter(phrases.into_iter().flatten()));
    Ok(AnswerList {
        // A host may hide the content of a failed call from its model.
        status: if code.is_none() || for_model { OutcomeStatus::Ok } else { OutcomeStatus::Error },
        found,
        code,
        message: (!said.is_empty())
            .then(|| voice.join(&Vec::from_iter(said.iter().map(String::as_str)))),
        notice: NOTICE,
    })
}

fn shorten(answer: &mut Answer) {
    let is_long = |value: &_| to_json(value).len() > LISTED_BYTES;
    if let Some(provenance) = answer.provenance.as_mut().filter(|it| is_long(&**it)) {
        answer.truncated = true;
        provenance.files.truncate(LISTED_CITATIONS);
        provenance.unverified.truncate(LISTED_CITATIONS);
        if is_long(provenance) {
            provenance.files.iter_mut().for_each(|file| file.quote = None);
        }
    }
    answer.provenance.take_if(|it| is_long(it));
    let optional = [&mut answer.reply_snippet, &mut answer.reply_snippet_language];
    for text in optional.into_iter().flatten().chain([&mut answer.reply]) {
        answer.truncated |= text.len() > LISTED_BYTES;
        text.truncate(text.floor_char_boundary(LISTED_BYTES));
    }
}
