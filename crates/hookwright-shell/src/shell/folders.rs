//! `cd`, `pushd` and `popd`.

use std::path::PathBuf;

use super::{Shell, Status};
use crate::{FileKind, Options, Word};

impl Shell<'_> {
    pub(super) fn cd(&mut self, args: &[Word]) -> Status {
        let (_, operands) = Options::leading(args, "");
        let target = match operands.first().map(|word| word.text.as_str()) {
            None => self.value("HOME"),
            Some("-") => self.value("OLDPWD"),
            Some("") => return Status::Success,
            Some(folder) => Some(folder.to_owned()),
        };
        let folder = target.and_then(|target| self.path(&target));
        let status = match folder.as_ref().and_then(|folder| self.disk.certain_kind(folder)) {
            Some(FileKind::Folder) => Status::Success,
            Some(_) if !self.used_guess && !self.assumes_folders => {
                self.misses_folder = true;
                return Status::Failure;
            }
            _ => Status::Unknown,
        };
        self.enter(folder);
        status
    }

    fn enter(&mut self, folder: Option<PathBuf>) {
        let old = self.value("PWD").unwrap_or_else(|| self.unknown("$OLDPWD"));
        self.set("OLDPWD", vec![old]);
        self.scope.cwd = folder;
    }

    pub(super) fn pushd(&mut self, args: &[Word]) -> Status {
        let old = self.scope.cwd.clone();
        let status = if args.is_empty() { self.popd() } else { self.cd(args) };
        if status != Status::Failure {
            self.scope.folders.push(old);
        }
        status
    }

    pub(super) fn popd(&mut self) -> Status {
        if let Some(folder) = self.scope.folders.pop() {
            self.enter(folder);
        }
        Status::Unknown
    }
}
