//! The guard over a file of any size and kind, a piece at a time.

use super::{Finding, scan};

/// Carried from one piece to the next. It is longer than what any pattern needs to see.
const OVERLAP_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub(crate) struct Scanner {
    /// Credentials are ASCII. Without zero bytes, UTF-16 reads as that too.
    ascii: Vec<u8>,
    lines_before: usize,
    finding: Option<Finding>,
}

impl Scanner {
    pub fn feed(&mut self, piece: &[u8]) {
        if self.finding.is_some() {
            return;
        }
        let start = self.ascii.len();
        self.ascii.extend(piece.iter().map(|&byte| if byte.is_ascii() { byte } else { b' ' }));
        if piece.contains(&0) {
            let mut end = start;
            for index in start..self.ascii.len() {
                self.ascii[end] = self.ascii[index];
                end += usize::from(self.ascii[index] != 0);
            }
            self.ascii.truncate(end);
        }
        let before = u32::try_from(self.lines_before).unwrap_or(u32::MAX);
        let found = scan(str::from_utf8(&self.ascii).unwrap_or_default());
        self.finding =
            found.map(|found| Finding { line: found.line.saturating_add(before), ..found });

        let passed = self.ascii.len().saturating_sub(OVERLAP_BYTES);
        self.lines_before += self.ascii[..passed].iter().filter(|&&byte| byte == b'\n').count();
        self.ascii.drain(..passed);
    }

    pub fn finish(self) -> Option<Finding> {
        self.finding
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_found_on_its_line_across_pieces_in_binary_and_in_utf16() {
        let token = ["ghp", "_", "Zk3Vq8Lm2Xw9Rt5Yb7Nc1Hd4Jf6Gs0PaUe2Q"].concat();
        let text = format!("{}key {token}\n", "a line\n".repeat(10_000));
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let binary = [&[0xff, 0, 0x80][..], text.as_bytes()].concat();
        for bytes in [text.as_bytes(), &utf16, &binary] {
            let mut scanner = Scanner::default();
            bytes.chunks(bytes.len() / 2 - 10).for_each(|piece| scanner.feed(piece));
            assert_eq!(scanner.finish().map(|found| found.line), Some(10_001));
        }
    }
}
