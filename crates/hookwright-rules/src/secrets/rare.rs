//! One look for the phrases that few texts hold, in place of one look for each.

use std::sync::LazyLock;

use aho_corasick::packed::Searcher;

use super::{arguments, private_keys, urls};

/// A shorter text is searched sooner than the searcher is built.
const WORTHWHILE: usize = 256;

/// `None` on a processor without vector instructions.
static SEARCHER: LazyLock<Option<Searcher>> = LazyLock::new(|| {
    let pairs = arguments::PHRASES.iter().chain(&private_keys::HEADERS);
    let phrases = pairs.chain(&urls::SIGNING_PARAMETERS).map(|(phrase, _)| *phrase);
    Searcher::new(phrases.chain([urls::GO_ADDRESS]))
});

pub fn may_be_in(text: &[u8]) -> bool {
    let is_worthwhile = text.len() >= WORTHWHILE || LazyLock::get(&SEARCHER).is_some();
    !is_worthwhile || SEARCHER.as_ref().is_none_or(|it| it.find(text).is_some())
}
