//! Where a past session worked.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::history::Transcript;
use crate::places::Places;
use crate::world::loss::Zones;

pub struct Site {
    pub places: Places,
    zones: OnceLock<Zones>,
}

impl Site {
    /// A session of another project, or from another machine, is judged where it started.
    pub fn of(transcript: &Transcript, here: &Places, roots: &[PathBuf]) -> Self {
        let start = transcript.folder.as_ref().unwrap_or(&here.root);
        let ours = roots.iter().filter(|root| start.starts_with(root)).max();
        let mut places = Places { root: ours.unwrap_or(start).clone(), ..here.clone() };
        if ours.is_none()
            && !start.starts_with(&here.home)
            && let Some(home) = start.ancestors().find(|folder| is_home(folder))
        {
            places.home = home.to_owned();
        }
        Self { places, zones: OnceLock::new() }
    }

    pub fn zones(&self) -> &Zones {
        self.zones.get_or_init(|| Zones::new(&self.places))
    }
}

fn is_home(folder: &Path) -> bool {
    matches!(folder.parent().and_then(Path::to_str), Some("/home" | "/Users"))
}
