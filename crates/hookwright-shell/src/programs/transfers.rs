//! `curl` and `wget`: the files that they send and the files that they save.

use super::walk::join;
use crate::AccessKind::{Modify, Read, Replace};
use crate::shell::{Call, Shell, Touch};
use crate::{Flag, Options};

const CURL_DATA: &str = "-d --data --data-binary --data-ascii --data-urlencode --json -H --header";
const CURL_FORM: &str = "-F --form";
const CURL_UPLOAD: &str = "-T --upload-file";
const CURL_OUTPUT: &str = "-o --output -D --dump-header -c --cookie-jar";
const CURL_OTHER: &str = "-X --request -u --user -A -b -e -m -w -x -K -E -r -C --data-raw \
    --form-string --output-dir --url --max-time --connect-timeout --retry --proto --write-out";

pub fn curl(shell: &mut Shell<'_>, call: Call<'_>) {
    let valued = [CURL_DATA, CURL_FORM, CURL_UPLOAD, CURL_OUTPUT, CURL_OTHER].join(" ");
    let options = Options::parse(call.args(), &valued);
    for flag in &options.flags {
        if let Some(file) = sent_file(flag).filter(|file| *file != "-") {
            shell.touch(call, Touch::new(Read, flag.word).at(file));
        }
    }
    let download = shell.output_of(call);
    let folder = options.value("--output-dir");
    let mut save = |word, name: &str| {
        let path = folder.map_or_else(|| name.to_owned(), |folder| join(folder, name));
        shell.touch(call, Touch::new(Replace, word).at(&path).content(Some(&download)));
    };
    for flag in options.named(CURL_OUTPUT).filter(|flag| flag.value != Some("-")) {
        save(flag.word, flag.value.unwrap_or_default());
    }
    if options.has("-O --remote-name") {
        options.operands.iter().for_each(|url| save(url, file_name(&url.text)));
    }
    shell.print(&download);
}

fn sent_file<'a>(flag: &Flag<'a>) -> Option<&'a str> {
    let value = flag.value?;
    if flag.is(CURL_FORM) {
        value.split_once('=')?.1.strip_prefix(['@', '<'])?.split(';').next()
    } else if flag.is("--data-urlencode") {
        value.split_once('@').filter(|(name, _)| !name.contains('=')).map(|(_, file)| file)
    } else if flag.is(CURL_DATA) {
        value.strip_prefix('@')
    } else {
        flag.is(CURL_UPLOAD).then_some(value)
    }
}

pub fn wget(shell: &mut Shell<'_>, call: Call<'_>) {
    let valued = "-O --output-document -P --directory-prefix --post-file --body-file --post-data \
        --header -o -a -U -T -t -i -e";
    let options = Options::parse(call.args(), valued);
    for flag in options.named("--post-file --body-file") {
        shell.touch(call, Touch::new(Read, flag.word).at(flag.value.unwrap_or_default()));
    }
    let download = shell.output_of(call);
    match options.named("-O --output-document").last() {
        Some(flag) if matches!(flag.value, Some("-" | "/dev/stdout")) => shell.print(&download),
        Some(flag) => {
            let touch = Touch::new(Replace, flag.word).at(flag.value.unwrap_or_default());
            shell.touch(call, touch.content(Some(&download)));
        }
        None if options.has("--spider") => {}
        None => {
            shell.disk.disturbed = true;
            for url in &options.operands {
                let folder = options.value("-P --directory-prefix").unwrap_or(".");
                let path = join(folder, file_name(&url.text));
                // wget picks another name instead of overwriting.
                if !shell.path(&path).is_some_and(|path| shell.disk.exists(&path)) {
                    shell.touch(call, Touch::new(Modify, url).at(&path).content(Some(&download)));
                }
            }
        }
    }
}

fn file_name(url: &str) -> &str {
    url.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}
