//! Moves the questions to a repository along their routes. `model::route` has the rule.
//!
//! Each step is one commit, so a restart between two recipients neither skips nor repeats one.

use talk2copilot_protocol::Availability;

use super::{Breaker, Mailer, outbox};
use crate::{
    account::Account,
    model::{
        Counterpart, Dealing, Mail, Millis, News, OwnReason, RequestId, Result, Route, Standing,
        State,
        limits::TURN_TIME,
        millis,
        route::{Journey, Move, Reach},
    },
    store::{Entry, ProfileRecords, StoredRoute, unless_damaged},
};

/// Takes every step that is due, and says when the next turn ends. It needs a connection that has
/// fetched its mail, since an answer may be waiting there.
pub(crate) fn advance(mailer: &Mailer) -> Result<Option<Millis>> {
    let store = &mailer.account.store;
    let under_way = store.read(|records| records.routes().under_way())?;
    if under_way.is_empty() {
        return Ok(None);
    }
    store.write(|records| {
        let mut ends = Vec::new();
        for id in &under_way {
            ends.extend(unless_damaged(advance_one(mailer, records, id))?.flatten());
        }
        Ok(ends.into_iter().min())
    })
}

/// Who gets a new question first. The user may have disabled someone since they saw the route.
pub(crate) fn first_place(
    account: &Account,
    records: &ProfileRecords,
    route: &Route,
) -> Result<Option<u32>> {
    let mut reach = reach_along(records, route)?;
    for (reach, stop) in reach.iter_mut().zip(&route.stops) {
        if !account.people().allows(records, &stop.peer, Dealing::Write)? {
            *reach = Reach::Gone;
        }
    }
    let journey = Journey { reach, copies: Vec::new(), referrals: Vec::new(), turn_ends: None };
    Ok(match journey.next_step(records.now()) {
        Move::Ask(place) => Some(place),
        _ => None,
    })
}

pub(super) fn is_moving_on(records: &ProfileRecords, question: &RequestId) -> Result<bool> {
    match records.routes().of(question)?.filter(|stored| stored.is_under_way) {
        Some(stored) => Ok(journey(records, question, &stored)?.is_moving_on(records.now())),
        None => Ok(false),
    }
}

fn advance_one(
    mailer: &Mailer,
    records: &ProfileRecords,
    id: &RequestId,
) -> Result<Option<Millis>> {
    let (messages, routes) = (records.messages(), records.routes());
    // Each round but the last asks another recipient.
    while let Some(stored) = routes.of(id)?.filter(|stored| stored.is_under_way) {
        let journey = journey(records, id, &stored)?;
        let Some(current) = journey.current() else { break };
        match journey.next_step(records.now()) {
            Move::Wait
                if stored.turn_ends.is_none() && current.standing().state != State::Outbox =>
            {
                let end = Some(records.now() + millis(TURN_TIME));
                return routes.set_turn_end(id, end).map(|()| end);
            }
            Move::Wait => return Ok(stored.turn_ends),
            Move::Ask(place) => ask(mailer, records, current, &stored, place)?,
            Move::Rest(place) => return messages.make_current(id, place).map(|()| None),
            Move::End(place) => return end(records, id, place).map(|()| None),
        }
    }
    Ok(None)
}

fn ask(
    mailer: &Mailer,
    records: &ProfileRecords,
    question: &Mail,
    StoredRoute { route, approval, .. }: &StoredRoute,
    place: u32,
) -> Result<()> {
    let peer = route.stops[place as usize].peer.clone();
    let (id, messages) = (question.id(), records.messages());
    let wire_id = mailer.identity.new_question_id(mailer.id, peer.key);
    let mut copy = question.copy_for(place, peer, wire_id, records.now());
    let may_go = mailer.account.people().allows(records, copy.peer(), Dealing::Write)?
        && Breaker::of(mailer.account)?.count_or_stop(records, &copy)?.is_none();
    let bytes = messages.content(id)?.body.bytes();
    if may_go {
        let mut entry = Entry::for_mail(&copy, &copy, bytes);
        (entry.audit.by, entry.audit.guard_override) =
            (Some(approval.by.clone()), approval.guard_override.clone());
        entry.audit.approved_by = mailer.account.store.person(|me| me.shared())?.name;
        records.ledger().record(entry)?;
    } else {
        copy.note_transport(Standing::because(State::Refused, OwnReason::PassedOver));
    }
    messages.insert_delivery(&copy, bytes)?;
    messages.make_current(id, place)?;
    records.routes().set_turn_end(id, None)
}

fn end(records: &ProfileRecords, id: &RequestId, place: u32) -> Result<()> {
    let messages = records.messages();
    messages.make_current(id, place)?;
    records.routes().end(id)?;
    let exchange = messages.exchange(messages.named(id.as_str())?)?;
    let Some(decline) = exchange.reply() else {
        return outbox::tell_of_failure(records, &exchange.first);
    };
    messages.set_unread(id, true)?;
    records.notices().add(News::of_reply(decline, 0), Some(id))
}

fn journey(records: &ProfileRecords, id: &RequestId, stored: &StoredRoute) -> Result<Journey> {
    let copies = records.messages().copies(id)?;
    let mut referrals = Vec::new();
    for copy in copies.iter().filter(|copy| copy.is_replied()) {
        let exchange = records.messages().exchange(copy.clone())?;
        let referral = exchange.reply().filter(|reply| reply.message.referred_to.is_some());
        referrals.extend(referral.map(|reply| reply.delivery.place));
    }
    let reach = reach_along(records, &stored.route)?;
    Ok(Journey { reach, copies, referrals, turn_ends: stored.turn_ends })
}

fn reach_along(records: &ProfileRecords, route: &Route) -> Result<Vec<Reach>> {
    let relay = records.state()?.relay.map(|seen| seen.id);
    let reach = |peer: &Counterpart| {
        Ok(match records.room_mates().find(peer)?.filter(|_| relay == Some(peer.relay)) {
            None => Reach::Gone,
            Some(known) if !known.presence.online => Reach::Offline,
            Some(known) if known.presence.availability == Availability::Available => {
                Reach::Available
            }
            Some(_) => Reach::Away,
        })
    };
    route.stops.iter().map(|stop| reach(&stop.peer)).collect()
}
