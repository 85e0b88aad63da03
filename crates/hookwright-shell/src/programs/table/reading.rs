//! Programs that look at files or show them.

use super::{Row, reads};
use crate::AccessKind::{Modify, Read, Replace};

const GREP_VALUED: &str = "-e --regexp -A -B -C -m -d -D --include --exclude --exclude-dir \
    --max-count --context --after-context --before-context --label";
const RG_VALUED: &str = "-e --regexp -A -B -C -m -g --glob --iglob -t --type -T --type-not -r \
    --replace -j -M -E -d --max-depth --max-count --max-columns --max-filesize --context \
    --after-context --before-context --color --sort --sortr --type-add --ignore-file --encoding";
const SHOWS_NO_LINES: &str = "-q --quiet --silent -c --count --count-matches -l \
    --files-with-matches --files-without-match --files";

/// They show no content.
pub fn looking(name: &str) -> Option<Row> {
    match name {
        "ls" | "wc" | "stat" | "file" | "du" | "df" | "tree" | "eza" | "exa" | "cksum" | "md5"
        | "md5sum" | "shasum" | "sha1sum" | "sha256sum" | "sha512sum" | "b2sum" | "cmp"
        | "echo" | "printf" | "pwd" | "basename" | "dirname" | "realpath" | "readlink"
        | "which" | "whereis" | "type" | "date" | "whoami" | "id" | "uname" | "hostname"
        | "printenv" | "ps" | "pgrep" | "lsof" | "seq" | "man" | "nproc" | "clear" | "free"
        | "uptime" | "cloc" | "tokei" | "getfacl" | "lsblk" => Some(Row::default()),
        _ => None,
    }
}

pub fn showing(name: &str) -> Option<Row> {
    Some(match name {
        "cat" | "tac" | "rev" | "more" | "most" | "zcat" | "zless" | "bzcat" | "xzcat" | "comm"
        | "view" | "glow" | "pbcopy" | "wl-copy" | "xclip" | "colordiff" | "delta" | "sdiff"
        | "diff3" | "lolcat" | "zstdcat" | "gzcat" | "zmore" | "xsel" | "difft" => reads(),
        "json.tool" => reads().valued("--indent").last(Replace),
        "xmllint" => reads()
            .valued("--xpath --schema --encode")
            .file("-o --output", Modify)
            .idle_with("--noout"),
        "pygmentize" | "highlight" => reads().valued("-l -f -O -P -S").file("-o", Replace),
        "less" => reads().valued("-p -x -z"),
        "bat" | "batcat" => reads().valued("-l --language -r --line-range -H --style --theme"),
        "head" | "tail" => reads().valued("-n --lines -c --bytes -s --pid"),
        "nl" | "fold" | "fmt" | "pr" | "expand" | "unexpand" => reads().valued("-b -w -n -s -t"),
        "cut" => reads().valued("-b -c -d -f --delimiter --fields --characters"),
        "paste" => reads().valued("-d"),
        "join" => reads().valued("-t -1 -2 -j -a -o -e -v"),
        "column" => reads().valued("-s -c -o -N"),
        "od" | "hexdump" | "hd" | "strings" => reads().valued("-A -t -j -N -n -s -e"),
        "xxd" => reads().valued("-l -s -c -g -o").last(Replace),
        "uniq" => reads().valued("-f -s -w").last(Replace),
        "sort" | "shuf" => reads().valued("-k -t -S -T").file("-o --output", Replace),
        "iconv" => reads().valued("-f -t").file("-o --output", Replace),
        "base64" | "base32" => reads().valued("-w -b").file("-o --output", Replace),
        "tr" => reads().after_scripts(2),
        "diff" => reads()
            .valued("-U -C -x --exclude -I -L --label -W")
            .recursive_with("-r --recursive")
            .searching()
            .idle_with("-q --brief"),
        "grep" | "egrep" | "fgrep" | "zgrep" => reads()
            .valued(GREP_VALUED)
            .file("-f --file", Read)
            .after_script("-e --regexp -f --file")
            .recursive_with("-r -R --recursive --dereference-recursive")
            .searching()
            .idle_with(SHOWS_NO_LINES)
            .idle_with("-L"),
        "rg" | "ag" | "ack" | "git grep" => reads()
            .valued(RG_VALUED)
            .file("-f --file", Read)
            .after_script("-e --regexp -f --file")
            .recursive()
            .searching()
            .idle_with(SHOWS_NO_LINES),
        "jq" | "gojq" | "jaq" => reads()
            .valued("--arg+ --argjson+ --slurpfile+ --rawfile+ --indent -L")
            .file("-f --from-file --slurpfile --rawfile", Read)
            .after_script("-f --from-file")
            .idle_with("--args --jsonargs"),
        "git diff" | "git difftool" => reads()
            .valued("-S -G -O")
            .file("--output", Replace)
            .idle_with("--stat --numstat --shortstat --name-only --name-status --quiet --check"),
        "git archive" => Row::default().file("-o --output", Replace),
        "git blame" => reads().valued("-L"),
        "openssl rsa" | "openssl pkey" | "openssl ec" | "openssl pkcs8" | "openssl pkcs12"
        | "openssl enc" | "openssl base64" => {
            Row::default().file("-in", Read).file("-out", Replace).no_files_with("-pubout -noout")
        }
        _ if name.starts_with("openssl ") => Row::default().file("-out -keyout", Replace),
        _ => return None,
    })
}
