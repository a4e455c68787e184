#![allow(clippy::unwrap_used)]

mod generated;
