//! What the model is shown for one answer, kept within its window.
//!
//! The rules and the question are always there, whole. Hosts that cut a request start with just
//! those, so everything else gives way here first: reads shrink, and the oldest are left out.

use std::{collections::VecDeque, sync::Arc};

use serde_json::json;
use talk2copilot_workspace::{Reading, Workspace, tokens_in};

use super::prompt::ModelPrompt;
use crate::{
    account::{ModelRequest, ModelState, ToolOutput, Turn, blocking},
    model::Result,
};

/// Less room than this, beside the rules and the question, shows too little code to answer from.
const LEAST_ROOM: usize = 600;
/// The JSON of a first request. With what an endpoint's format adds, that stays within 48,000 bytes.
const FIRST_REQUEST_BYTES: usize = 47_500;
/// Earlier exchanges may take this much of it. Three always fit.
const EARLIER_BYTES: usize = 14 * 1024;
/// With less room than this, the code needs what the definitions of git's tools would take.
const ROOM_FOR_GIT: usize = 2400;
/// Kept free in each output for its frame, and for the marking of a colleague's file.
pub(super) const OUTPUT_MARGIN_TOKENS: usize = 100;
/// What a chat template adds around a turn or a tool's output, and our notes after one.
const FRAME_TOKENS: usize = 16;
/// What it adds around the tools.
const TEMPLATE_TOKENS: usize = 100;

const LAST_ROUND: &str = "You have no more tool calls. Answer now with what you have read, and say what you could not find.";
const THREAD: &str = "The question follows up on this thread.\n\n";
const THREAD_CUT: &str = "[Its start was left out to make room.]\n\n";
const LEFT_OUT: &str = "[Earlier reads were left out to make room.]";

/// One reply of the model, and what it was given in return.
struct ToolRound {
    turns: [Turn; 2],
    tokens: usize,
}

pub(super) struct Window<'a> {
    prompt: &'a ModelPrompt,
    with_git: bool,
    /// Shared answers and earlier exchanges, which give way first.
    earlier: String,
    /// Unlike the other earlier exchanges, it never gives way to reads.
    thread: String,
    briefing: String,
    rounds: VecDeque<ToolRound>,
    /// What the briefing or the newest round holds, until a request has carried it.
    unsent: Vec<Reading>,
    has_left_out: bool,
    /// The tokens that are left beside the rules and the question.
    room: usize,
    state: ModelState,
}

impl<'a> Window<'a> {
    /// None if the rules and the question leave no room to read.
    pub fn new(prompt: &'a ModelPrompt, input_tokens: usize, has_git: bool) -> Option<Self> {
        let room_of = |with_git, least| {
            let opening = [&prompt.task(), LAST_ROUND, LEFT_OUT].join("\n\n");
            let bare = ModelRequest::new(prompt.instructions(with_git), opening, with_git);
            let room = input_tokens.checked_sub(size(&bare)).filter(|room| *room >= least)?;
            Some((room, with_git))
        };
        let beside_git = has_git.then(|| room_of(true, ROOM_FOR_GIT)).flatten();
        let (room, with_git) = beside_git.or_else(|| room_of(false, LEAST_ROOM))?;
        let thread = fitted_thread(&prompt.thread, (room - LEAST_ROOM).min(room / 2));
        let room = room.saturating_sub(tokens_in(&thread)).max(LEAST_ROOM);
        let mut earlier = String::new();
        for exchange in prompt.earlier.iter().rev() {
            if tokens_in(&earlier) + tokens_in(exchange) > room / 4
                || earlier.len() + exchange.len() > EARLIER_BYTES
            {
                break;
            }
            earlier.insert_str(0, exchange);
        }
        let mut shared = String::new();
        for answer in &prompt.shared {
            if tokens_in(&shared) + tokens_in(answer) <= room / 6 {
                shared += answer;
            }
        }
        earlier.insert_str(0, &shared);
        let (briefing, rounds, unsent) = (String::new(), VecDeque::new(), Vec::new());
        Some(Self {
            prompt,
            with_git,
            earlier,
            thread,
            briefing,
            rounds,
            unsent,
            has_left_out: false,
            room,
            state: ModelState::default(),
        })
    }

    /// How many tokens the briefing, or one round, may take. Two always fit side by side.
    fn allowance(&self) -> usize {
        self.room / 2
    }

    /// What is left of the allowance for the outputs of the calls in `reply`.
    pub fn allowance_after(&self, reply: &Turn) -> usize {
        self.allowance().saturating_sub(turn_size(reply))
    }

    /// Reads what the model gets before it has asked for anything.
    pub async fn brief(&mut self, workspace: Arc<Workspace>) -> Result<()> {
        self.read_briefing(workspace.clone(), self.allowance() - OUTPUT_MARGIN_TOKENS).await?;
        // Earlier exchanges and a long question take their room from the code, but at most half.
        let excess =
            json!(self.request(false)).to_string().len().saturating_sub(FIRST_REQUEST_BYTES);
        let tokens = tokens_in(&self.briefing);
        if excess > 0 && tokens > 2 * LEAST_ROOM {
            // Tokens are not spread evenly over the text, so a little more has to go.
            let given_up = tokens.saturating_mul(excess) / self.briefing.len() + tokens / 20;
            self.read_briefing(workspace, tokens - given_up.min(tokens / 2)).await?;
        }
        self.make_room();
        self.unsent.retain(|_| !self.has_left_out);
        Ok(())
    }

    async fn read_briefing(&mut self, workspace: Arc<Workspace>, tokens: usize) -> Result<()> {
        let (words, keywords) = (self.prompt.search_words.clone(), self.prompt.keywords.clone());
        let reading = blocking(move || workspace.briefing(&words, &keywords, tokens)).await?;
        self.briefing = self.prompt.marking.if_received(reading.text.clone());
        self.unsent = vec![reading];
        Ok(())
    }

    /// The readings that the next request is the first to hold.
    pub fn take_unsent(&mut self) -> Vec<Reading> {
        std::mem::take(&mut self.unsent)
    }

    /// `readings` are what `response` was made of.
    pub fn add_round(&mut self, reply: Turn, response: Turn, readings: Vec<Reading>) {
        let turns = [reply, response];
        self.rounds.push_back(ToolRound { tokens: turns.iter().map(turn_size).sum(), turns });
        self.make_room();
        self.unsent = if self.rounds.is_empty() { Vec::new() } else { readings };
    }

    fn make_room(&mut self) {
        while self.used() > self.room {
            if !self.earlier.is_empty() {
                self.earlier.clear();
                continue;
            }
            self.has_left_out = true;
            if !self.briefing.is_empty() {
                self.briefing.clear();
            } else {
                self.rounds.pop_front();
            }
        }
    }

    fn used(&self) -> usize {
        let rounds: usize = self.rounds.iter().map(|round| round.tokens).sum();
        tokens_in(&self.earlier) + tokens_in(&self.briefing) + rounds
    }

    pub fn request(&self, is_last: bool) -> ModelRequest {
        let reads = if self.has_left_out { LEFT_OUT } else { &self.briefing };
        let opening = format!("{}{}{}\n\n{reads}", self.earlier, self.thread, self.prompt.task());
        let mut request =
            ModelRequest::new(self.prompt.instructions(self.with_git), opening, self.with_git);
        request.turns.extend(self.rounds.iter().flat_map(|round| round.turns.clone()));
        (request.is_last, request.state) = (is_last, self.state.clone());
        // This joins the last turn, because some providers refuse a user's turn after a tool's.
        let last_text = match request.turns.last_mut() {
            Some(Turn::User { text }) => Some(text),
            Some(Turn::Tools { outputs }) => outputs.last_mut().map(|output| &mut output.text),
            _ => None,
        };
        if let Some(text) = last_text.filter(|_| is_last) {
            text.extend(["\n\n", LAST_ROUND]);
        }
        request
    }
}

/// The whole thread if it fits into `tokens`, and otherwise its newest exchanges.
fn fitted_thread(exchanges: &[String], tokens: usize) -> String {
    if exchanges.is_empty() {
        return String::new();
    }
    let (mut kept, mut used) = (String::new(), tokens_in(THREAD) + tokens_in(THREAD_CUT));
    for exchange in exchanges.iter().rev() {
        used += tokens_in(exchange);
        if used > tokens {
            return [THREAD, THREAD_CUT, &kept].concat();
        }
        kept.insert_str(0, exchange);
    }
    [THREAD, &kept].concat()
}

/// The tokens of a whole request.
pub(super) fn size(request: &ModelRequest) -> usize {
    let turns: usize = request.turns.iter().map(turn_size).sum();
    let tools = tokens_in(&json!(request.tools).to_string()) + TEMPLATE_TOKENS;
    tokens_in(&request.instructions) + FRAME_TOKENS + tools + turns
}

pub(super) fn output_size(output: &ToolOutput) -> usize {
    tokens_in(&output.call_id) + tokens_in(&output.text) + FRAME_TOKENS
}

/// A provider's own message is not counted: it repeats the text and the calls, and its signatures
/// take no room in the window.
fn turn_size(turn: &Turn) -> usize {
    match turn {
        Turn::User { text } => tokens_in(text) + FRAME_TOKENS,
        Turn::Assistant { text, calls, .. } => {
            tokens_in(text) + tokens_in(&json!(calls).to_string()) + FRAME_TOKENS
        }
        Turn::Tools { outputs } => outputs.iter().map(output_size).sum(),
    }
}
