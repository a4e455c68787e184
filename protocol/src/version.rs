use semver::Version;

/// The release, which relay, clients and extension share.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The newest wire protocol that this release speaks.
pub const PROTOCOL: u32 = 1;
/// The oldest one that it still speaks.
pub const OLDEST_PROTOCOL: u32 = 1;

/// Which client releases a relay admits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VersionGate {
    /// The same major version.
    Compatible,
    /// Only the relay's own.
    Exact,
}

impl VersionGate {
    pub fn admits(self, relay: &str, client: &str) -> bool {
        let (Some(relay), Some(client)) = (release(relay), release(client)) else { return false };
        match self {
            Self::Compatible => relay.major == client.major,
            Self::Exact => relay == client,
        }
    }
}

/// Whether `version` is a later release than `other`.
pub fn is_newer(version: &str, other: &str) -> bool {
    release(version) > release(other)
}

/// A `-testN` build counts as the release that it leads to.
fn release(version: &str) -> Option<Version> {
    let plain = match version.rsplit_once("-test") {
        Some((plain, number)) if number.bytes().all(|byte| byte.is_ascii_digit()) => plain,
        _ => version,
    };
    plain.parse().ok()
}
