//! Argon2id, off the async threads.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use tokio::sync::Semaphore;

use crate::hub::{PasswordJob, Proof};

/// One hash at a time, first come first served: guessers can take one core and 19 MiB at most.
pub struct Passwords(Semaphore);

impl Passwords {
    pub fn new() -> Self {
        Self(Semaphore::new(1))
    }

    pub async fn work(&self, job: PasswordJob) -> Proof {
        let _turn = self.0.acquire().await;
        tokio::task::spawn_blocking(|| run(job)).await.ok().flatten().unwrap_or(Proof::Failed)
    }
}

fn run(job: PasswordJob) -> Option<Proof> {
    let argon2 = Argon2::default();
    Some(match job {
        PasswordJob::Hash(password) => {
            Proof::Hashed(argon2.hash_password(password.expose().as_bytes()).ok()?.to_string())
        }
        PasswordJob::Verify { guess, hash } => {
            let parsed = PasswordHash::new(&hash).ok()?;
            match argon2.verify_password(guess.expose().as_bytes(), &parsed) {
                Ok(()) => Proof::Matches(hash),
                Err(_) => Proof::Wrong,
            }
        }
    })
}
