//! Shell patterns: `*`, `?`, `[…]` and one `@(a|b)`, `?(a|b)` or `!(a|b)` group.
//!
//! Unlike in a path glob, `*` matches `/` too, as it does in `case`, `${x##*/}` and `find -path`.

/// A `[` with no `]` this close is plain text, which keeps compiling linear.
const LONGEST_CLASS: usize = 128;
/// Patterns this long are not searched for a group.
const LONGEST_WITH_GROUP: usize = 256;

pub struct Pattern(Shape);

enum Shape {
    Plain(Vec<Token>),
    /// Each alternative is the whole pattern with one choice in place of the group.
    AnyOf(Vec<Vec<Token>>),
    /// `all` has `*` in place of the group.
    Except {
        all: Vec<Token>,
        alternatives: Vec<Vec<Token>>,
    },
}

#[derive(PartialEq)]
enum Token {
    Char(char),
    AnyChar,
    AnyText,
    Class { negated: bool, ranges: Vec<(char, char)> },
}

impl Pattern {
    /// A backslash makes the next character plain.
    pub fn new(text: &str) -> Self {
        let Some((before, operator, choices, after)) = split_group(text) else {
            return Self(Shape::Plain(tokens(text)));
        };
        let with = |choice: &str| tokens(&[before, choice, after].concat());
        let alternatives = choices.split('|').map(with);
        Self(match operator {
            b'!' => Shape::Except { all: with("*"), alternatives: alternatives.collect() },
            b'?' | b'*' => Shape::AnyOf(alternatives.chain([with("")]).collect()),
            _ => Shape::AnyOf(alternatives.collect()),
        })
    }

    /// The most work that matching `text` can take.
    pub fn cost(&self, text: &str) -> usize {
        let one = |tokens: &Vec<Token>| {
            let width: usize = tokens.iter().map(Token::width).sum();
            (width + 1) * if tokens.contains(&Token::AnyText) { text.len() + 1 } else { 1 }
        };
        match &self.0 {
            Shape::Plain(tokens) => one(tokens),
            Shape::AnyOf(alternatives) => alternatives.iter().map(one).sum(),
            Shape::Except { all, alternatives } => alternatives.iter().chain([all]).map(one).sum(),
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        let any = |alternatives: &[Vec<Token>]| alternatives.iter().any(|one| matches(one, text));
        match &self.0 {
            Shape::Plain(tokens) => matches(tokens, text),
            Shape::AnyOf(alternatives) => any(alternatives),
            Shape::Except { all, alternatives } => matches(all, text) && !any(alternatives),
        }
    }
}

/// Whether `text` may match anything but itself.
pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '(']) || (text.contains('[') && text.contains(']'))
}

/// Appends `text` so that it matches only itself.
pub fn push_escaped(pattern: &mut String, text: &str) {
    for c in text.chars() {
        if matches!(c, '*' | '?' | '[' | ']' | '\\' | '(' | ')' | '!' | '@' | '+') {
            pattern.push('\\');
        }
        pattern.push(c);
    }
}

/// The text that `pattern` matches, if it has no wildcard outside escapes.
pub fn literal(pattern: &str) -> Option<String> {
    let plain = |token| if let Token::Char(c) = token { Some(c) } else { None };
    split_group(pattern).is_none().then(|| tokens(pattern).into_iter().map(plain).collect())?
}

fn split_group(text: &str) -> Option<(&str, u8, &str, &str)> {
    let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() <= LONGEST_WITH_GROUP)?;
    let at = bytes.windows(2).position(|pair| b"?*+@!".contains(&pair[0]) && pair[1] == b'(')?;
    let (choices, after) = text[at + 2..].split_once(')')?;
    Some((&text[..at], bytes[at], choices, after))
}

fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut chars) = (Vec::new(), text.chars());
    while let Some(c) = chars.next() {
        tokens.push(match c {
            '*' if tokens.last() == Some(&Token::AnyText) => continue,
            '*' => Token::AnyText,
            '?' => Token::AnyChar,
            '\\' => Token::Char(chars.next().unwrap_or(c)),
            '[' => class(chars.as_str()).map_or(Token::Char(c), |(class, rest)| {
                chars = rest.chars();
                class
            }),
            _ => Token::Char(c),
        });
    }
    tokens
}

/// Reads what follows a `[`, and returns what follows the class.
fn class(text: &str) -> Option<(Token, &str)> {
    let negated = text.starts_with(['!', '^']);
    let (mut rest, mut ranges) = (&text[usize::from(negated)..], Vec::new());
    while text.len() - rest.len() < LONGEST_CLASS {
        if let Some((members, after)) = named_class(rest) {
            ranges.extend(members.chunks(2).map(|pair| (pair[0].into(), pair[1].into())));
            rest = after;
            continue;
        }
        let mut chars = rest.chars();
        let first = match chars.next()? {
            ']' if !ranges.is_empty() => {
                return Some((Token::Class { negated, ranges }, chars.as_str()));
            }
            '\\' => chars.next()?,
            c => c,
        };
        let is_range = chars.as_str().starts_with('-') && !chars.as_str().starts_with("-]");
        ranges.push((first, if is_range { chars.nth(1)? } else { first }));
        rest = chars.as_str();
    }
    None
}

/// `[:digit:]` and its kin, as pairs of first and last member.
fn named_class(text: &str) -> Option<(&'static [u8], &str)> {
    let (name, rest) = text.strip_prefix("[:")?.split_at_checked("alpha".len())?;
    let members: &[u8] = match name {
        "alpha" => b"azAZ",
        "alnum" => b"azAZ09",
        "digit" => b"09",
        "lower" => b"az",
        "upper" => b"AZ",
        "space" | "blank" => b"\t\r  ",
        "punct" => b"!/:@[`{~",
        _ => return None,
    };
    Some((members, rest.strip_prefix(":]")?))
}

/// On a mismatch only the last `*` takes one more character, so time is at most the product of the lengths.
fn matches(mut tokens: &[Token], mut text: &str) -> bool {
    let mut retry: Option<(&[Token], &str)> = None;
    loop {
        let mut chars = text.chars();
        match (tokens.split_first(), chars.next()) {
            (None, None) | (Some((Token::AnyText, [])), _) => return true,
            (Some((Token::AnyText, rest)), _) => {
                retry = Some((rest, text));
                tokens = rest;
            }
            (Some((token, rest)), Some(c)) if token.accepts(c) => {
                (tokens, text) = (rest, chars.as_str());
            }
            _ => {
                let Some((after_star, from)) = retry else { return false };
                let Some(skipped) = from.chars().next() else { return false };
                (tokens, text) = (after_star, &from[skipped.len_utf8()..]);
                retry = Some((tokens, text));
            }
        }
    }
}

impl Token {
    fn width(&self) -> usize {
        if let Self::Class { ranges, .. } = self { ranges.len() } else { 1 }
    }

    fn accepts(&self, c: char) -> bool {
        match self {
            Self::Char(own) => *own == c,
            Self::AnyChar | Self::AnyText => true,
            Self::Class { negated, ranges } => {
                ranges.iter().any(|(first, last)| (*first..=*last).contains(&c)) != *negated
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_bash() {
        let cases = [
            ("*.rs", "src/a.rs", "a.rsx"),
            ("a?c*", "aéc", "ac"),
            ("[!a-c]x", "dx", "bx"),
            ("[]a]", "]", "b"),
            ("[[:digit:]_]*", "1a", "a1"),
            (r"\*[", "*[", "a["),
            ("*.@(js|ts)", "a.ts", "a.rs"),
            ("!(keep|*.md)", "other", "a.md"),
            ("a?(b)", "a", "ac"),
        ];
        for (pattern, hit, miss) in cases {
            let compiled = Pattern::new(pattern);
            assert!(compiled.matches(hit) && !compiled.matches(miss), "{pattern}");
        }
    }
}
