//! Programs that delete, overwrite, edit or format files.

use super::{Row, deletes, modifies, reads};
use crate::AccessKind::{Delete, Modify, MoveAway, Read, Replace};

const PYTHON_VALUED: &str = "-l --line-length -t --target-version --config --select --ignore \
    --extend-select --exclude --output-format --profile --settings-path";

pub fn changing(name: &str) -> Option<Row> {
    Some(match name {
        "rm" => deletes().recursive_with("-r -R --recursive"),
        "unlink" | "rmdir" => deletes(),
        "shred" | "srm" => Row::operands(Replace).valued("-n -s").with("-u --remove", Delete),
        "rimraf" | "del-cli" | "del" | "premove" => deletes().recursive().globbing(),
        "gio remove" => deletes(),
        "trash" | "trash-put" | "gio trash" => Row::operands(MoveAway).recursive(),
        "git rm" => deletes().recursive_with("-r").globbing().idle_with("--cached -n"),
        "mkdir" => modifies().valued("-m --mode").making_folders().silent(),
        "touch" => modifies().valued("-t -d --date -r --reference").silent(),
        "mkfifo" => modifies().valued("-m").silent(),
        "chmod" | "chown" | "chgrp" => modifies()
            .after_script("--reference -x -w -r")
            .recursive_with("-R --recursive")
            .silent(),
        "chattr" | "chflags" => modifies().after_script("-i -a").recursive_with("-R").silent(),
        "truncate" => Row::operands(Replace).valued("-s --size -r --reference").silent(),
        "tee" | "sponge" => Row::operands(Replace).with("-a --append", Modify).passing_input(),
        "dd" => Row::default().key("if=", Read).key("of=", Replace),
        "ssh-keygen" => Row::default()
            .valued("-t -b -C -N -P -m -E")
            .file("-f", Replace)
            .no_files_with("-y -l -e -i -R -F -p -c -L -B -Y"),
        "pg_dump" | "pg_dumpall" => Row::default().file("-f --file", Replace).making_other_files(),
        "mysqldump" | "mariadb-dump" => {
            Row::default().valued("-u -h -p? -P").file("-r --result-file", Replace)
        }
        "docker save" | "docker export" | "docker image save" => {
            Row::default().file("-o --output", Replace)
        }
        "wipefs" => Row::default().valued("-t").with("-a --all", Replace).idle_with("-n --no-act"),
        "blkdiscard" | "mkswap" | "mke2fs" => Row::operands(Replace).valued("-o -l -L -U -t -b"),
        // What these put out can be made again, so writing over it is no loss.
        "cc" | "gcc" | "g++" | "c++" | "clang" | "clang++" | "rustc" | "go build" | "pandoc"
        | "dot" => Row::default()
            .valued("-I -L -l -D -W? -f? -m? -T?")
            .with_one_dash()
            .file("-o", Modify)
            .making_other_files(),
        _ if name.starts_with("mkfs") => Row::operands(Replace).valued("-t -L -n -b -F? -U -E -O"),
        _ => return None,
    })
}

pub fn editing(name: &str) -> Option<Row> {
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
        "dos2unix" | "unix2dos" => modifies().idle_with("-i --info -n --newfile"),
        "ast-grep run" => Row::default()
            .valued("-p --pattern -r --rewrite -l --lang")
            .with("-U --update-all", Modify),
        _ => return None,
    })
}

/// Only the files that are named count, not those that a formatter finds in a folder.
pub fn formatting(name: &str) -> Option<Row> {
    let with = |options| Row::default().with(options, Modify);
    let unless = |options| modifies().idle_with(options);
    let row = match name {
        "prettier" => with("-w --write").valued(
            "--config --ignore-path --parser --plugin --log-level --print-width --tab-width",
        ),
        "biome format" | "biome check" | "biome lint" => {
            with("--write --fix").valued("--config-path")
        }
        "eslint" | "stylelint" | "oxlint" | "markdownlint" => with("--fix").valued(
            "-c --config --ext --rule -f --format --ignore-path --ignore-pattern --max-warnings",
        ),
        "ruff check" => with("--fix").valued(PYTHON_VALUED).idle_with("--diff"),
        "ruff format" | "black" | "isort" => {
            unless("--check --check-only --diff -c").valued(PYTHON_VALUED)
        }
        "autopep8" | "autoflake" | "yapf" | "clang-format" => {
            with("-i --in-place").valued("--style -style --max-line-length")
        }
        "gofmt" | "gofumpt" | "goimports" | "shfmt" => with("-w").valued("-i -r -local -ln"),
        "rustfmt" => {
            unless("--check --emit --print-config").valued("--edition --config --config-path")
        }
        "rubocop" => {
            with("-a -A --autocorrect --autocorrect-all").valued("-c --config --only --except -f")
        }
        _ => return None,
    };
    Some(row.making_other_files())
}
