//! Sets up a project with the hooks in `examples/everyday`.

use std::path::Path;
use std::{fs, io};

/// Makes `project` a repository whose `.waibee/settings.json` registers the six everyday hooks.
pub fn install(project: &Path) -> io::Result<()> {
    let from = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/everyday");
    fs::create_dir_all(project.join(".waibee"))?;
    fs::create_dir_all(project.join("hooks"))?;
    fs::copy(from.join("settings.json"), project.join(".waibee/settings.json"))?;
    for script in fs::read_dir(from.join("hooks"))? {
        let script = script?;
        std::os::unix::fs::symlink(script.path(), project.join("hooks").join(script.file_name()))?;
    }
    std::process::Command::new("git").args(["init", "-q", "-b", "main"]).arg(project).status()?;
    Ok(())
}
