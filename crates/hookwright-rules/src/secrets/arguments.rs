//! Credentials that no name announces, only their place: `smtp.login("user", "…")`.

use memchr::memmem;

use super::bytes::{ahead, skip};
use super::rare::Rare;
use super::{Secret, looks};

/// How much of the line after a phrase is read.
const REACH: usize = 400;

/// The private part of a JSON web key.
const WEB_KEY: &str = "\"d\": ";

/// A phrase, and the kind of the first generated string after it.
pub const PHRASES: [(&str, &str); 17] = [
    ("btoa(", "password"),
    (".login(", "password"),
    ("auth=(", "password"),
    ("BasicAuth(", "password"),
    ("getConnection(", "password"),
    ("SecureString ", "password"),
    ("IDENTIFIED BY ", "password"),
    ("jwt.sign(", "secret"),
    ("jwt.encode(", "secret"),
    ("createHmac(", "secret"),
    ("cookieParser(", "secret"),
    ("Fernet(", "key"),
    ("cohere.Client(", "key"),
    ("ethers.Wallet(", "private key"),
    ("Client('AC", "Twilio token"),
    ("Client(\"AC", "Twilio token"),
    (WEB_KEY, "private key"),
];

pub fn find(text: &[u8], rare: &Rare<'_>, found: &mut Vec<Secret>) {
    for (phrase, kind) in PHRASES {
        let fits = |start| phrase != WEB_KEY || is_in_web_key(text, start);
        for start in rare.starts(phrase).filter(|&start| fits(start)) {
            // A phrase may end inside a string, which is then an account's name.
            let inside = phrase.matches(['"', '\'']).count() % 2;
            let span = generated_string(text, start + phrase.len(), inside);
            found.extend(span.map(|span| Secret { kind, span }));
        }
    }
}

fn is_in_web_key(text: &[u8], at: usize) -> bool {
    memmem::find(ahead(text, at.saturating_sub(2 * REACH), 4 * REACH), b"\"kty\"").is_some()
}

fn generated_string(text: &[u8], from: usize, inside: usize) -> Option<std::ops::Range<usize>> {
    let window = ahead(text, from, REACH);
    let line = &window[..skip(window, 0, |byte| byte != b'\n')];
    let quotes = memchr::memchr2_iter(b'"', b'\'', line).skip(inside).collect::<Vec<_>>();
    let mut strings = quotes.chunks_exact(2).map(|pair| pair[0] + 1..pair[1]);
    let span = strings.find(|span| {
        let value = &line[span.clone()];
        value.len() >= 14
            && value.iter().all(|&byte| byte.is_ascii_graphic() && byte != b'@')
            && !looks::reference(value)
            && !looks::uuid(value)
            && looks::generated(value)
    })?;
    Some(from + span.start..from + span.end)
}
