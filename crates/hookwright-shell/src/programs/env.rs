//! `env`, whose settings need not be valid names, and whose `-S` holds more of its own arguments.

use super::xargs::split_at_blanks;
use crate::shell::{Call, Shell};
use crate::{Options, Word};

const VALUED: &str = "-u --unset -P -a --argv0 -C --chdir -S --split-string";

pub fn follow(shell: &mut Shell<'_>, call: Call<'_>) {
    shell.forked(|shell| start(shell, call, call.args()));
}

fn start(shell: &mut Shell<'_>, call: Call<'_>, args: &[Word]) {
    let (options, rest) = Options::leading(args, VALUED);
    if let Some(folder) = options.value("-C --chdir") {
        shell.scope.cwd = shell.path(folder);
    }
    for name in options.values("-u --unset") {
        shell.set(name, Vec::new());
    }
    if let Some(flag) = options.named("-S --split-string").next() {
        let after = args.iter().skip_while(|word| !std::ptr::eq(*word, flag.word)).skip(1);
        let inside = split_at_blanks(flag.value.unwrap_or_default());
        let inside = inside.into_iter().map(|text| flag.word.with_text(text));
        let args: Vec<_> = inside.chain(after.cloned()).collect();
        if shell.spend(Options::cost(&args) + args.len() * crate::limits::STEP) {
            shell.nested(|shell| start(shell, call, &args));
        }
        return;
    }
    let is_setting =
        |word: &&Word| word.text == "-" || shell.export(word) || word.text.contains('=');
    match &rest[rest.iter().take_while(is_setting).count()..] {
        [] => shell.print_unknown(call),
        command => shell.run_program(command),
    }
}
