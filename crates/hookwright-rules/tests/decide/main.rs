//! Whole decisions, in a world made of a few lists.

mod conditions;
mod mistakes;
mod refusing;
mod rewriting;
mod speaking;
mod support;
