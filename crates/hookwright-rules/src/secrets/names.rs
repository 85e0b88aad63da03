//! What the name of a variable, field, header or flag says about its value.

use super::bytes::is_one_of;

/// Words that may follow the telling one: `SECRET_KEY_BASE`, `tokenValue`, `API_KEY_PROD`.
const SUFFIXES: &str = "base value val string str text plain raw hex b64 base64 bytes data prod \
    production live staging stage dev old new primary secondary default fallback v";

/// Words that make a value public, made up or derived.
const HARMLESS: &str = "public pub publishable anon site example sample dummy fake mock test \
    invalid expired wrong bad hash hashed encrypted sealed csrf xsrf authenticity verify verification \
    idempotency page next prev continuation pagination cursor sync resume cache lock client_side";

/// Words that make a `key` a credential.
const KEY_KINDS: &str = "api access secret private priv signing sign encryption encrypt crypto \
    cipher aes hmac jwt master account auth app application service license licence admin \
    subscription shared consumer deploy write server session webhook role client";

/// Words that make a `key` a part of a data structure or a key pair's public half.
const PLAIN_KEYS: &str = "primary foreign partition sort row object storage query map index item \
    entry node cell block group unique dedup dedupe routing message record file gpg pgp host ssh \
    project issue translation i18n flag feature state build asset image bucket s3 search tx";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Password,
    Secret,
    Token,
    ApiKey,
    /// A `key` of no stated kind, which is more often not a credential.
    SomeKey,
}

impl Meaning {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Secret => "secret",
            Self::Token => "token",
            Self::ApiKey | Self::SomeKey => "key",
        }
    }
}

/// The endings of telling words, so that `PGPASSWORD` and `authtoken` count.
const ENDINGS: [(&str, Meaning); 12] = [
    ("password", Meaning::Password),
    ("passwd", Meaning::Password),
    ("passphrase", Meaning::Password),
    ("requirepass", Meaning::Password),
    ("secret", Meaning::Secret),
    ("credential", Meaning::Secret),
    ("credentials", Meaning::Secret),
    ("token", Meaning::Token),
    ("apikey", Meaning::ApiKey),
    ("accesskey", Meaning::ApiKey),
    ("secretkey", Meaning::ApiKey),
    ("privatekey", Meaning::ApiKey),
];

pub fn meaning(name: &[u8]) -> Option<Meaning> {
    let mut words = words_backwards(name).skip_while(|word| is_one_of(word, SUFFIXES));
    let last = words.next()?;
    let before = words.next().unwrap_or_default();
    let ends = |ending: &str| {
        let start = last.len().checked_sub(ending.len());
        start.is_some_and(|start| last[start..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    match ENDINGS.iter().find(|(ending, _)| ends(ending)) {
        Some((_, meaning)) => Some(*meaning),
        None if is_one_of(last, "pass pwd sshpass") => Some(Meaning::Password),
        None if is_one_of(last, "auth authorization bearer") => Some(Meaning::Token),
        None if !is_one_of(last, "key") || is_one_of(before, PLAIN_KEYS) => None,
        None if is_one_of(before, KEY_KINDS) => Some(Meaning::ApiKey),
        None => Some(Meaning::SomeKey),
    }
}

pub fn is_harmless(name: &[u8]) -> bool {
    words_backwards(name).any(|word| is_one_of(word, HARMLESS))
}

pub fn is_for_an_api(name: &[u8]) -> bool {
    words_backwards(name).any(|word| is_one_of(word, "api apikey server"))
}

pub fn ends_in_auth(name: &[u8]) -> bool {
    words_backwards(name).next().is_some_and(|word| is_one_of(word, "auth"))
}

pub fn word_count(name: &[u8]) -> usize {
    words_backwards(name).count()
}

/// The words of a name in snake, kebab or camel case, last first. Digits only separate them.
fn words_backwards(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.rsplit(|byte| !byte.is_ascii_alphabetic()).flat_map(|mut part| {
        std::iter::from_fn(move || {
            let lower = part.iter().rev().take_while(|byte| byte.is_ascii_lowercase()).count();
            let length = match lower {
                0 => part.iter().rev().take_while(|byte| byte.is_ascii_uppercase()).count(),
                _ => part.len().min(lower + 1),
            };
            let word;
            (part, word) = part.split_at(part.len() - length);
            (!word.is_empty()).then_some(word)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::super::landmarks::Landmarks;
    use super::*;

    #[test]
    fn every_telling_word_holds_a_stem() {
        let whole = "pass pwd sshpass auth authorization bearer key".split(' ');
        for word in ENDINGS.iter().map(|(ending, _)| *ending).chain(whole) {
            for name in [word.to_owned(), word.to_uppercase()] {
                assert!(meaning(name.as_bytes()).is_some());
                assert!(Landmarks::of(name.as_bytes()).stems().next().is_some(), "{name}");
            }
        }
    }
}
