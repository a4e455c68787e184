//! The model that `serve` lends, of either kind. Its clones are cheap, and can serve other clients.

use std::sync::Arc;

use talk2copilot_core::{Environment, ModelAccess, ModelError, ModelReply, ModelRequest, Result};

use super::{agent::Agent, endpoint::Endpoint};
use crate::arguments::Model;

#[derive(Clone)]
pub enum Lent {
    Endpoint(Arc<Endpoint>),
    Agent(Arc<Agent>),
}

impl Lent {
    pub async fn new(flags: Model) -> Result<Self> {
        Ok(match (flags.agent, flags.model_url.clone()) {
            (Some(kind), _) => Self::Agent(Agent::new(kind, flags).await?.into()),
            (None, Some(url)) => Self::Endpoint(Endpoint::new(url, flags)?.into()),
            (None, None) => unreachable!("the command line requires one of the two"),
        })
    }

    /// Tells a client what its policy and its budget have to know.
    pub fn describe(&self, environment: &mut Environment) {
        environment.model = ModelAccess::Ready;
        match self {
            Self::Endpoint(endpoint) => environment.model_url = Some(endpoint.url.clone()),
            Self::Agent(_) => environment.model_is_agent = true,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Endpoint(endpoint) => endpoint.name(),
            Self::Agent(agent) => agent.name(),
        }
    }

    pub fn input_tokens(&self) -> Option<u32> {
        match self {
            Self::Endpoint(endpoint) => endpoint.input_tokens(),
            Self::Agent(agent) => agent.input_tokens,
        }
    }

    /// `tell` hears what happens meanwhile. The core bounds the time of the whole call.
    pub async fn complete(
        &self,
        request: &ModelRequest,
        tell: impl Fn(String),
    ) -> Result<ModelReply, ModelError> {
        match self {
            Self::Endpoint(endpoint) => endpoint.complete(request, tell).await,
            Self::Agent(agent) => agent.complete(request, tell).await,
        }
    }
}
