//! Real clients, real SQLite and the real relay, on loopback. Only the model is scripted.

#![allow(clippy::unwrap_used)]

mod answering;
mod breaker;
mod confinement;
mod delivery;
mod generated;
mod hostile_peer;
mod people;
mod relay;
mod storage;
mod tools;
mod user;
