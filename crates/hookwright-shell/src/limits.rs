//! The bounds that keep the analysis quick and its stack small. `docs/shell.md` states them.

/// Levels of nesting: of syntax, and of wrappers, functions and scripts at run time.
pub const DEPTH: usize = 48;
/// Words, and pieces of words, in one script.
pub const TOKENS: usize = 200_000;
/// Commands listed, after loops are unrolled.
pub const COMMANDS: usize = 10_000;
/// Words that one word's braces expand to.
pub const BRACE_WORDS: usize = 10_000;
/// Folder entries looked at for globs, `find` and copies together.
pub const ENTRIES: usize = 100_000;
/// Questions put to git. After that, its output is unknown.
pub const QUERIES: usize = 8;

/// What one small step costs, where copying a byte costs 1.
pub const STEP: usize = 64;

/// The work that a line of `length` bytes may cause.
pub fn work(length: usize) -> usize {
    (64 << 20) + 10 * length
}

/// Why some code was not read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    Syntax,
    TooDeep,
    TooLong,
    TooManyWords,
    TooManyFiles,
}

impl Fault {
    pub fn gap(self, text: impl Into<String>) -> crate::Gap {
        let reason = match self {
            Self::Syntax => "it has a syntax error",
            Self::TooDeep => "it is nested too deeply",
            Self::TooLong => "it is too long",
            Self::TooManyWords => "its braces expand to too many words",
            Self::TooManyFiles => "it covers too many files",
        };
        crate::Gap { reason: reason.into(), text: text.into() }
    }
}
