//! Tells what a person made, and what only exists here, from what a tool would make again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Folders that only tools write to.
const TOOL_FOLDERS: &str = "node_modules bower_components __pycache__ .*_cache .cache .venv \
    .tox .nox .eggs *.egg-info *.dist-info .hypothesis .ipynb_checkpoints htmlcov .nyc_output \
    .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .turbo .vite .nx \
    .parcel-cache .sass-cache .pnpm-store .gradle .kotlin .dart_tool .terraform .serverless \
    .aws-sam cdk.out .stack-work dist-newstyle _build .build .zig-cache zig-out CMakeFiles \
    cmake-build-* DerivedData Pods *.dSYM playwright-report test-results storybook-static __MACOSX";

/// Folders that are output where a build writes them, but may be source elsewhere.
const OUTPUT_FOLDERS: &str = "target build build-* dist dist-* out output obj coverage _site \
    tmp .tmp temp cache log logs venv vendor generated";

/// A build starts in the folder that holds one of these.
const MANIFESTS: &str = "package.json Cargo.toml pyproject.toml setup.py go.mod pom.xml \
    build.gradle build.gradle.kts CMakeLists.txt Makefile meson.build pubspec.yaml composer.json \
    Gemfile";

/// A tool's folder of any name holds one of these.
const TOOL_MARKS: &str = "CACHEDIR.TAG pyvenv.cfg CMakeCache.txt";

const TOOL_FILES: &str = "*.{o,obj,a,so,dylib,dll,exe,class,pyc,pyo,rlib,rmeta,wasm,whl} \
    *.{log,tmp,temp,pid,sock,lock,swp,swo,rej,aux,prof,profraw,gcda,gcno,tsbuildinfo,map} \
    *.snap.new *.pending-snap .DS_Store ._* Thumbs.db .coverage .coverage.* coverage.{out,xml} \
    lcov.info .eslintcache nohup.out package-lock.json pnpm-lock.yaml bun.lockb go.sum \
    Package.resolved .terraform.lock.hcl";

/// Copies that an editor, `sed -i` or a merge leaves beside the file.
const LEFTOVER_ENDINGS: [&str; 4] = [".orig", ".bak", "~", "-e"];

/// Kept out of git because they are private or local, not because they can be made again.
const PRECIOUS_FILES: &str = ".env .env.* *.env .envrc .dev.vars .npmrc .pypirc .netrc *.local \
    *.local.* local.* local_settings.py *.override.* {config,settings}.{json,toml,yaml,yml,ini,py,php} \
    wp-config.php database.yml appsettings.*.json *{secret,credential}*.{json,toml,yaml,yml,ini,txt} service-account*.json \
    *.{pem,key,p8,p12,pfx,jks,keystore} id_{rsa,ecdsa,ed25519} *.{tfstate,tfvars} *.tfstate.backup \
    *.{db,sqlite,sqlite3,duckdb,dump} {notes,NOTES,todo,TODO}* PG_VERSION ibdata1 WiredTiger";

/// Named like a precious file, yet a template or made by a test.
const NOT_PRECIOUS: &str = "*.{example,sample,template,dist} test*.{db,sqlite,sqlite3} \
    *[._-]test.{db,sqlite,sqlite3} *cache*.{db,sqlite,sqlite3}";

/// Ignored folders whose content came from people.
const PRECIOUS_FOLDERS: &str =
    "data .data uploads backup backups secrets .secrets certs keys private notes";

/// How ELF and Mach-O programs start.
const PROGRAM_MARKS: [[u8; 4]; 3] =
    [*b"\x7fELF", [0xCF, 0xFA, 0xED, 0xFE], [0xCA, 0xFE, 0xBA, 0xBE]];

/// By its name alone, a folder that only tools write to.
pub fn has_tool_name(folder: &Path) -> bool {
    is_named(folder, TOOL_FOLDERS)
}

pub fn is_tool_folder(folder: &Path) -> bool {
    has_tool_name(folder) || holds_one_of(folder, TOOL_MARKS)
}

pub fn has_output_name(folder: &Path) -> bool {
    is_named(folder, OUTPUT_FOLDERS)
}

/// Named like output, and where a build would put it.
pub fn is_output_folder(folder: &Path) -> bool {
    has_output_name(folder) && folder.parent().is_some_and(|above| holds_one_of(above, MANIFESTS))
}

/// A link, an empty file, a compiled program, or a file that a tool would write again.
pub fn is_disposable(file: &Path) -> bool {
    is_named(file, TOOL_FILES)
        || !file.symlink_metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
        || is_leftover(file) && !is_precious(file)
        || is_program(file)
}

pub fn is_precious(file: &Path) -> bool {
    is_named(file, PRECIOUS_FILES) && !is_named(file, NOT_PRECIOUS)
}

pub fn is_precious_folder(folder: &Path) -> bool {
    is_named(folder, PRECIOUS_FOLDERS)
}

fn is_leftover(file: &Path) -> bool {
    let name = file.to_string_lossy();
    let mut originals = LEFTOVER_ENDINGS.iter().filter_map(|ending| name.strip_suffix(ending));
    originals.any(|original| Path::new(original).is_file())
}

fn is_program(file: &Path) -> bool {
    let mut start = [0; 4];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && PROGRAM_MARKS.contains(&start)
}

fn is_named(path: &Path, patterns: &str) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    patterns.split(' ').any(|pattern| fast_glob::glob_match(pattern, name))
}

fn holds_one_of(folder: &Path, names: &str) -> bool {
    names.split(' ').any(|name| folder.join(name).exists())
}
