//! Lists `packs/` for embedding, so that adding a built-in rule is adding one file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=packs");
    println!("cargo::rerun-if-changed=src");
    let packs = files(Path::new("packs"))?;

    let mut hasher = DefaultHasher::new();
    for path in packs.iter().chain(&files(Path::new("src"))?) {
        fs::read(path)?.hash(&mut hasher);
    }
    println!("cargo::rustc-env=SOURCE_FINGERPRINT={:016x}", hasher.finish());

    let row = |path: &PathBuf| {
        format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),")
    };
    let is_rule = |path: &&PathBuf| path.extension().is_some_and(|extension| extension == "toml");
    let rows: String = packs.iter().filter(is_rule).map(row).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("packs.rs"), format!("&[{rows}]"))
}

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        found.extend(if path.is_dir() { files(&path)? } else { vec![path] });
    }
    found.sort();
    Ok(found)
}
