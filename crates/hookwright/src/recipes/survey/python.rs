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
    let tool = |command: &str, is_sure| Tool {
        command: format!("{start}{command}"),
        extensions: "py",
        is_sure,
    };
    // A project with both lints with Ruff and formats with Black.
    let formatter = if mentions("black") {
        tool("black --quiet {files}", true)
    } else {
        let is_sure = mentions("ruff") || folder.has("ruff.toml .ruff.toml");
        tool("ruff format --force-exclude {files}", is_sure)
    };
    let uses_pytest = mentions("pytest") || folder.has("pytest.ini conftest.py tests/conftest.py");
    let tests = match folder.has("manage.py") && !uses_pytest {
        true => tool("python3 manage.py test", true),
        false => tool("pytest -q", uses_pytest),
    };
    Some(Stack {
        name: "Python",
        folder: String::new(),
        formatter: Some(formatter),
        tests: Some(tests),
        checks: &["pytest|ruff|mypy|pyright", "python|python3 -m pytest|mypy"],
    })
}
