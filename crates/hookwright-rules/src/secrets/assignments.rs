//! A value given to a name such as `API_TOKEN`, in any language or format.

use std::ops::Range;

use super::bytes::{Class, ahead, behind, is_one_of, skip, skip_blanks, starts_like};
use super::landmarks::Landmarks;
use super::names::{self, Meaning};
use super::{Doubt, Secret, looks, providers};

static NAME: Class = Class::alphanumeric_and("_-");
static TYPE: Class = Class::alphanumeric_and("_&'?[]<>. ");
static BARE: Class = Class::alphanumeric_and("_-+/=.~:!@#$%^*?");
static PLAIN: Class = Class::alphanumeric_and("_-+/=.~:|%");

const LONGEST_NAME: usize = 80;

/// Starts of values that are public, encrypted, hashed or only point at a credential.
const HARMLESS_STARTS: &str = "pk_ pk. pk-lf- phc_ sk_test_ rk_test_ sb_publishable_ pub ssh- \
    ecdsa- age1 arn: enc: enc[ enc( encrypted: vault: sha1 sha2 sha3 sha5 md5 pbkdf2 argon2 scrypt \
    tok_ pm_ price_ 6Le LS0tLS1CRUdJTi MIIBIjAN MFkwEwYH AAAAB3Nza AAAAC3Nza ----- /home/ \
    /Users/ /tmp/";

pub fn find(text: &[u8], landmarks: &Landmarks, doubt: Doubt, found: &mut Vec<Secret>) {
    let mut from = 0;
    for stem in landmarks.stems() {
        if stem < from {
            continue;
        }
        let name = NAME.start(&text[from..], stem - from) + from..NAME.end(text, stem);
        from = name.end;
        if name.len() <= LONGEST_NAME
            && let Some(value) = value_after(text, &name)
            && (doubt == Doubt::Counts || value.span.len() >= 10)
            && let Some(meaning) = names::meaning(&text[name.clone()])
        {
            // A short value may be another name, as in `secret = env.JWT_SECRET || "…"`.
            if value.span.len() > LONGEST_NAME {
                from = value.span.end;
            }
            if value.counts(text, &name, meaning, doubt) {
                found.push(Secret { kind: meaning.kind(), span: value.span });
            }
        }
    }
}

struct Value {
    span: Range<usize>,
    /// Only a space or a comma joins it to the name, as in prose.
    loose: bool,
}

fn value_after(text: &[u8], name: &Range<usize>) -> Option<Value> {
    let after_name = skip(ahead(text, name.end, 4), 0, |byte| b"\\\"'`]".contains(&byte));
    let brackets = if ahead(text, name.end, 2) == b"[]" { 2 } else { 0 };
    let (start, loose) = after_operator(text, name.end + after_name + brackets)?;
    let span = literal(text, start)?;
    let flagged = text[name.start] == b'-' || is_one_of(&text[name.clone()], "bearer");
    Some(Value { span, loose: loose && !flagged })
}

/// Steps over what joins a name to its value, and says whether that was loose.
fn after_operator(text: &[u8], name_end: usize) -> Option<(usize, bool)> {
    const OPERATORS: [&str; 9] = ["===", "==", "!==", "!=", ":=", "=>", "?=", ":-", "="];
    let at = skip_blanks(text, name_end);
    let rest = ahead(text, at, 64);
    if let Some(operator) = OPERATORS.iter().find(|it| starts_like(rest, it)) {
        // `TOKEN= command` assigns nothing.
        let empty = at == name_end && rest.starts_with(b"= ") && !is_quote(rest.get(2));
        return (!empty).then(|| (next_word(text, at + operator.len()), false));
    }
    let typed = |from: usize| {
        let end = TYPE.end(rest, from);
        rest[end..].starts_with(b"= ").then(|| next_word(text, at + end + 1))
    };
    if let Some(length) = label_length(rest) {
        return Some((skip_blanks(text, at + length), false));
    }
    match rest.first()? {
        b':' => Some((typed(1).unwrap_or_else(|| next_word(text, at + 1)), false)),
        b'>' => Some((at + 1, false)),
        b'(' | b',' => {
            let start = next_word(text, at + 1);
            is_quote(text.get(start)).then_some((start, true))
        }
        // The fallback of a look-up: `process.env.TOKEN || "…"`.
        b'|' | b'?' if rest.get(1) == rest.first() => Some((next_word(text, at + 2), false)),
        _ if at == name_end => None,
        _ => Some(typed(0).map_or((at, true), |start| (start, false))),
    }
}

/// A value may stand under a label of its own, as in `name: DB_PASSWORD` above `value: …`.
fn label_length(rest: &[u8]) -> Option<usize> {
    let after_key = if rest.starts_with(b"</key>") { "</key>".len() } else { 0 };
    let start = skip(rest, after_key, |byte| byte.is_ascii_whitespace() || b"\",{".contains(&byte));
    let labels = ["value", "default", "<string"];
    let label = labels.iter().find(|label| starts_like(&rest[start..], label))?;
    let end = skip(rest, start + label.len(), |byte| b"\" ".contains(&byte));
    matches!(rest.get(end), Some(b':' | b'=' | b'>')).then_some(end + 1)
}

/// After blanks, and after a line break if a formatter has moved a string to the next line.
fn next_word(text: &[u8], from: usize) -> usize {
    let start = skip_blanks(text, from);
    let gap = skip(ahead(text, start, 64), 0, |byte| byte.is_ascii_whitespace());
    if is_quote(text.get(start + gap)) { start + gap } else { start }
}

fn is_quote(byte: Option<&u8>) -> bool {
    matches!(byte, Some(b'"' | b'\'' | b'`'))
}

/// The text of the string or bare word at `start`, if that is all there is to the value.
fn literal(text: &[u8], start: usize) -> Option<Range<usize>> {
    const OPENERS: [&str; 10] =
        ["\\", "b", "r", "u", "@", "[]byte(", "String::from(", "Some(", "Buffer.from(", "Data("];
    let opener = OPENERS.iter().find(|opener| {
        is_quote(text.get(start + opener.len())) && text[start..].starts_with(opener.as_bytes())
    });
    let start = start + opener.map_or(0, |opener| opener.len());
    let quote = text.get(start).copied().filter(|byte| is_quote(Some(byte)));
    let start = after_scheme(text, start + usize::from(quote.is_some()));
    let window = ahead(text, start, LONGEST_VALUE);
    let length = match quote {
        Some(quote) => skip(window, 0, |it| it.is_ascii_graphic() && it != quote && it != b'\\'),
        None => BARE.end(window, 0),
    };
    let whole = match (quote, window.get(length)) {
        (_, None | Some(b'\\' | b'\r' | b'\n')) => true,
        (Some(quote), Some(&next)) => next == quote,
        (None, Some(next)) => next.is_ascii() && !b"([{".contains(next),
    };
    (whole && length > 0).then_some(start..start + length)
}

/// Bounds the work that a name can cause.
const LONGEST_VALUE: usize = 4096;

fn after_scheme(text: &[u8], start: usize) -> usize {
    const SCHEMES: [&str; 6] = ["bearer ", "basic ", "token ", "bot ", "apikey ", "base64:"];
    let scheme = SCHEMES.iter().find(|scheme| starts_like(ahead(text, start, 8), scheme));
    start + scheme.map_or(0, |scheme| scheme.len())
}

impl Value {
    fn counts(&self, text: &[u8], name: &Range<usize>, meaning: Meaning, doubt: Doubt) -> bool {
        let (value, before) = (&text[self.span.clone()], behind(text, name.start, 40));
        let name = &text[name.clone()];
        // A file's name, as in a list of checksums.
        let is_path = before.ends_with(b"/") && !before.ends_with(b"//");
        if is_path || looks::reference(value) {
            return false;
        }
        if doubt == Doubt::Counts && !self.loose && meaning != Meaning::SomeKey {
            return true;
        }
        has_shape(value, name, meaning, self.loose)
            && looks::generated(value)
            && !is_public(value)
            && !looks::dotted_name(value)
            && !names::is_harmless(name)
            && !ahead(text, self.span.end, 3).starts_with("…".as_bytes())
    }
}

fn has_shape(value: &[u8], name: &[u8], meaning: Meaning, loose: bool) -> bool {
    let unbroken = value.split(|byte| b"_-./:".contains(byte)).map(<[u8]>::len).max().unwrap_or(0);
    let plain = PLAIN.end(value, 0) == value.len();
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    let mixed = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    let is_setting = !name.iter().any(u8::is_ascii_lowercase);
    if looks::uuid(value) {
        // Most UUIDs are identifiers, but some services issue them as keys.
        let is_key = is_setting && matches!(meaning, Meaning::ApiKey | Meaning::Secret);
        return !loose && (is_key || names::is_for_an_api(name));
    }
    // A lock file's checksum of a package such as `FirebaseAuth`.
    if value.len() == 40 && looks::hexadecimal(value) && names::ends_in_auth(name) {
        return false;
    }
    let is_compound = is_setting && names::word_count(name) > 1;
    if loose && (!mixed && !is_compound || value.len() < 16 || !has(u8::is_ascii_digit)) {
        return false;
    }
    match meaning {
        Meaning::Password if unbroken < 8 => unbroken >= 6 && value.len() >= 20 && mixed,
        Meaning::Password => value.len() >= 16 || has(u8::is_ascii_digit),
        Meaning::Secret | Meaning::ApiKey => value.len() >= 16 && unbroken >= 10,
        Meaning::Token => value.len() >= 20 && unbroken >= 12 && plain,
        Meaning::SomeKey => value.len() >= 24 && unbroken >= 16 && plain && is_setting && !loose,
    }
}

fn is_public(value: &[u8]) -> bool {
    let is_address = value.len() == 42 && value.starts_with(b"0x");
    let is_sealed = value.len() > 400 && value.starts_with(b"Ag");
    is_address
        || is_sealed
        || value.starts_with(b"eyJ") && !providers::is_private_jwt(value)
        || HARMLESS_STARTS.split(' ').any(|start| starts_like(value, start))
}
