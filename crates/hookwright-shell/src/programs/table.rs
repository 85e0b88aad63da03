//! What programs do to the files that they are given. To teach a program, add a row.
//!
//! A file counts as read only if its content is shown, sent or copied. A program in this table is
//! also known to make no other files, so a folder that was missing before it still is.

use super::row::Row;
use crate::AccessKind::{Delete, Modify, MoveAway, Read, Replace};

const GREP_VALUED: &str = "-e --regexp -A -B -C -m -d -D --include --exclude --exclude-dir \
    --max-count --context --after-context --before-context --label";
const RG_VALUED: &str = "-e --regexp -A -B -C -m -g --glob --iglob -t --type -T --type-not -r \
    --replace -j -M -E -d --max-depth --max-count --max-columns --max-filesize --context \
    --after-context --before-context --color --sort --sortr --type-add --ignore-file --encoding";
const SHOWS_NO_LINES: &str = "-q --quiet --silent -c --count --count-matches -l \
    --files-with-matches --files-without-match --files";

/// The row for a program, or for a program with its subcommands.
pub fn row(name: &str) -> Option<Row> {
    looking(name)
        .or_else(|| showing(name))
        .or_else(|| changing(name))
        .or_else(|| editing(name))
        .or_else(|| packing(name))
        .or_else(|| sending(name))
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

/// Programs that show nothing of a file's content.
fn looking(name: &str) -> Option<Row> {
    matches!(
        name,
        "ls" | "wc"
            | "stat"
            | "file"
            | "du"
            | "df"
            | "tree"
            | "eza"
            | "cksum"
            | "md5"
            | "md5sum"
            | "shasum"
            | "sha1sum"
            | "sha256sum"
            | "sha512sum"
            | "b2sum"
            | "cmp"
            | "echo"
            | "printf"
            | "pwd"
            | "basename"
            | "dirname"
            | "realpath"
            | "readlink"
            | "which"
            | "type"
            | "date"
            | "whoami"
            | "id"
            | "uname"
            | "hostname"
            | "printenv"
            | "ps"
            | "pgrep"
            | "lsof"
            | "seq"
            | "man"
            | "nproc"
            | "clear"
    )
    .then(Row::default)
}

fn showing(name: &str) -> Option<Row> {
    Some(match name {
        "cat" | "tac" | "rev" | "more" | "most" | "zcat" | "zless" | "bzcat" | "xzcat" | "comm"
        | "view" | "glow" | "pbcopy" | "wl-copy" | "xclip" | "colordiff" | "delta" | "sdiff"
        | "diff3" | "json.tool" | "lolcat" => reads(),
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
        "git blame" => reads().valued("-L"),
        "openssl rsa" | "openssl pkey" | "openssl ec" | "openssl pkcs8" | "openssl pkcs12"
        | "openssl enc" | "openssl base64" => {
            Row::default().file("-in", Read).file("-out", Replace).no_files_with("-pubout -noout")
        }
        _ if name.starts_with("openssl ") => Row::default().file("-out -keyout", Replace),
        _ => return None,
    })
}

fn changing(name: &str) -> Option<Row> {
    Some(match name {
        "rm" => deletes().recursive_with("-r -R --recursive"),
        "unlink" | "rmdir" => deletes(),
        "shred" | "srm" => Row::operands(Replace).valued("-n -s").with("-u --remove", Delete),
        "rimraf" | "del-cli" | "del" | "premove" => deletes().recursive().globbing(),
        "trash" | "trash-put" | "gio trash" => Row::operands(MoveAway).recursive(),
        "git rm" => deletes().recursive_with("-r").globbing().idle_with("--cached -n"),
        "mkdir" => modifies().valued("-m --mode").making_folders().silent(),
        "touch" => modifies().valued("-t -d --date -r --reference").silent(),
        "mkfifo" => modifies().valued("-m").silent(),
        "chmod" | "chown" | "chgrp" => modifies()
            .after_script("--reference -x -w -r")
            .recursive_with("-R --recursive")
            .silent(),
        "truncate" => Row::operands(Replace).valued("-s --size -r --reference").silent(),
        "tee" | "sponge" => Row::operands(Replace).with("-a --append", Modify).passing_input(),
        "dd" => Row::default().key("if=", Read).key("of=", Replace),
        "ssh-keygen" => Row::default()
            .valued("-t -b -C -N -P -m -E")
            .file("-f", Replace)
            .no_files_with("-y -l -e -i -R -F -p -c -L -B -Y"),
        "pg_dump" | "pg_dumpall" => Row::default().file("-f --file", Replace),
        _ if name.starts_with("mkfs") => Row::operands(Replace).valued("-t -L -n -b -F? -U -E -O"),
        _ => return None,
    })
}

fn editing(name: &str) -> Option<Row> {
    Some(match name {
        "sed" => reads()
            .valued("-e --expression -i? -I? -l")
            .file("-f --file", Read)
            .after_script("-e --expression -f --file")
            .with("-i -I --in-place", Modify),
        "awk" | "mawk" | "nawk" => reads()
            .valued("-F -v -i --include")
            .file("-f --file", Read)
            .after_script("-f --file")
            .with("-i --include", Modify),
        "yq" => reads().valued("-o -p -I").after_scripts(1).with("-i --inplace", Modify),
        "sd" => modifies().valued("-f -n").after_scripts(2).with("-p --preview", Read),
        "vi" | "vim" | "nvim" | "nano" | "emacs" | "ed" | "ex" | "micro" | "hx" | "pico"
        | "sudoedit" => modifies().valued("-c --cmd -u -S --eval").with("-R", Read),
        "dos2unix" | "unix2dos" => modifies(),
        "prettier" | "biome" => Row::default().valued("--config").with("-w --write", Modify),
        "clang-format" | "autopep8" => Row::default().with("-i --in-place", Modify),
        "gofmt" | "goimports" | "shfmt" => Row::default().valued("-i").with("-w", Modify),
        _ => return None,
    })
}

fn packing(name: &str) -> Option<Row> {
    Some(match name {
        "gzip" | "bzip2" | "xz" | "gunzip" | "bunzip2" | "unxz" => Row::operands(MoveAway)
            .with("-k --keep -c --stdout", Read)
            .idle_with("-l --list -t --test")
            .making_other_files(),
        "zstd" | "lz4" | "age" | "gpg" => {
            reads().valued("-r --recipient -i -u").file("-o --output", Replace).making_other_files()
        }
        "split" | "csplit" => reads().valued("-a -b -l -n -C").making_other_files(),
        "zip" => reads()
            .valued("-P -x -i")
            .first(Modify)
            .recursive_with("-r --recurse-paths")
            .with("-m --move", MoveAway),
        "7z a" => reads().first(Modify).recursive(),
        _ => return None,
    })
}

fn sending(name: &str) -> Option<Row> {
    Some(match name {
        "gh gist create" => reads().valued("-d --desc -f --filename"),
        "gh release upload" => reads().after_scripts(1),
        "gh pr create" | "gh pr comment" | "gh pr edit" | "gh issue create"
        | "gh issue comment" | "gh issue edit" => {
            Row::default().valued("-t --title -b --body").file("-F --body-file", Read)
        }
        "gh api" => {
            Row::default().valued("-f --raw-field -q --jq").file("--input", Read).key("=@", Read)
        }
        "http" | "https" | "xh" => Row::default().key("=@", Read).file("-o --output", Replace),
        "aws s3 cp" | "aws s3 sync" | "gsutil cp" | "gcloud storage cp" => reads()
            .valued("--profile --region --exclude --include --acl --content-type --endpoint-url")
            .recursive_with("--recursive -r -R")
            .last(Modify)
            .idle_with("--dryrun"),
        "mail" | "mutt" => Row::default().valued("-s").file("-a -A", Read),
        _ => return None,
    })
}
