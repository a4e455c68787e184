//! The model's context: how much a request may hold, and whether the endpoint has read all of one.
//!
//! Ollama refuses no request for its length. It drops the oldest messages, which is the question,
//! or the start of the text, which is the rules, and says nothing of it.

use std::sync::{
    LazyLock,
    atomic::{AtomicU32, Ordering},
};

use regex::Regex;
use serde_json::{Map, Value};

use super::{
    setback::{self, Setback},
    wire::{count, list},
};
use crate::text::say;

/// What Ollama gives a model on a small machine.
const SMALL_CONTEXT: u32 = 4096;
/// A reply gets a quarter of the context, up to this. Reasoning counts as reply.
const REPLY_TOKENS: u32 = 16_384;
/// No cut leaves less of a request, so a lower count is a placeholder.
const FEWEST_READ: u32 = 512;
/// Code takes a token for every three to four bytes.
const DENSE_BYTES_PER_TOKEN: usize = 3;

/// Tokenizers split a text at least here, so it has no fewer tokens than pieces.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    // Some have one token for `don't`, or for a full stop with the `//` on the next line.
    let pattern = r"[^\s\pL\pN]?\pL[\w--\d]*(?:'\w+)?|\pN+|[^\s\pL\pN]+[\r\n/]*";
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct Window {
    /// By `--context-tokens`.
    given: Option<u32>,
    /// What the endpoint has last shown its context to be, or 0.
    learnt: AtomicU32,
    /// The user's own limit for a reply.
    longest_reply: Option<u32>,
}

pub fn is_ollama(response: &Value) -> bool {
    response["system_fingerprint"] == "fp_ollama"
}

impl Window {
    pub fn new(given: Option<u32>, options: &Map<String, Value>) -> Self {
        let limits = ["max_completion_tokens", "max_tokens"];
        let longest_reply = limits.into_iter().find_map(|key| count(options.get(key)?));
        Self { given, learnt: 0.into(), longest_reply }
    }

    pub fn learn(&self, context: u32) {
        self.learnt.store(context, Ordering::Relaxed);
    }

    fn context(&self) -> Option<u32> {
        let learnt = Some(self.learnt.load(Ordering::Relaxed)).filter(|learnt| *learnt > 0);
        self.given.into_iter().chain(learnt).min()
    }

    pub fn input_tokens(&self) -> Option<u32> {
        self.context().map(|context| self.input_within(context))
    }

    pub fn input_within(&self, context: u32) -> u32 {
        context - self.reply_within(context)
    }

    fn reply_within(&self, context: u32) -> u32 {
        let usual = (context / 4).min(REPLY_TOKENS);
        self.longest_reply.map_or(usual, |longest| longest.min(context / 2))
    }

    /// Fails if the context was too small for this request or for its reply. `stated` is the context
    /// as Ollama names it.
    pub fn check(
        &self,
        body: &Value,
        response: &Value,
        stated: Option<u32>,
    ) -> Result<(), Setback> {
        let read = tokens_read(&response["usage"]);
        // What is left after a cut fills up to a whole context, and those are powers of two.
        let likely = read.and_then(u32::checked_next_power_of_two).unwrap_or(0).max(SMALL_CONTEXT);
        stated.inspect(|stated| self.learn(*stated));

        // The loss of a short question hardly shows in the count, so the size has to tell.
        let is_full = read.is_some_and(|read| likely.saturating_sub(read) <= 1);
        let assumed = is_ollama(response).then(|| self.given.unwrap_or(likely));
        if let Some(context) = stated.or(is_full.then_some(likely)).or(assumed)
            && body.to_string().len() / DENSE_BYTES_PER_TOKEN > context as usize
        {
            let cause = say!("endpoint-cuts", context);
            return Err(Setback::TooLong(cause, Some(context)));
        }

        // This also holds behind a gateway, and for other servers that cut.
        let Some(read) = read else { return Ok(()) };
        let least = shown(body).map(|text| PIECE.find_iter(text).count()).sum::<usize>();
        if (read as usize) < least {
            let context = stated.unwrap_or(likely);
            if self.context().is_none_or(|known| context < known) {
                self.learn(context);
            }
            let cause = say!("endpoint-read-less", read, least);
            return Err(Setback::TooLong(cause, Some(context)));
        }

        if let Some(written) = count(&response["usage"]["completion_tokens"])
            && setback::is_cut_off(response)
            && written < self.reply_within(read.saturating_add(written))
        {
            let cause = say!("little-room", written);
            return Err(Setback::TooLong(cause, Some(read.saturating_add(written))));
        }
        Ok(())
    }
}

/// Some gateways leave what was cached out of `prompt_tokens`.
fn tokens_read(usage: &Value) -> Option<u32> {
    let prompt = count(&usage["prompt_tokens"])?;
    let cached = [
        count(&usage["cache_read_input_tokens"]),
        count(&usage["cache_creation_input_tokens"]),
        count(&usage["prompt_tokens_details"]["cached_tokens"]).filter(|cached| *cached > prompt),
    ];
    let read = cached.into_iter().flatten().fold(prompt, u32::saturating_add);
    (read >= FEWEST_READ).then_some(read)
}

/// What every chat template shows the model. Some leave out the tools, and earlier reasoning.
fn shown(body: &Value) -> impl Iterator<Item = &str> {
    let others = list(&body["messages"]).filter(|message| message["role"] != "assistant");
    others.filter_map(|message| message["content"].as_str())
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, json};

    use super::Window;

    #[test]
    fn a_question_of_unusually_long_tokens_is_not_taken_for_a_cut_one() {
        for token in [" don't", " .\n//", " (_)"] {
            let body = json!({ "messages": [{ "role": "user", "content": token.repeat(3000) }] });
            let read = |tokens: u32| json!({ "usage": { "prompt_tokens": tokens } });
            let window = Window::new(None, &Map::new());
            assert!(window.check(&body, &read(3010), None).is_ok(), "{token}");
            assert_eq!(window.input_tokens(), None);
            assert!(window.check(&body, &read(2000), None).is_err(), "{token}");
        }
    }
}
