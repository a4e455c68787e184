use std::{io::Write, net::IpAddr};

use anyhow::{Context, ensure};
use talk2copilot_protocol::{Invite, RelayAddress, RoomName};

use crate::{settings::Settings, state::StateFolder};

const CURE: &str = "Set TALK2COPILOT_PUBLIC_URLS to the address that colleagues use";

pub fn print(settings: &Settings, room: Option<RoomName>) -> anyhow::Result<()> {
    let relay = match settings.public_urls().first() {
        Some(address) => address.clone(),
        None => listening_address(settings)?,
    };
    let token = StateFolder::open(settings.state_directory.as_deref())?.token()?;
    let invite = Invite { relay, token, room, password: None };
    if let Some(warning) = invite.local_warning() {
        eprintln!("{warning} {CURE}.");
    } else if settings.public_urls().is_empty() {
        // The line does not show it, and the relay may have been started with another port.
        let cure = "For another address, give --port or set TALK2COPILOT_PUBLIC_URLS";
        eprintln!("The invite names {}. {cure}.", invite.relay);
    }
    Ok(writeln!(std::io::stdout(), "{}", invite.to_line())?)
}

fn listening_address(settings: &Settings) -> anyhow::Result<RelayAddress> {
    ensure!(settings.port() != 0, "An invite cannot name port 0. Give the real port with --port.");
    let host = match settings.host.parse::<IpAddr>() {
        Ok(ip) if ip.is_unspecified() => {
            whoami::hostname().with_context(|| format!("This machine has no name. {CURE}"))?
        }
        Ok(IpAddr::V6(ip)) => format!("[{ip}]"),
        _ => settings.host.clone(),
    };
    let scheme = if settings.tls_cert.is_some() { "wss" } else { "ws" };
    let address = format!("{scheme}://{host}:{}", settings.port()).parse();
    address.with_context(|| format!("{host:?} cannot be part of an address. {CURE}"))
}
