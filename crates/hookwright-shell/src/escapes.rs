//! Backslash escapes, as in `$'…'`, `printf` and `echo -e`.

use crate::holes;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// `$'…'`, a format of `printf`, and strings of other languages.
    Quotes,
    /// `echo -e`, where an octal number starts with 0 and quotes are not escaped.
    Echo,
}

pub fn decode(text: &str, dialect: Dialect) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.as_bytes());
        rest = decode_one(after, dialect, &mut bytes);
    }
    bytes.extend(rest.as_bytes());
    let decoded = String::from_utf8_lossy(&bytes).into_owned();
    if holes::any(text) { decoded } else { holes::scrub(&decoded).into_owned() }
}

/// Decodes the escape whose backslash stood before `text`, and returns what follows it.
fn decode_one<'a>(text: &'a str, dialect: Dialect, bytes: &mut Vec<u8>) -> &'a str {
    let number = |skip: usize, radix: u32, longest: usize| {
        let digits = text[skip..].chars().take(longest).take_while(|c| c.is_digit(radix)).count();
        let (number, rest) = text[skip..].split_at(digits);
        Some((u32::from_str_radix(number, radix).ok()?, rest))
    };
    let decoded = match (text.bytes().next(), dialect) {
        (Some(b'x'), _) => number(1, 16, 2),
        (Some(b'0'), Dialect::Echo) => number(0, 8, 4),
        (Some(b'0'..=b'7'), Dialect::Quotes) => number(0, 8, 3),
        (Some(letter @ (b'u' | b'U')), _) => {
            let number = number(1, 16, if letter == b'u' { 4 } else { 8 });
            if let Some((c, rest)) = number.and_then(|(n, rest)| Some((char::from_u32(n)?, rest))) {
                bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes());
                return rest;
            }
            None
        }
        (Some(quote @ (b'\'' | b'"' | b'?')), Dialect::Quotes) => Some((quote.into(), &text[1..])),
        (Some(letter), _) => control(letter).map(|byte| (byte.into(), &text[1..])),
        (None, _) => None,
    };
    let (value, rest) = decoded.unwrap_or((b'\\'.into(), text));
    bytes.push(value as u8);
    rest
}

fn control(letter: u8) -> Option<u8> {
    let position = b"abeEfnrtv\\".iter().position(|known| *known == letter)?;
    Some(b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\"[position])
}
