//! What well-known functions do. To teach a function, add a row.

use super::Language::{self, Awk, JavaScript, Perl, Php, Python, Ruby};
use crate::AccessKind::{self, Delete, Modify, MoveAway, Read, Replace};

#[derive(Clone, Copy)]
pub enum Function {
    /// Does this to the file named first. A second argument is the text that is written.
    File(AccessKind),
    /// Does this to each file that is named.
    Files(AccessKind),
    /// Deletes what is named first, with all that is in it.
    DeleteTree,
    /// A method of a path that does this to it.
    Method(AccessKind),
    /// Takes a file and a mode.
    Open,
    /// A method of an open file that takes the text to write.
    Write,
    /// Splits text into words.
    Split,
    /// Copies or moves its first argument to its second.
    Transfer(AccessKind),
    /// A method of a path that moves it.
    Rename,
    /// Takes shell code, or a program and its arguments.
    Run,
    ChangeFolder,
    /// Joins its arguments into a path.
    Path,
    /// Gives back its receiver or its first argument, with `~` expanded.
    Same,
    Home,
    WorkingFolder,
    Variable,
    Glob {
        deep: bool,
    },
    /// Lists the names in a folder.
    Names,
    /// Lists the paths in a folder.
    Children,
}

/// `owner` is the name before the dot: empty for a plain function, `()` after another call.
pub fn function(language: Language, owner: &str, name: &str) -> Option<Function> {
    Some(match (language, owner, name) {
        (Python, "" | "io" | "codecs", "open") | (Ruby, "" | "File", "open" | "new") => {
            Function::Open
        }
        (Perl, "", "open") | (Php, _, "fopen") | (JavaScript, _, "openSync") => Function::Open,
        (Python, "os" | "", "remove" | "unlink" | "rmdir" | "removedirs") => Function::File(Delete),
        (Python, _, "rmtree") => Function::DeleteTree,
        (Python, "os", "rename" | "replace") | (Python, "shutil", "move") => {
            Function::Transfer(MoveAway)
        }
        (Python, "shutil", "copy" | "copy2" | "copyfile" | "copytree") => Function::Transfer(Read),
        (Python, "os", "truncate") => Function::File(Replace),
        (Python, _, "rename") => Function::Rename,
        (Python, _, "write") => Function::Write,
        (Python, _, "split") if owner != "path" => Function::Split,
        (Python, _, "iterdir") => Function::Children,
        (Python, "pd" | "pandas", "read_csv" | "read_json") => Function::Files(Read),
        (Python, _, "dotenv_values") => Function::File(Read),
        (Python, _, "read_text" | "read_bytes") => Function::Method(Read),
        (Python, _, "write_text" | "write_bytes") => Function::Method(Replace),
        (Python, _, "unlink" | "rmdir") => Function::Method(Delete),
        (Python, _, "touch") => Function::Method(Modify),
        (Python, _, "open") => Function::Open,
        (Python, "os" | "", "system" | "popen") => Function::Run,
        (Python, "subprocess" | "sp", "run" | "call" | "getoutput" | "getstatusoutput")
        | (Python, _, "Popen" | "check_output" | "check_call") => Function::Run,
        (Python, _, "Path" | "joinpath") | (Python | JavaScript, "path", "join" | "resolve") => {
            Function::Path
        }
        (
            Python,
            _,
            "expanduser" | "resolve" | "absolute" | "abspath" | "str" | "sorted" | "list",
        ) => Function::Same,
        (Python, _, "home") | (JavaScript, _, "homedir") => Function::Home,
        (Python, _, "getcwd" | "cwd") | (JavaScript, "process", "cwd") => Function::WorkingFolder,
        (Python, "os", "getenv") | (Python, "environ", "get") => Function::Variable,
        (Python, _, "glob" | "iglob") | (Perl | Php | Ruby, _, "glob") => {
            Function::Glob { deep: false }
        }
        (Python, _, "rglob") => Function::Glob { deep: true },
        (Python, "os", "listdir") | (JavaScript, _, "readdirSync") => Function::Names,
        (_, "" | "os" | "process" | "Dir", "chdir") => Function::ChangeFolder,

        (JavaScript, _, "readFileSync" | "readFile" | "createReadStream" | "readTextFile") => {
            Function::File(Read)
        }
        (JavaScript, _, "writeFileSync" | "writeFile" | "createWriteStream" | "truncateSync") => {
            Function::File(Replace)
        }
        (JavaScript, "Bun", "write")
        | (JavaScript, "Deno", "writeTextFile" | "writeTextFileSync") => Function::File(Replace),
        (JavaScript, "Deno", "readTextFileSync") => Function::File(Read),
        (JavaScript, "Deno" | "fs", "remove") => Function::DeleteTree,
        (JavaScript, _, "globSync") => Function::Glob { deep: false },
        (JavaScript, _, "appendFileSync" | "appendFile") => Function::File(Modify),
        (JavaScript, _, "unlinkSync" | "unlink") => Function::File(Delete),
        (
            JavaScript,
            _,
            "rmSync" | "rm" | "rmdirSync" | "rmdir" | "removeSync" | "emptyDirSync" | "rimrafSync",
        ) => Function::DeleteTree,
        (JavaScript, _, "renameSync" | "rename") => Function::Transfer(MoveAway),
        (JavaScript, _, "copyFileSync" | "copyFile" | "cpSync" | "copySync") => {
            Function::Transfer(Read)
        }
        (JavaScript, _, "execSync" | "spawnSync" | "execFileSync" | "execFile" | "spawn") => {
            Function::Run
        }
        (JavaScript, "" | "cp" | "child_process", "exec") => Function::Run,

        (Perl | Php, _, "unlink" | "rmdir") => Function::Files(Delete),
        (Perl, _, "rmtree" | "remove_tree") => Function::DeleteTree,
        (Perl | Php | Ruby, "" | "File", "rename") | (Ruby, "FileUtils", "mv") => {
            Function::Transfer(MoveAway)
        }
        (Perl | Php | Ruby, "", "system" | "exec" | "shell_exec" | "passthru") => Function::Run,
        (Awk, "", "system") => Function::Run,
        (Perl | Php, "", "copy") => Function::Transfer(Read),
        (Php, _, "file_get_contents" | "readfile") => Function::File(Read),
        (Php, _, "file_put_contents") => Function::File(Replace),

        (Ruby, "File" | "IO", "read" | "readlines" | "foreach") => Function::File(Read),
        (Ruby, "File" | "IO", "write") => Function::File(Replace),
        (Ruby, "File", "delete" | "unlink") | (Ruby, "FileUtils", "rm" | "rm_f") => {
            Function::Files(Delete)
        }
        (Ruby, "FileUtils", "rm_rf" | "rm_r" | "remove_dir" | "remove_entry") => {
            Function::DeleteTree
        }
        (Ruby, "FileUtils", "cp" | "cp_r") => Function::Transfer(Read),
        (Ruby, "File", "join") => Function::Path,
        (Ruby, "File", "expand_path") => Function::Same,
        _ => return None,
    })
}
