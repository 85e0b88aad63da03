//! Telling a folder's languages by their manifests.

use super::{Folder, Stack, Tool, node, python};

/// A stack whose commands are the same in every project.
struct Plain {
    name: &'static str,
    /// Any of these files marks it.
    manifests: &'static str,
    extensions: &'static str,
    /// The formatter, and files of which one must be there unless it comes with the language.
    formatter: Option<(&'static str, &'static str)>,
    /// The test command, and files of which one must be there, if any are named.
    tests: Option<(&'static str, &'static str)>,
    checks: &'static [&'static str],
}

const PLAIN: [Plain; 13] = [
    Plain {
        name: "Go",
        manifests: "go.mod",
        extensions: "go",
        formatter: Some(("gofmt -w {files}", "")),
        tests: Some(("go test ./...", "")),
        checks: &["go test|vet", "golangci-lint"],
    },
    Plain {
        name: "Deno",
        manifests: "deno.json deno.jsonc",
        extensions: "ts,tsx,js,jsx",
        formatter: Some(("deno fmt {files}", "")),
        tests: Some(("deno test --permit-no-files", "")),
        checks: &["deno test|check|lint"],
    },
    Plain {
        name: "Ruby",
        manifests: "Gemfile",
        extensions: "rb",
        formatter: Some(("bundle exec rubocop -x --force-exclusion {files}", ".rubocop.yml")),
        tests: Some(("bundle exec rspec", ".rspec spec")),
        checks: &["rubocop", "bundle exec rubocop"],
    },
    Plain {
        name: "Elixir",
        manifests: "mix.exs",
        extensions: "ex,exs",
        formatter: Some(("mix format {files}", "")),
        tests: Some(("mix test", "")),
        checks: &["mix test|format|credo"],
    },
    Plain {
        name: "Gradle",
        manifests: "gradlew",
        extensions: "java,kt",
        formatter: None,
        tests: Some(("./gradlew test", "")),
        checks: &[],
    },
    Plain {
        name: "Maven",
        manifests: "pom.xml",
        extensions: "java,kt",
        formatter: None,
        tests: Some(("mvn --batch-mode --quiet test", "")),
        checks: &[],
    },
    Plain {
        name: "dotnet",
        manifests: "*.sln *.slnx *.csproj *.fsproj",
        extensions: "cs,fs",
        formatter: None,
        tests: Some(("dotnet test", "")),
        checks: &["dotnet format"],
    },
    Plain {
        name: "Swift",
        manifests: "Package.swift",
        extensions: "swift",
        formatter: Some(("swift format --in-place {files}", ".swift-format")),
        tests: Some(("swift test", "Tests")),
        checks: &["swiftlint"],
    },
    Plain {
        name: "Dart",
        manifests: "pubspec.yaml",
        extensions: "dart",
        formatter: Some(("dart format {files}", "")),
        tests: None,
        checks: &["dart|flutter analyze"],
    },
    Plain {
        name: "PHP",
        manifests: "composer.json",
        extensions: "php",
        formatter: Some(("vendor/bin/pint {files}", "pint.json vendor/bin/pint")),
        tests: Some(("vendor/bin/phpunit", "phpunit.xml phpunit.xml.dist")),
        checks: &["phpunit", "phpstan"],
    },
    Plain {
        name: "Zig",
        manifests: "build.zig",
        extensions: "zig",
        formatter: Some(("zig fmt {files}", "")),
        tests: None,
        checks: &["zig test|fmt"],
    },
    Plain {
        name: "Terraform",
        manifests: "*.tf",
        extensions: "tf",
        formatter: Some(("terraform fmt {files}", "")),
        tests: None,
        checks: &["terraform validate|fmt"],
    },
    Plain {
        name: "C",
        manifests: ".clang-format",
        extensions: "c,h,cc,cpp,hpp",
        formatter: Some(("clang-format -i {files}", "")),
        tests: None,
        checks: &[],
    },
];

pub(super) fn detect(folder: &Folder) -> impl Iterator<Item = Stack> {
    let own = [rust(folder), node::detect(folder), python::detect(folder)];
    own.into_iter().flatten().chain(PLAIN.iter().filter_map(|plain| plain.detect(folder)))
}

impl Plain {
    fn detect(&self, folder: &Folder) -> Option<Stack> {
        let tool = |(command, signs): (&str, &str)| {
            let tool = Tool { command: command.to_owned(), extensions: self.extensions };
            (signs.is_empty() || folder.has(signs)).then_some(tool)
        };
        folder.has(self.manifests).then(|| Stack {
            name: self.name,
            folder: String::new(),
            formatter: self.formatter.and_then(tool),
            tests: self.tests.and_then(tool),
            checks: self.checks,
        })
    }
}

fn rust(folder: &Folder) -> Option<Stack> {
    let text = folder.has("Cargo.toml").then(|| folder.read("Cargo.toml"))?;
    let manifest: serde_json::Value = toml::from_str(&text).unwrap_or_default();
    // On its own, rustfmt assumes the edition of 2015 and rejects `async`.
    let editions = [&manifest["package"]["edition"], &manifest["workspace"]["package"]["edition"]];
    let edition = editions.into_iter().find_map(|edition| edition.as_str()?.parse::<u16>().ok());
    let format = format!("rustfmt --edition {} {{files}}", edition.unwrap_or(2021));
    let test =
        if manifest["workspace"].is_null() { "cargo test" } else { "cargo test --workspace" };
    Some(Stack {
        name: "Rust",
        folder: String::new(),
        formatter: Some(Tool { command: format, extensions: "rs" }),
        tests: Some(Tool { command: test.to_owned(), extensions: "rs" }),
        checks: &["cargo test|check|clippy|fmt"],
    })
}

/// A `test` target of make or just.
pub(super) fn task_runner(folder: &Folder) -> Option<Stack> {
    let runners = [("make", "GNUmakefile Makefile makefile"), ("just", "justfile Justfile")];
    let has_target = |files| folder.read(files).lines().any(|line| line.starts_with("test:"));
    let (name, _) = runners.into_iter().find(|(_, files)| has_target(files))?;
    let tests = Tool { command: format!("{name} test"), extensions: "" };
    let checks = &["make|just test|check|lint"];
    Some(Stack { name, folder: String::new(), formatter: None, tests: Some(tests), checks })
}
