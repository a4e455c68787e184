//! The socket of a logged-in connection, on which no write waits for ever.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use talk2copilot_protocol::{ToRelay, limits::SILENCE_LIMIT};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::{self, Message, protocol::CloseFrame};

use super::login::{self, Socket};
use crate::model::{Cause, Error, Result};

const GOODBYE_TIME: Duration = Duration::from_secs(2);

pub(super) struct Wire(pub Socket);

impl Wire {
    pub async fn next(&mut self) -> Option<tungstenite::Result<Message>> {
        self.0.next().await
    }

    pub async fn send_sealed(&mut self, frames: impl IntoIterator<Item = Bytes>) -> Result<()> {
        for frame in frames {
            self.send(Message::Binary(frame)).await?;
        }
        Ok(())
    }

    pub async fn send_control(&mut self, frame: ToRelay) -> Result<()> {
        self.send(Message::text(frame.to_json())).await
    }

    pub async fn ping(&mut self) -> Result<()> {
        self.send(Message::Ping(Bytes::new())).await
    }

    /// Says whether the relay's own close has come, after which the id is free for the next
    /// connection.
    pub async fn close(&mut self) -> Result<bool> {
        let normal = CloseFrame { code: 1000.into(), reason: "".into() };
        self.send(Message::Close(Some(normal))).await?;
        let echo = async {
            while let Some(Ok(message)) = self.next().await {
                if message.is_close() {
                    return true;
                }
            }
            false
        };
        Ok(timeout(GOODBYE_TIME, echo).await == Ok(true))
    }

    async fn send(&mut self, message: Message) -> Result<()> {
        let stalled = |_| Error::ConnectionLost { cause: Cause::RelayNotReading };
        timeout(SILENCE_LIMIT, self.0.send(message)).await.map_err(stalled)?.map_err(login::broken)
    }
}
