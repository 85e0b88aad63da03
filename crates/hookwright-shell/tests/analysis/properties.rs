//! What holds for any text at all.

use fastrand::Rng;

use crate::generator::{self, damage};
use crate::support::{read, rows};

/// The analysis ends without a panic, and all that it points at is there.
fn assert_sound(line: &str) {
    let analysis = std::panic::catch_unwind(|| read(line)).unwrap_or_else(|_| panic!("{line:?}"));
    for command in &analysis.commands {
        let words = command.words.iter().chain(&command.assignments).map(|word| &word.span);
        let accesses = command.accesses.iter().chain(&command.unresolved).map(|it| &it.span);
        let mut spans = words.chain(accesses).chain([&command.span]);
        assert!(spans.all(|span| line.get(span.clone()).is_some()), "{line:?}");
        assert!(command.accesses.iter().all(|access| access.path.is_absolute()), "{line:?}");
        assert!(command.evaluates.iter().all(|at| *at < analysis.commands.len()), "{line:?}");
    }
}

#[test]
fn damaged_generated_lines_never_panic() {
    (0..2000).for_each(|seed| assert_sound(&damage(&generator::line(seed), seed)));
}

#[test]
fn cases_that_are_damaged_or_spliced_never_panic() {
    let rows = ["runs.txt", "wrappers.txt", "effects.txt"].map(rows).concat();
    let lines: Vec<_> = rows.iter().map(|row| row.rsplit_once(" =>").unwrap().0).collect();
    let mut random = Rng::with_seed(0);
    let mut halves = || {
        let line = lines[random.usize(..lines.len())];
        line.split_at(line.floor_char_boundary(random.usize(..=line.len())))
    };
    for seed in 0..4000 {
        let ((start, end), (_, other_end)) = (halves(), halves());
        assert_sound(start);
        assert_sound(&[start, other_end].concat());
        assert_sound(&damage(&[start, end].concat(), seed));
    }
}
