//! The model of `c2c serve`: an OpenAI-compatible chat completions endpoint, or an agent's CLI.

mod agent;
mod endpoint;
pub mod flags;
mod headers;
mod lent;
mod setback;
mod window;
mod wire;

use serde_json::{Map, Value};
use talk2copilot_core::ModelRequest;

use self::window::Window;
pub use self::{agent::AgentKind, lent::Lent};

/// How much of an endpoint's own explanation is printed.
const CAUSE_CHARS: usize = 300;

/// How many tokens a request may hold in a context of this size.
pub fn input_tokens(context_tokens: Option<u32>) -> Option<u32> {
    Window::new(context_tokens, &Map::new()).input_tokens()
}

/// The body that an endpoint would be sent, without a model's name.
pub fn request_body(request: &ModelRequest) -> Value {
    wire::request("", &Map::new(), request)
}
