//! `fd`, read as the `find` that does the same. Its ignore files are not applied.

use crate::programs::filters::regex_as_pattern;
use crate::shell::{Call, Shell};
use crate::{Options, Word};

pub fn fd(shell: &mut Shell<'_>, call: Call<'_>) {
    let words = as_find(shell, call);
    super::follow(shell, Call { words: &words, ..call });
}

pub fn fd_output(shell: &mut Shell<'_>, call: Call<'_>) -> Option<String> {
    let words = as_find(shell, call);
    super::output(shell, Call { words: &words, ..call })
}

fn as_find(shell: &mut Shell<'_>, call: Call<'_>) -> Vec<Word> {
    let is_exec = |word: &Word| matches!(&*word.text, "-x" | "--exec" | "-X" | "--exec-batch");
    let exec = call.args().iter().position(is_exec).unwrap_or(call.args().len());
    let (args, command) = call.args().split_at(exec);
    let options = Options::parse(args, "-e --extension -t --type -d --max-depth -E --exclude");
    let mut texts = tests(&options);
    let mut words = vec![call.words[0].clone()];
    words.extend(options.operands.iter().skip(1).copied().cloned());
    if options.operands.first().is_some_and(|it| name_pattern(&options, &it.text).is_none()) {
        // Which names match is not known, so neither are the files.
        words.truncate(1);
        words.push(call.words[0].with_text(shell.unknown("…")));
    }
    texts.push(match (command.is_empty(), options.has("-0 --print0")) {
        (false, _) => "-exec".into(),
        (true, true) => "-print0".into(),
        (true, false) => "-print".into(),
    });
    words.extend(texts.into_iter().map(|text| call.words[0].with_text(text)));
    if let [option, command @ ..] = command {
        words.extend_from_slice(command);
        if !command.iter().any(|word| word.text.contains("{}")) {
            words.push(option.with_text("{}"));
        }
    }
    words
}

fn name_pattern(options: &Options<'_>, text: &str) -> Option<String> {
    if options.has("-g --glob") { Some(text.to_owned()) } else { regex_as_pattern(text) }
}

fn tests(options: &Options<'_>) -> Vec<String> {
    let mut texts = vec!["-mindepth", "1"];
    let hidden = (!options.has("-H --hidden -u")).then_some(".*");
    for skipped in options.values("-E --exclude").chain(hidden) {
        texts.extend(["-name", skipped, "-prune", "-o"]);
    }
    texts.extend(options.value("-d --max-depth").iter().flat_map(|depth| ["-maxdepth", depth]));
    texts.extend(
        options.value("-t --type").iter().flat_map(|it| ["-type", it.get(..1).unwrap_or("")]),
    );
    let name = options.operands.first().and_then(|word| name_pattern(options, &word.text));
    texts.extend(name.iter().flat_map(|pattern| ["-iname", pattern]));
    let endings: Vec<_> = options.values("-e --extension").collect();
    let ending = format!("*.@({})", endings.join("|"));
    if !endings.is_empty() {
        texts.extend(["-iname", &ending]);
    }
    texts.into_iter().map(String::from).collect()
}
