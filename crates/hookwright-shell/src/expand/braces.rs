//! Brace expansion: `{a,b}` and `{1..3}`.

use std::borrow::Cow;

use crate::limits::{self, Fault};
use crate::syntax::Expansion;

/// A longer word is not expanded.
const MOST_ATOMS: usize = 4096;
/// Pieces in all the resulting words together.
const MOST_PIECES: usize = 20 * limits::BRACE_WORDS;

/// A part of a word.
#[derive(Clone)]
pub enum Piece<'a> {
    Bare(Cow<'a, str>),
    Quoted(&'a str),
    Expansion(&'a Expansion),
}

type Words<'a> = Vec<Vec<Piece<'a>>>;

impl Piece<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Bare(text) => text.len(),
            Self::Quoted(text) => text.len(),
            Self::Expansion(_) => 0,
        }
    }

    pub fn bare(&self) -> &str {
        if let Self::Bare(text) = self { text } else { "" }
    }
}

pub fn has_braces(pieces: &[Piece<'_>]) -> bool {
    pieces.iter().any(|piece| piece.bare().contains('{'))
}

pub fn expand<'a>(pieces: &'a [Piece<'a>]) -> Result<Words<'a>, Fault> {
    let atoms: Vec<_> = pieces.iter().flat_map(atoms).take(MOST_ATOMS + 1).collect();
    if atoms.len() > MOST_ATOMS {
        return Err(Fault::TooManyWords);
    }
    product(&atoms, 0)
}

/// Splits bare text so that each brace and comma is a piece of its own.
fn atoms<'a>(piece: &'a Piece<'a>) -> Box<dyn Iterator<Item = Piece<'a>> + 'a> {
    const MARKS: [char; 3] = ['{', ',', '}'];
    let Piece::Bare(text) = piece else { return Box::new([piece.clone()].into_iter()) };
    let texts = text.split_inclusive(MARKS).flat_map(|run| {
        <[&str; 2]>::from(run.split_at(run.strip_suffix(MARKS).unwrap_or(run).len()))
    });
    Box::new(texts.filter(|text| !text.is_empty()).map(|text| Piece::Bare(text.into())))
}

fn product<'a>(atoms: &[Piece<'a>], depth: usize) -> Result<Words<'a>, Fault> {
    if depth > limits::DEPTH {
        return Err(Fault::TooDeep);
    }
    let closers = closers(atoms);
    let (mut words, mut at) = (vec![Vec::new()], 0);
    while let Some(atom) = atoms.get(at) {
        let group = closers[at].map(|close| choices(&atoms[at + 1..close], depth)).transpose()?;
        match group.flatten().zip(closers[at]) {
            Some((choices, close)) => {
                check_size(words.len() * choices.len(), &words, &choices)?;
                let pairs = words.iter().flat_map(|word| choices.iter().map(move |c| (word, c)));
                words = pairs.map(|(word, choice)| [&word[..], choice].concat()).collect();
                at = close + 1;
            }
            None => {
                check_size(words.len(), &words, &[])?;
                words.iter_mut().for_each(|word| word.push(atom.clone()));
                at += 1;
            }
        }
    }
    Ok(words)
}

fn check_size(count: usize, words: &[Vec<Piece>], choices: &[Vec<Piece>]) -> Result<(), Fault> {
    let longest = |words: &[Vec<Piece>]| words.iter().map(Vec::len).max().unwrap_or(0);
    let fits =
        count <= limits::BRACE_WORDS && count * (longest(words) + longest(choices)) <= MOST_PIECES;
    if fits { Ok(()) } else { Err(Fault::TooManyWords) }
}

/// For each `{` that opens a list or a sequence, the position of its `}`.
fn closers(atoms: &[Piece<'_>]) -> Vec<Option<usize>> {
    let (mut closers, mut open) = (vec![None; atoms.len()], Vec::new());
    for (at, atom) in atoms.iter().enumerate() {
        match (atom.bare(), open.last_mut()) {
            ("{", _) => open.push((at, false)),
            (",", Some((_, has_comma))) => *has_comma = true,
            ("}", Some(&mut (start, has_comma))) => {
                closers[start] = (has_comma || at == start + 2).then_some(at);
                open.pop();
            }
            _ => {}
        }
    }
    closers
}

/// What the inside of a pair of braces stands for, unless it is plain text.
fn choices<'a>(inside: &[Piece<'a>], depth: usize) -> Result<Option<Words<'a>>, Fault> {
    if let [only] = inside
        && only.bare() != ","
    {
        let Some(items) = sequence(only.bare()) else { return Ok(None) };
        return Ok(Some(items.into_iter().map(|item| vec![Piece::Bare(item.into())]).collect()));
    }
    let (mut open, mut choices) = (0, Vec::new());
    let is_own_comma = |atom: &Piece<'_>| {
        open += i32::from(atom.bare() == "{") - i32::from(atom.bare() == "}");
        open == 0 && atom.bare() == ","
    };
    for choice in inside.split(is_own_comma) {
        choices.extend(product(choice, depth + 1)?);
        check_size(choices.len(), &[], &[])?;
    }
    Ok(Some(choices))
}

/// The items of `1..9`, `01..10..2` or `a..e`, up to one more than the limit.
fn sequence(text: &str) -> Option<Vec<String>> {
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = i64::from(step.parse::<i32>().ok()?).abs().max(1);
    let between = |from: i64, to: i64| {
        let count = ((to - from).abs() / step).min(limits::BRACE_WORDS as i64);
        (0..=count).map(move |n| from + n * step * (to - from).signum())
    };
    if let ([from], [to]) = (first.as_bytes(), last.as_bytes())
        && from.is_ascii_alphabetic()
        && to.is_ascii_alphabetic()
    {
        let letters = between((*from).into(), (*to).into());
        return Some(letters.map(|code| char::from(code as u8).to_string()).collect());
    }
    let is_padded = [first, last].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if is_padded { first.len().max(last.len()).min(32) } else { 0 };
    let numbers = between(first.parse::<i32>().ok()?.into(), last.parse::<i32>().ok()?.into());
    Some(numbers.map(|number| format!("{number:0width$}")).collect())
}
