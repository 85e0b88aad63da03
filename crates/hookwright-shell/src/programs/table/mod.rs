//! What programs do to the files that they are given. To teach a program, add a row.
//!
//! A file counts as read only if its content is shown, sent or copied. A program in this table is
//! also known to make no other files, so a folder that was missing before it still is.

mod carrying;
mod reading;
mod writing;

use super::row::Row;
use crate::AccessKind::{Delete, Modify, Read};

/// The row for a program, or for a program with its subcommands.
pub fn row(name: &str) -> Option<Row> {
    reading::looking(name)
        .or_else(|| reading::showing(name))
        .or_else(|| writing::changing(name))
        .or_else(|| writing::editing(name))
        .or_else(|| writing::formatting(name))
        .or_else(|| carrying::packing(name))
        .or_else(|| carrying::sending(name))
}

fn reads() -> Row {
    Row::operands(Read)
}

fn modifies() -> Row {
    Row::operands(Modify)
}

fn deletes() -> Row {
    Row::operands(Delete).silent()
}
