//! The plain uses of the filters that stand between a listing and `xargs`.

use crate::pattern::{self, Pattern};
use crate::{Options, Word, holes};

type Filter = Box<dyn Fn(&str) -> String>;

/// More alternatives than this in one `grep` are not followed.
const MOST_PATTERNS: usize = 64;

/// What the command does to its input, if it is one of the plain cases.
pub fn filter(name: &str, args: &[Word]) -> Option<Filter> {
    let texts: Vec<_> = args.iter().map(|word| word.text.as_str()).collect();
    Some(match (name, texts.as_slice()) {
        ("sort", [] | ["-u"]) | ("uniq", []) => {
            let (sorts, merges) = (name == "sort", name == "uniq" || !args.is_empty());
            Box::new(move |input| {
                let mut all: Vec<_> = input.lines().collect();
                all.sort_by_key(|line| sorts.then_some(*line));
                all.dedup_by(|line, last| merges && line == last);
                lines(all)
            })
        }
        ("head" | "tail", _) => return end(name == "head", &texts),
        ("grep" | "egrep" | "rg", _) => return grep(name != "grep", args),
        ("tr", [r"\n", " "]) => Box::new(|input| input.replace('\n', " ")),
        ("tr", [r"\n", r"\0"]) => Box::new(|input| input.replace('\n', "\0")),
        ("tr", [from, to])
            if from.len() == to.len()
                && from.len() < 8
                && !texts.concat().contains(['-', '[', '\\']) =>
        {
            let pairs: Vec<_> = from.chars().zip(to.chars()).collect();
            let swap = move |c| pairs.iter().rfind(|pair| pair.0 == c).map_or(c, |pair| pair.1);
            Box::new(move |input| input.chars().map(&swap).collect())
        }
        ("rev", []) => {
            Box::new(|input| lines(input.lines().map(|it| it.chars().rev().collect::<String>())))
        }
        ("base64", ["-d" | "-D" | "--decode"]) => Box::new(decode_base64),
        ("sed", [script] | ["-e", script]) => return substitution(script),
        ("xargs", []) => Box::new(|input| lines([input.replace('\n', " ").trim()])),
        ("cut", _) if texts.iter().any(|text| text.starts_with("-d")) => return field(args),
        ("cut", _) => {
            let start =
                texts.concat().strip_prefix("-c")?.strip_suffix('-')?.parse::<usize>().ok()?;
            let start = start.checked_sub(1)?;
            Box::new(move |input| lines(input.lines().map(|line| line.get(start..).unwrap_or(""))))
        }
        ("awk", [script]) => {
            let script = script.replace(' ', "");
            let field = script.strip_prefix("{print$")?.strip_suffix('}')?;
            let at = field.parse::<usize>().ok()?.checked_sub(1)?;
            Box::new(move |input| {
                lines(input.lines().map(|line| line.split_whitespace().nth(at).unwrap_or("")))
            })
        }
        _ => return None,
    })
}

pub fn lines(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().fold(String::new(), |text, item| text + item.as_ref() + "\n")
}

/// `cut -d X -f N`
fn field(args: &[Word]) -> Option<Filter> {
    let options = Options::parse(args, "-d -f");
    let delimiter: char = options.value("-d")?.parse().ok()?;
    let at = options.value("-f")?.parse::<usize>().ok()?.checked_sub(1)?;
    let pick = move |line: &str| {
        let missing = if line.contains(delimiter) { "" } else { line };
        line.split(delimiter).nth(at).unwrap_or(missing).to_owned()
    };
    let is_plain = options.operands.is_empty() && options.flags.len() == 2;
    is_plain.then(|| Box::new(move |input: &str| lines(input.lines().map(pick))) as Filter)
}

/// `s/old/new/`, where `old` is plain text, `^` or `$`.
fn substitution(script: &str) -> Option<Filter> {
    let mut chars = script.strip_prefix('s')?.chars();
    let delimiter = chars.next()?;
    let [old, new, ""] = chars.as_str().split(delimiter).collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_text = !old.is_empty() && !old.contains(['\\', '.', '*', '[', '^', '$']);
    if !(is_text || old == "^" || old == "$") || new.contains(['\\', '&']) {
        return None;
    }
    let (old, new) = (old.to_owned(), new.to_owned());
    let edit = move |line: &str| match old.as_str() {
        "^" => [&new, line].concat(),
        "$" => [line, &new].concat(),
        _ => line.replacen(&old, &new, 1),
    };
    Some(Box::new(move |input| lines(input.lines().map(&edit))))
}

fn decode_base64(input: &str) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits: Vec<_> = input.bytes().filter_map(|byte| memchr::memchr(byte, DIGITS)).collect();
    let bytes = digits.chunks(4).flat_map(|group| {
        let bits = group.iter().fold(0, |bits, digit| bits << 6 | *digit as u32);
        (bits << (32 - 6 * group.len())).to_be_bytes().into_iter().take(group.len() - 1)
    });
    holes::scrub(&String::from_utf8_lossy(&bytes.collect::<Vec<_>>())).into_owned()
}

fn end(is_head: bool, args: &[&str]) -> Option<Filter> {
    let count = match args {
        [] => "10",
        ["-n", count] => count,
        [option] => option.strip_prefix("-n").or(option.strip_prefix('-'))?,
        _ => return None,
    };
    let (is_start, count) = (count.starts_with('+'), count.parse::<usize>().ok()?);
    Some(Box::new(move |input| match (is_head, is_start) {
        (true, _) => lines(input.lines().take(count)),
        (_, true) => lines(input.lines().skip(count.saturating_sub(1))),
        _ => lines(input.lines().skip(input.lines().count().saturating_sub(count))),
    }))
}

fn grep(is_extended: bool, args: &[Word]) -> Option<Filter> {
    let options = Options::parse(args, "-e");
    let operands = options.operands.iter().map(|word| word.text.as_str());
    let expressions: Vec<_> = options.values("-e").chain(operands).collect();
    let has_files = options.operands.len() > usize::from(!options.has("-e"));
    if has_files || !options.flags.iter().all(|flag| flag.is("-v -E -e -i")) {
        return None;
    }
    let bar = if is_extended || options.has("-E") { "|" } else { r"\|" };
    let (inverts, folds) = (options.has("-v"), options.has("-i"));
    let fold = move |text: &str| if folds { text.to_lowercase() } else { text.to_owned() };
    let alternatives = expressions.iter().flat_map(|expression| expression.split(bar));
    let patterns = alternatives.map(|regex| Some(Pattern::new(&regex_as_pattern(&fold(regex))?)));
    let patterns = patterns.collect::<Option<Vec<_>>>().filter(|all| all.len() <= MOST_PATTERNS)?;
    let keeps = move |line: &&str| patterns.iter().any(|it| it.matches(&fold(line))) != inverts;
    Some(Box::new(move |input| lines(input.lines().filter(&keeps))))
}

/// The shell pattern for a short regular expression made of text, anchors, `.` and `.*`.
pub fn regex_as_pattern(regex: &str) -> Option<String> {
    let (start, regex) = regex.strip_prefix('^').map_or(("*", regex), |rest| ("", rest));
    let (end, regex) = regex.strip_suffix('$').map_or(("*", regex), |rest| ("", rest));
    let (mut pattern, mut chars) = (start.to_owned(), regex.chars().peekable());
    while let Some(c) = chars.next() {
        let plain = match c {
            '.' => {
                pattern.push(chars.next_if_eq(&'*').unwrap_or('?'));
                continue;
            }
            '\\' => chars.next().filter(|c| ".*?/-[]$^".contains(*c))?,
            '*' if pattern == start => c,
            '?' if pattern.chars().all(|c| r"\?*".contains(c)) => c,
            '*' | '+' | '?' | '(' | ')' | '[' | '{' => return None,
            _ => c,
        };
        pattern::push_escaped(&mut pattern, plain.encode_utf8(&mut [0; 4]));
    }
    (pattern.len() < 256).then(|| pattern + end)
}
