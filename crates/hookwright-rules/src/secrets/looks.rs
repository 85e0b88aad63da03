//! Tells a value that a machine generated from one that a person typed or a manual prints.

use super::bytes::{contains, decode_base64_text, is_one_of};

/// A value is judged by this many of its first bytes.
const SAMPLE: usize = 256;

/// Marks of a placeholder, in lower case.
const PLACEHOLDERS: &str = "example sample dummy fake placeholder changeme change_me change-me \
    replace redacted your xxxx test_ test- _test -test insecure notreal ... **** 123456 abcdef \
    a1b2c3 1a2b3c deadbeef abc123 qwerty 000102 001122 mock_ mock- expired invalid";

/// Words that people put into passwords for local use, in lower case.
const WEAK_WORDS: &str =
    "pass secret secure admin postgres mysql root guest test demo local letmein hunter strong";

/// Parts of credentials that their issuers publish: in manuals, emulators and development chains.
const PUBLISHED: [&str; 17] = [
    "16C7e42F292c6912E7710c838347Ae178B4a", // GitHub's manual
    "1B4a2e77838347a7E420ce178F2E7c6912E1", // GitHub's manual
    "SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV",   // jwt.io
    "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzF", // Azurite
    "C2y6yDjf5/R+ob0N8A7Cgv30VRDJIWEHLM",   // the Cosmos DB emulator
    "ac0974bec39a17e36ba4a6b4d238ff944bac", // Hardhat and Anvil, first account
    "59c6995e998f97a5a0044966f0945389dc9e", // Hardhat and Anvil, second account
    "6LeIxAcTAAAAAGG-vFI1TnRWxMZNFuojJ4Wi", // reCAPTCHA's test key
    "2YotnFZFEjr1zCsicMWpAA",               // RFC 6749
    "tGzv3JOkF0XG5Qx2TlKWIA",               // RFC 6749
    "7Fjfp0ZBr1KtDRbnfVdmIw",               // RFC 6749
    "mF_9.B5f-4.1JqM",                      // RFC 6750
    "GEZDGNBVGY3TQOJQ",                     // RFC 6238
    "JBSWY3DPEHPK3PXP",                     // Google Authenticator's manual
    "09d25e094faa6ca2556c818166b7a9563b93", // FastAPI's tutorial
    "D1fficultP",                           // MongoDB's manual
    "DaGmWKa4JsXZ-HjGw7ISLn_3namBGewQe",    // Google Cloud's manual
];

/// For each letter, those that commonly follow it in English and in identifiers.
const FOLLOWERS: [u32; 26] = letter_sets([
    "bcdgilmnprstuvwxy",
    "aeilorsuy",
    "acehiklortuy",
    "abdeiorsuy",
    "abcdefglmnpqrstvwxy",
    "aefilortuy",
    "aeghilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "aeosuw",
    "aeins",
    "adeilostuy",
    "abeimopsu",
    "acdefgiknostuvy",
    "abcdfgiklmnoprstuvw",
    "aehiloprstu",
    "lu",
    "acdegikmnorstuvy",
    "acehikopqstuwy",
    "acehilorstuy",
    "abcdegilmnprst",
    "aeio",
    "aehinors",
    "aeipt",
    "eimnops",
    "aeio",
]);

const fn letter_sets(rows: [&str; 26]) -> [u32; 26] {
    let mut sets = [0; 26];
    let mut row = 0;
    while row < 26 {
        let mut index = 0;
        while index < rows[row].len() {
            sets[row] |= 1 << (rows[row].as_bytes()[index] - b'a');
            index += 1;
        }
        row += 1;
    }
    sets
}

/// For a value whose prefix or place already says that it is a credential.
pub fn plausible(value: &[u8]) -> bool {
    oddness(value) >= 20 && !placeholder(value)
}

/// For a value that has only its own looks to go by.
pub fn generated(value: &[u8]) -> bool {
    let odd = oddness(value) >= 35;
    let encodes_words = || {
        let decoded = decode_base64_text(sample(value));
        decoded
            .filter(|text| text.len() >= 6)
            .is_some_and(|text| oddness(&text) < 35 || placeholder(&text) || weak(&text))
    };
    odd && !placeholder(value) && !weak(value) && !encodes_words()
}

/// A password that someone chose with care: long, and of letters and digits in both cases.
pub fn chosen(value: &[u8]) -> bool {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    value.len() >= 10
        && classes.iter().all(|class| value.iter().any(class))
        && !placeholder(value)
        && !weak(value)
}

/// The value is code that stands for a credential: a variable, a template or a pattern.
pub fn reference(value: &[u8]) -> bool {
    const MARKS: &str = "${ $( {{ #{ %( %s a-z A-Z 0-9 \\ :// => ->";
    let is_marked = value.first().is_none_or(|first| b"${<%[(`".contains(first))
        || MARKS.split(' ').any(|mark| contains(sample(value), mark));
    is_marked && !django_key(value)
}

/// Django draws its keys from an alphabet with `$`, `%` and `(`, so many hold a mark by chance.
fn django_key(value: &[u8]) -> bool {
    let is_drawn =
        |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9') || b"!@#$%^&*(-_=+)".contains(byte);
    value.len() == 50 && value.iter().all(is_drawn) && oddness(value) >= 50
}

/// The name of a file, as in `keys/7f3a9c2b.pem`, or of a member, as in `kdf.PBKDF2WithSHA256`.
pub fn dotted_name(value: &[u8]) -> bool {
    let parts = || value.split(|&byte| byte == b'.');
    let is_word = |part: &[u8]| part.len() > 2 && part.iter().all(u8::is_ascii_lowercase);
    let is_name = |part: &[u8]| part.len() < 24 && part.iter().all(u8::is_ascii_alphanumeric);
    let is_member = parts().next().is_some_and(is_word) && parts().all(is_name);
    let is_file =
        parts().next_back().is_some_and(|it| is_one_of(it, "json pem key p8 p12 pfx jks txt"));
    value.contains(&b'.') && (is_member || is_file)
}

pub fn hexadecimal(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_hexdigit)
}

pub fn uuid(value: &[u8]) -> bool {
    let groups = || value.split(|&byte| byte == b'-');
    groups().map(<[u8]>::len).eq([8, 4, 4, 4, 12]) && groups().all(hexadecimal)
}

pub fn placeholder(value: &[u8]) -> bool {
    let value = sample(value);
    let lower = value.to_ascii_lowercase();
    PLACEHOLDERS.split(' ').any(|mark| contains(&lower, mark))
        || PUBLISHED.iter().any(|part| contains(value, part))
}

/// It holds a word like "password", even spelt as `P@ssw0rd`.
fn weak(value: &[u8]) -> bool {
    let plain = |byte: &u8| match byte {
        b'0' => b'o',
        b'1' => b'i',
        b'3' => b'e',
        b'4' | b'@' => b'a',
        b'5' | b'$' => b's',
        _ => byte.to_ascii_lowercase(),
    };
    // A long random value may spell a short word by chance.
    let plain: Vec<u8> = value.iter().take(40).map(plain).collect();
    WEAK_WORDS.split(' ').any(|word| contains(&plain, word))
}

fn sample(value: &[u8]) -> &[u8] {
    &value[..value.len().min(SAMPLE)]
}

/// The percentage of neighbouring letters and digits that words would not have. Identifiers and
/// phrases score under 15; random text scores over 50 in any alphabet.
fn oddness(value: &[u8]) -> usize {
    let value = sample(value);
    let (mut pairs, mut odd) = (0, 0);
    for (index, pair) in value.windows(2).enumerate() {
        if pair.iter().all(u8::is_ascii_alphanumeric) && !pair.iter().all(u8::is_ascii_digit) {
            pairs += 1;
            odd += usize::from(pair[0] != pair[1] && is_odd(pair[0], pair[1], &value[index + 2..]));
        }
    }
    if pairs < 6 { 0 } else { odd * 100 / pairs }
}

fn is_odd(first: u8, second: u8, rest: &[u8]) -> bool {
    if first.is_ascii_digit() || second.is_ascii_digit() {
        return true;
    }
    if first.is_ascii_lowercase() && second.is_ascii_uppercase() {
        let starts_word =
            rest.first_chunk::<2>().is_some_and(|next| next.iter().all(u8::is_ascii_lowercase));
        return !starts_word;
    }
    let [first, second] = [first, second].map(|letter| letter.to_ascii_lowercase() - b'a');
    FOLLOWERS[usize::from(first)] & 1 << second == 0
}
