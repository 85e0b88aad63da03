//! Places where a path's worth follows from where it is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use hookwright_shell::Machine;

use crate::places::Places;
use crate::world::disk::Disk;

const TEMPORARY: &str = "/tmp /var/tmp /dev/shm /var/folders /private/tmp /private/var/tmp \
    /private/var/folders";

/// Filled again on demand.
const HOME_CACHES: &str = ".cache Library/Caches Library/Logs Library/Developer/Xcode/DerivedData \
    .npm .pnpm-store .local/share/pnpm/store Library/pnpm/store .yarn/cache .yarn/berry/cache \
    .bun/install/cache .node-gyp .nvm/versions .cargo/registry .cargo/git .rustup/toolchains \
    .m2/repository .ivy2/cache .gradle/caches .gradle/daemon .gradle/wrapper .nuget/packages \
    go/pkg .pub-cache .composer/cache .cocoapods/repos .virtualenvs .local/share/virtualenvs \
    .local/share/uv .local/pipx/venvs .conda/pkgs .ccache .terraform.d/plugin-cache";
const SYSTEM_CACHES: &str = "/var/cache /var/lib/apt/lists /run /var/run /private/var/run";

/// The operating system's own programs and settings.
const SYSTEM: &str = "/bin /boot /etc /lib /lib64 /sbin /usr/bin /usr/lib /usr/lib64 /usr/libexec \
    /usr/sbin /System /private/etc";

/// The kernel's files, which store nothing.
const VIRTUAL: &str = "/dev /proc /sys";

/// The project, the home and the folders that hold nothing of worth, with links followed.
#[derive(Debug)]
pub struct Zones {
    pub root: PathBuf,
    pub home: PathBuf,
    temporary: Vec<PathBuf>,
    caches: HashSet<PathBuf>,
}

impl Zones {
    pub fn new(places: &Places) -> Self {
        let (root, home) = (real(&places.root), real(&places.home));
        let own = std::env::var_os("TMPDIR").map(|folder| real(Path::new(&folder)));
        let own = own.filter(|folder| *folder != home && folder.parent().is_some());
        let temporary = TEMPORARY.split_ascii_whitespace().map(PathBuf::from).chain(own).collect();
        let caches = [HOME_CACHES, SYSTEM_CACHES, VIRTUAL]
            .into_iter()
            .flat_map(|it| it.split_ascii_whitespace());
        let caches =
            caches.map(|name| home.join(name)).filter(|it| !root.starts_with(it)).collect();
        Self { root, home, temporary, caches }
    }

    /// In a temporary folder, and not in the part of it that holds the project or the home.
    pub fn is_scratch(&self, path: &Path) -> bool {
        self.temporary.iter().any(|folder| {
            let first = path.strip_prefix(folder).ok().and_then(|inside| inside.iter().next());
            first.map(|first| folder.join(first)).is_some_and(|entry| !self.holds_work(&entry))
        })
    }

    pub fn is_cache(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.caches.contains(folder))
    }

    /// `folder` is the project or the home, or is above one of them.
    pub fn holds_work(&self, folder: &Path) -> bool {
        self.root.starts_with(folder) || self.home.starts_with(folder)
    }

    /// What `folder` is, if it is too much to lose whatever it holds.
    pub fn landmark(&self, folder: &Path) -> Option<String> {
        if folder == self.home {
            Some("the home folder".to_owned())
        } else if folder == self.root {
            Some("the whole project".to_owned())
        } else if folder.iter().count() <= 2 {
            Some(format!("the system folder {}", folder.display()))
        } else {
            self.holds_work(folder).then(|| format!("everything in {}", folder.display()))
        }
    }
}

pub fn is_system(path: &Path) -> bool {
    SYSTEM.split_ascii_whitespace().any(|folder| path.starts_with(folder))
}

/// `path` with links followed: on macOS, `/tmp` is one.
pub fn real(path: &Path) -> PathBuf {
    Disk.real_path(path).unwrap_or_else(|| path.to_owned())
}
