//! One look for the phrases that few texts hold, in place of one look for each.

use std::sync::LazyLock;

use aho_corasick::packed::Searcher;
use memchr::memmem;

use super::{arguments, private_keys, urls};

/// A shorter text is searched sooner than the searcher is built.
const WORTHWHILE: usize = 256;

/// `None` on a processor without vector instructions.
static SEARCHER: LazyLock<Option<Searcher>> = LazyLock::new(|| Searcher::new(phrases()));

fn phrases() -> impl Iterator<Item = &'static str> {
    let pairs = arguments::PHRASES.iter().chain(&private_keys::HEADERS);
    pairs.chain(&urls::SIGNING_PARAMETERS).map(|(phrase, _)| *phrase).chain([urls::GO_ADDRESS])
}

/// The places in a text where some phrase starts, in order.
pub struct Rare<'a> {
    text: &'a [u8],
    places: Vec<usize>,
}

impl<'a> Rare<'a> {
    /// `None` if there are no such places.
    pub fn in_text(text: &'a [u8]) -> Option<Self> {
        let is_worthwhile = text.len() >= WORTHWHILE || LazyLock::get(&SEARCHER).is_some();
        let mut places: Vec<_> = match is_worthwhile.then(|| SEARCHER.as_ref()).flatten() {
            Some(searcher) => {
                let next = |from: usize| Some(from + searcher.find(&text[from..])?.start());
                std::iter::successors(next(0), |last| next(last + 1)).collect()
            }
            None => phrases().flat_map(|phrase| memmem::find_iter(text, phrase)).collect(),
        };
        places.sort_unstable();
        (!places.is_empty()).then_some(Self { text, places })
    }

    pub fn starts(&self, phrase: &str) -> impl Iterator<Item = usize> {
        self.places.iter().copied().filter(|&at| self.text[at..].starts_with(phrase.as_bytes()))
    }
}
