//! Sorts a program's arguments into options and operands, as `getopt_long` would.

use crate::{Word, limits};

/// Later letters of `-abc…` are not looked at.
const LONGEST_CLUSTER: usize = 32;

/// A program's arguments, sorted.
///
/// Lists of options are written as one string: `"-f --force"`. In the list of those that take a
/// value, `-i?` takes one only if it is attached (`-i.bak`), `--arg+` takes two and keeps the
/// second, and a name such as `-out` is matched whole instead of letter by letter.
#[derive(Debug, Clone, Default)]
pub struct Options<'a> {
    pub flags: Vec<Flag<'a>>,
    pub operands: Vec<&'a Word>,
    /// How many operands stand before `--`, if it is there.
    pub separator: Option<usize>,
}

/// One option. `-rf` is two.
#[derive(Debug, Clone, Copy)]
pub struct Flag<'a> {
    /// `-` or `--`.
    pub dashes: &'a str,
    pub name: &'a str,
    pub value: Option<&'a str>,
    /// The word that holds the value, or else the option.
    pub word: &'a Word,
}

impl Flag<'_> {
    /// Whether this is one of `names`.
    pub fn is(&self, names: &str) -> bool {
        self.suffixes(names).any(<[u8]>::is_empty)
    }

    /// For each of `names` that is this option with at most one more byte, that byte.
    fn suffixes<'n>(&self, names: &'n str) -> impl Iterator<Item = &'n [u8]> {
        let own = || self.dashes.bytes().chain(self.name.bytes());
        names.split_ascii_whitespace().filter_map(move |name| {
            let (start, suffix) =
                name.as_bytes().split_at_checked(self.dashes.len() + self.name.len())?;
            (suffix.len() <= 1 && start.iter().copied().eq(own())).then_some(suffix)
        })
    }

    /// The value as a word of its own.
    pub(crate) fn value_word(&self) -> Word {
        self.word.with_text(self.value.unwrap_or_default())
    }

    fn arity(&self, valued: &str) -> Arity {
        let mut arities = self.suffixes(valued).filter_map(|suffix| match suffix {
            b"" => Some(Arity::One),
            b"?" => Some(Arity::Attached),
            b"+" => Some(Arity::Two),
            _ => None,
        });
        arities.next().unwrap_or(Arity::None)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Arity {
    None,
    Attached,
    One,
    Two,
}

impl<'a> Options<'a> {
    /// Options may stand anywhere before `--`. Those in `valued` take a value.
    pub fn parse(args: &'a [Word], valued: &str) -> Self {
        let mut options = Self::default();
        let mut rest = args;
        loop {
            rest = options.take_flags(rest, valued);
            match rest {
                [operand, others @ ..] if options.separator.is_none() => {
                    options.operands.push(operand);
                    rest = others;
                }
                _ => break,
            }
        }
        options.operands.extend(rest);
        options
    }

    /// Reads only the options before the first operand, and also returns the words from there on.
    pub fn leading(args: &'a [Word], valued: &str) -> (Self, &'a [Word]) {
        let mut options = Self::default();
        let rest = options.take_flags(args, valued);
        (options, rest)
    }

    /// The work of sorting `args`, and of asking about the options once for each operand.
    pub(crate) fn cost(args: &[Word]) -> usize {
        let count = |word: &Word| match word.text.as_bytes() {
            [b'-', b'-', ..] => 1,
            [b'-', letters @ ..] => letters.len().min(LONGEST_CLUSTER),
            _ => 0,
        };
        args.iter().map(count).sum::<usize>().saturating_mul(4 * limits::STEP + 8 * args.len())
    }

    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| flag.is(names))
    }

    /// The last value given to one of `names`.
    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).last()
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.named(names).filter_map(|flag| flag.value)
    }

    pub fn named(&self, names: &str) -> impl Iterator<Item = &Flag<'a>> {
        self.flags.iter().filter(move |flag| flag.is(names))
    }

    fn take_flags(&mut self, mut rest: &'a [Word], valued: &str) -> &'a [Word] {
        while let [word, others @ ..] = rest {
            if word.text == "--" {
                self.separator = Some(self.operands.len());
                return others;
            }
            if word.text.len() < 2 || !word.text.starts_with('-') {
                break;
            }
            rest = self.take_word(word, others, valued);
        }
        rest
    }

    fn take_word(&mut self, word: &'a Word, rest: &'a [Word], valued: &str) -> &'a [Word] {
        let (dashes, body) = word.text.split_at(if word.text.starts_with("--") { 2 } else { 1 });
        let (name, value) = body.split_once('=').map_or((body, None), |(n, v)| (n, Some(v)));
        let whole = Flag { dashes, name, value, word };
        let arity = whole.arity(valued);
        if dashes == "--" || (name.len() > 1 && arity != Arity::None) {
            return self.push(whole, arity, rest);
        }
        for (at, letter) in body.char_indices().take(LONGEST_CLUSTER) {
            let (name, attached) = body[at..].split_at(letter.len_utf8());
            let flag = Flag { dashes, name, value: None, word };
            let arity = flag.arity(valued);
            if arity != Arity::None {
                let value = Some(attached).filter(|value| !value.is_empty());
                return self.push(Flag { value, ..flag }, arity, rest);
            }
            self.flags.push(flag);
        }
        rest
    }

    fn push(&mut self, mut flag: Flag<'a>, arity: Arity, rest: &'a [Word]) -> &'a [Word] {
        let wanted = match arity {
            Arity::One if flag.value.is_none() => 1,
            Arity::Two => 2,
            _ => 0,
        };
        let (taken, rest) = rest.split_at(wanted.min(rest.len()));
        if let Some(word) = taken.last() {
            flag = Flag { value: Some(&word.text), word, ..flag };
        }
        self.flags.push(flag);
        rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<Word> {
        line.split_ascii_whitespace()
            .map(|text| Word { text: text.into(), ..Word::default() })
            .collect()
    }

    fn operands<'a>(options: &Options<'a>) -> Vec<&'a str> {
        options.operands.iter().map(|word| word.text.as_str()).collect()
    }

    #[test]
    fn values_are_not_options_or_operands() {
        let args = words("a -am -n --file=x --file y b -- -c");
        let options = Options::parse(&args, "-m --file");
        assert!(options.has("-a --all") && !options.has("-n -c"));
        assert_eq!(options.value("-m"), Some("-n"));
        assert_eq!(options.values("--file").collect::<Vec<_>>(), ["x", "y"]);
        assert_eq!(operands(&options), ["a", "b", "-c"]);
        assert_eq!(options.separator, Some(2));
    }

    #[test]
    fn values_may_be_attached_double_or_follow_a_long_name() {
        let args = words("-ni.bak -i a --arg k v -out f -");
        let options = Options::parse(&args, "-i? --arg+ -out");
        assert_eq!(options.values("-i --arg -out").collect::<Vec<_>>(), [".bak", "v", "f"]);
        assert_eq!(operands(&options), ["a", "-"]);
    }

    #[test]
    fn leading_options_end_at_the_first_operand() {
        let args = words("-u root rm -rf");
        let (options, rest) = Options::leading(&args, "-u");
        assert!(!options.has("-r"));
        assert_eq!(rest, &args[2..]);
    }
}
