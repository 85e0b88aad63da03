//! A folder with a Python project.

use super::{Folder, Stack, Tool};

const MANIFESTS: &str =
    "pyproject.toml setup.py setup.cfg requirements.txt requirements-dev.txt Pipfile";

/// What marks an environment, and how a program is started in it.
const ENVIRONMENTS: [(&str, &str); 6] = [
    ("uv.lock", "uv run "),
    ("poetry.lock", "poetry run "),
    ("pdm.lock", "pdm run "),
    ("Pipfile", "pipenv run "),
    (".venv/bin", "PATH=\".venv/bin:$PATH\" "),
    ("venv/bin", "PATH=\"venv/bin:$PATH\" "),
];

pub(super) fn detect(folder: &Folder) -> Option<Stack> {
    let text = folder.has(MANIFESTS).then(|| folder.read(MANIFESTS))?;
    let text = text + &folder.read("tox.ini .pre-commit-config.yaml");
    let mentions = |name| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
    let start = ENVIRONMENTS.into_iter().find(|(sign, _)| folder.has(sign)).map_or("", |it| it.1);
    let tool = |command| Tool { command: format!("{start}{command}"), extensions: "py" };
    // A project with both lints with Ruff and formats with Black.
    let formatter = if mentions("black") {
        Some("black --quiet {files}")
    } else {
        let uses_ruff = mentions("ruff") || folder.has("ruff.toml .ruff.toml");
        uses_ruff.then_some("ruff format --force-exclude {files}")
    };
    let uses_pytest = mentions("pytest") || folder.has("pytest.ini conftest.py tests/conftest.py");
    let tests = uses_pytest.then_some("pytest -q");
    let tests = tests.or(folder.has("manage.py").then_some("python3 manage.py test"));
    Some(Stack {
        name: "Python",
        folder: String::new(),
        formatter: formatter.map(tool),
        tests: tests.map(tool),
        checks: &["pytest|ruff|mypy|pyright", "python|python3 -m pytest|mypy"],
    })
}
