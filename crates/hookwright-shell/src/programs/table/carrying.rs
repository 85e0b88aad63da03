//! Programs that pack files, or send and fetch them.

use super::{Row, reads};
use crate::AccessKind::{Modify, MoveAway, Read, Replace};

pub fn packing(name: &str) -> Option<Row> {
    Some(match name {
        "gzip" | "bzip2" | "xz" | "gunzip" | "bunzip2" | "unxz" | "pigz" | "lzma" => {
            Row::operands(MoveAway)
                .valued("-S --suffix -T -p")
                .with("-k --keep -c --stdout", Read)
                .idle_with("-l --list -t --test")
                .making_other_files()
        }
        "age" | "gpg" => {
            reads().valued("-r --recipient -i -u").file("-o --output", Replace).making_other_files()
        }
        "zstd" | "unzstd" | "lz4" | "brotli" => reads()
            .valued("-D -T?")
            .file("-o --output", Replace)
            .with("--rm", MoveAway)
            .making_other_files(),
        "split" | "csplit" => reads().valued("-a -b -l -n -C").making_other_files(),
        "zip" => reads()
            .valued("-P -x -i -sf?")
            .first(Modify)
            .recursive_with("-r --recurse-paths")
            .with("-m --move", MoveAway)
            .idle_with("-d --delete -sf"),
        "7z a" => reads().valued("-p? -m? -t? -x?").first(Modify).recursive(),
        _ => return None,
    })
}

pub fn sending(name: &str) -> Option<Row> {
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
        "rclone copy" | "rclone copyto" | "rclone sync" => reads()
            .valued("--config --exclude --include --filter --transfers")
            .recursive()
            .last(Modify)
            .idle_with("-n")
            .with_hosts(),
        "gh release download" => {
            Row::default().valued("-p -D -A").file("-O --output", Modify).making_other_files()
        }
        "aria2c" | "axel" => {
            Row::default().file("-o --out", Modify).no_files_with("-d --dir").making_other_files()
        }
        "mail" | "mutt" => Row::default().valued("-s").file("-a -A", Read),
        _ => return None,
    })
}
