//! Lets a test make a debug build panic, to show that hosts survive it. Releases hold none of this.

/// Panics once if `TALK2COPILOT_PANIC_AT` names `place`.
#[cfg(debug_assertions)]
pub fn point(place: &'static str) {
    static FIRED: std::sync::Mutex<Vec<&str>> = std::sync::Mutex::new(Vec::new());
    let places = std::env::var("TALK2COPILOT_PANIC_AT").unwrap_or_default();
    let mut fired = crate::client::lock(&FIRED);
    if places.split(',').any(|named| named == place) && !fired.contains(&place) {
        fired.push(place);
        panic!("drill at {place}");
    }
}

#[cfg(not(debug_assertions))]
pub fn point(_place: &'static str) {}
