//! `c2c admin`.

use serde_json::json;
use talk2copilot_core::Result;
use talk2copilot_protocol::{Operation, ProfileId};

use super::rooms::request;
use crate::{arguments::Admin, output::Report, session::App};

pub async fn run(app: &App, command: Admin) -> Result<Report> {
    let (id, operation, done): (_, fn(ProfileId) -> Operation, _) = match command {
        Admin::Devices => return devices(app).await,
        Admin::Bans => return bans(app).await,
        Admin::Kick { id } => (id, |id| Operation::Kick { id }, "is disconnected"),
        Admin::Ban { id } => (id, |id| Operation::Ban { id }, "is banned, under all their ids"),
        Admin::Unban { id } => (id, |id| Operation::Unban { id }, "is no longer banned"),
        Admin::Release { id } => (id, |id| Operation::Release { id }, "is free for another key"),
    };
    let id: ProfileId = id.parse()?;
    request(app, operation(id.clone())).await?;
    Ok(Report::done(&format!("{id} {done}.")))
}

async fn devices(app: &App) -> Result<Report> {
    let devices = request(app, Operation::ListDevices).await?.devices;
    let mut report = Report::new(json!({ "devices": devices }));
    if devices.is_empty() {
        report.page.line("No device is online.");
    }
    let rows =
        devices.into_iter().map(|each| [each.id.to_string(), each.rooms.to_string(), each.version]);
    report.page.table(["ID", "ROOMS", "VERSION"], rows);
    Ok(report)
}

async fn bans(app: &App) -> Result<Report> {
    let bans = request(app, Operation::ListBans).await?.bans;
    let mut report = Report::new(json!({ "bans": bans }));
    if bans.is_empty() {
        report.page.line("Nobody is banned.");
    }
    let rows = bans.into_iter().map(|ban| {
        [ban.id.to_string(), ban.person.map_or("(no key yet)".to_owned(), |code| code.to_string())]
    });
    report.page.table(["ID", "KEY CODE"], rows);
    Ok(report)
}
