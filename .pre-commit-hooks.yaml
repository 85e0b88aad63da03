- id: hookwright-gate
  name: hookwright gate
  description: Apply the check for credentials and the rules with `gate = true` to the staged changes.
  entry: hookwright gate --staged
  language: rust
  pass_filenames: false
  # A commit that only deletes files gives pre-commit none to pass.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: hookwright-inventory
  name: hookwright inventory
  description: Check that every rule and hook of the project has a row in the hook inventory.
  entry: hookwright inventory --check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: hookwright-test
  name: hookwright test
  description: Run the cases in hookwright.toml when it, or an agent's hooks, change.
  entry: hookwright test
  language: rust
  pass_filenames: false
  files: (^|/)hookwright\.toml$|^\.(claude|codex|cursor|gemini|waibee|github/hooks)/
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
