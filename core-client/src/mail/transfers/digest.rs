//! SHA-256 of a whole file. On processors without SHA instructions, AWS-LC's is far faster than sha2's.

use aws_lc_rs::digest::{Context, SHA256};
use data_encoding::HEXLOWER;

pub(super) struct FileDigest(Context);

impl FileDigest {
    pub fn new() -> Self {
        Self(Context::new(&SHA256))
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn hex(self) -> String {
        HEXLOWER.encode(self.0.finish().as_ref())
    }
}
