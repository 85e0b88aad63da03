//! Reading JSON as agents and hooks really write it.
//!
//! A byte-order mark is skipped. Bytes that are not UTF-8, and the half of a surrogate pair that a
//! JavaScript program leaves when it cuts a string, become U+FFFD. Values nested more than 127 deep
//! are an error, so no input can exhaust the stack.
//!
//! ```
//! let text: String = hookwright_runtime::json::parse(br#""cut \ud83d""#)?;
//! assert_eq!(text, "cut \u{fffd}");
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::borrow::Cow;

use jsonc_parser::ParseOptions;
use serde::de::DeserializeOwned;

/// JSON, with comments and trailing commas.
pub(crate) const WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Reads one JSON value. Well-formed input is read in one pass, without a copy.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(bytes).or_else(|_| serde_json::from_str(&repair(bytes)))
}

/// `bytes` as text that `serde_json` accepts, for types that borrow from their input.
pub fn repair(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes));
    let mut next = 0;
    while let Some(found) = text.as_bytes().get(next..).and_then(|rest| memchr::memchr(b'\\', rest))
    {
        let at = next + found;
        next = match (code_unit(&text, at), code_unit(&text, at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at + 12,
            (Some(0xd800..=0xdfff), _) => {
                text.to_mut().replace_range(at..at + 6, r"\ufffd");
                at + 6
            }
            _ => at + 2,
        };
    }
    text
}

/// The value of the `\uXXXX` escape that starts at `at`.
fn code_unit(text: &str, at: usize) -> Option<u16> {
    u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn damaged_text_is_mended_and_sound_text_is_kept() {
        let cases: [(&[u8], &str); 6] = [
            (b"\xef\xbb\xbf\"a\"", "a"),
            (b"\"a\xffb\"", "a\u{fffd}b"),
            (br#""\ude00\ud83d""#, "\u{fffd}\u{fffd}"),
            (br#""\ud83d\ud83d\ude00""#, "\u{fffd}\u{1f600}"),
            (br#""\\ud83d \uD83D""#, "\\ud83d \u{fffd}"),
            (br#""\ud83d\n""#, "\u{fffd}\n"),
        ];
        for (bytes, text) in cases {
            assert_eq!(parse::<String>(bytes).unwrap(), text);
        }
    }

    #[test]
    fn nesting_has_a_limit() {
        let nested = |depth| parse::<Value>(("[".repeat(depth) + &"]".repeat(depth)).as_bytes());
        assert!(nested(127).is_ok());
        assert!(nested(128).is_err());
        assert!(nested(1_000_000).is_err());
    }

    #[test]
    fn an_escape_cut_short_is_an_error() {
        for bytes in ["\"\\", "\"\\u", "\"\\ud8", "\"\\é", "\"\\ud83d\\ué"] {
            assert!(parse::<Value>(bytes.as_bytes()).is_err());
        }
    }
}
