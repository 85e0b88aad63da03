//! Small tools for scanning bytes.

/// A set of ASCII bytes.
pub struct Class([bool; 256]);

impl Class {
    /// Letters, digits and `others`.
    pub const fn alphanumeric_and(others: &str) -> Self {
        let mut members = [false; 256];
        let mut byte = 0;
        while byte < 128 {
            members[byte] = (byte as u8).is_ascii_alphanumeric();
            byte += 1;
        }
        let mut index = 0;
        while index < others.len() {
            members[others.as_bytes()[index] as usize] = true;
            index += 1;
        }
        Self(members)
    }

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// Where the run of members that starts at `start` ends.
    pub fn end(&self, text: &[u8], start: usize) -> usize {
        skip(text, start, |byte| self.has(byte))
    }

    /// Where the run of members that ends at `end` starts.
    pub fn start(&self, text: &[u8], end: usize) -> usize {
        text[..end].iter().rposition(|&byte| !self.has(byte)).map_or(0, |before| before + 1)
    }
}

pub static BASE64: Class = Class::alphanumeric_and("+/=");

/// The first place from `start` whose byte fails `test`, or the end.
pub fn skip(text: &[u8], start: usize, test: impl Fn(u8) -> bool) -> usize {
    let rest = text.get(start..).unwrap_or_default();
    rest.iter().position(|&byte| !test(byte)).map_or(text.len(), |length| start + length)
}

pub fn skip_blanks(text: &[u8], start: usize) -> usize {
    skip(text, start, |byte| matches!(byte, b' ' | b'\t'))
}

/// At most `length` bytes from `start`.
pub fn ahead(text: &[u8], start: usize, length: usize) -> &[u8] {
    &text[start.min(text.len())..text.len().min(start + length)]
}

/// At most `length` bytes before `end`, on the same line.
pub fn behind(text: &[u8], end: usize, length: usize) -> &[u8] {
    let window = &text[end.saturating_sub(length)..end];
    memchr::memrchr(b'\n', window).map_or(window, |newline| &window[newline + 1..])
}

pub fn contains(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}

/// Whether `text` starts with `prefix`, in any letter case.
pub fn starts_like(text: &[u8], prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// Whether `word` is one of the space-separated `words`, in any letter case.
pub fn is_one_of(word: &[u8], words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The printable text that `encoded` stands for, in either base64 alphabet.
pub fn decode_base64_text(encoded: &[u8]) -> Option<Vec<u8>> {
    let (mut text, mut bits, mut count) = (Vec::new(), 0u32, 0);
    for &byte in encoded.iter().take_while(|&&byte| byte != b'=') {
        let digit = match byte {
            b'A'..=b'Z' => byte - b'A',
            b'a'..=b'z' => byte - b'a' + 26,
            b'0'..=b'9' => byte - b'0' + 52,
            b'+' | b'-' => 62,
            b'/' | b'_' => 63,
            _ => return None,
        };
        (bits, count) = (bits << 6 | u32::from(digit), count + 6);
        if count >= 8 {
            count -= 8;
            let decoded = (bits >> count) as u8;
            if !decoded.is_ascii_graphic() && !decoded.is_ascii_whitespace() {
                return None;
            }
            text.push(decoded);
        }
    }
    Some(text)
}
