//! Seeded command lines made of stub programs, nested in each of bash's constructs.
//!
//! No line holds a `/`, so nothing in it or in a damaged copy can name a file outside its folder.

use fastrand::Rng;

/// `@K` is a new stub, `@W` a word, `@S` a script, `@Q` a script quoted as one word, `@B` a script
/// escaped for backticks, and `@1` a number that is the same throughout one template.
const SCRIPTS: &[&str] = &[
    "@K @W @W",
    "@K @W; @S",
    "@K && @S",
    "false || @S",
    "@K @W |\n @K @W",
    "@K @W \\\n @W",
    "@S\n@S",
    "@K # it's @K \\\n@S",
    "V=@W @K >o@1 @W 2>&1",
    "v@1=@K; $v@1 @W",
    "a@1=(@K @W); \"${a@1[@]}\"",
    "export e@1=@W",
    "( @S\n)",
    "{ @S\n}",
    "! { @S\n}; :",
    ":; time { @S\n} 2>o@1",
    "if @K; then @S\nfi",
    "if false; then @S\nelse @S\nfi",
    "for i in a b; do @S\ndone",
    "for ((i@1 = 0; i@1 < 1; i@1++)); do @S\ndone",
    "while :; do @S\nbreak; done",
    "case a in b) @S\n;; (a|c) @S\n;; esac",
    "f@1() { @S\n}; f@1 @W",
    "function f@1 { @S\n}",
    "[[ @W == x ]]; @K",
    "(( 1 << 2 )); @S",
    "eval @Q",
    "bash -c @Q",
    "bash -o pipefail -c @Q name @W",
    "env V=1 bash -c @Q",
    "(trap @Q EXIT)",
    "echo @Q | bash",
    "printf '%s\\n' @Q | @K",
    "bash <<< @Q",
    "echo @Q > s@1; . s@1",
    "echo @Q > s@1",
    "echo x | xargs bash -c @Q",
    "command @K @W",
    "timeout 60 nice -n 1 @K @W",
    "@K <<'E@1'\n@S\nE@1\n:",
    "@K <<E@1 && @K\n@K '$(@K)' \\$(@K) \"`@K`\nE@1\n:",
    "bash <<\\E@1\n@S\nE@1\n:",
    "cat <<-\"E@1\" | bash\n\t@K\n\tE@1\n:",
];

const WORDS: &[&str] = &[
    "@K",
    "@Q",
    "a#@K",
    "\\;@K",
    "é{a,b}",
    "\"$( @S\n)\"",
    "x$( @S\n)",
    "x`@B`",
    "\"it's `@K` \\`@K\\`\"",
    "\"${u:-$( @S\n)}\"",
    "x${u:-@Q}",
    "\"${HOME#$(@K)}\"",
    "$((1 + 0$(@K)))",
    "\"$(cat <<'E@1'\n@S\nE@1\n)\"",
    "\"<(@K) \\$(@K)\"",
];

/// What [`damage`] puts in.
const MARKS: &[&str] = &[
    "'", "\"", "`", "\\", "\n", "\\\n", " ", ";", "#", " #", "(", ")", "{", "}", "$", "$(", "${",
    "|", "&&", "<<", "<", "=", "!", "[", "]", "é", "\r", "\t", "''", "-",
];

/// No line names a stub with a higher number.
pub const STUBS: usize = 200;

struct Generator {
    random: Rng,
    stubs: usize,
    numbers: usize,
}

pub fn line(seed: u64) -> String {
    Generator { random: Rng::with_seed(seed), stubs: 0, numbers: 0 }.pick(SCRIPTS, 3)
}

/// `line` with a few characters dropped or put in.
pub fn damage(line: &str, seed: u64) -> String {
    let (mut line, mut random) = (line.to_owned(), Rng::with_seed(!seed));
    for _ in 0..random.usize(1..3) {
        let at = line.floor_char_boundary(random.usize(..=line.len()));
        if at < line.len() && random.u8(..3) == 0 {
            line.remove(at);
        } else {
            line.insert_str(at, MARKS[random.usize(..MARKS.len())]);
        }
    }
    line
}

impl Generator {
    fn pick(&mut self, templates: &[&str], depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.stub() };
        self.numbers += 1;
        let template = templates[self.random.usize(..templates.len())];
        let template = template.replace("@1", &self.numbers.to_string());
        let mut pieces = template.split('@');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (letter, rest) = piece.split_at(1);
            text += &match letter {
                "K" => self.stub(),
                "W" => self.pick(WORDS, depth),
                "S" => self.pick(SCRIPTS, depth),
                "B" => escape(&self.pick(SCRIPTS, depth), "\\`$"),
                "Q" => self.quoted(depth),
                other => format!("@{other}"),
            };
            text += rest;
        }
        text
    }

    fn stub(&mut self) -> String {
        self.stubs += 1;
        let number = self.stubs % STUBS;
        match self.random.u8(..12) {
            0 => format!("\\K{number}"),
            1 => format!("K''{number}"),
            2 => format!("\"K{number}\""),
            _ => format!("K{number}"),
        }
    }

    fn quoted(&mut self, depth: usize) -> String {
        let script = self.pick(SCRIPTS, depth);
        match self.random.u8(..3) {
            0 => format!("'{}'", script.replace('\'', r"'\''")),
            1 => format!("\"{}\"", escape(&script, "\\`$\"")),
            _ => format!("$'{}'", escape(&script, "\\'").replace('\n', r"\n")),
        }
    }
}

fn escape(text: &str, specials: &str) -> String {
    let with_backslash = |c| specials.contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(with_backslash).collect()
}
