//! The programs whose first operand chooses what they do.

use std::borrow::Cow;

use crate::{Options, Word};

/// For a program or subcommand that has subcommands, its own options that take a value.
fn valued_options(name: &str) -> Option<&'static str> {
    Some(match name {
        "docker" => "-H --host -c --context --config -l --log-level",
        "docker compose" => {
            "-f --file -p --project-name --profile --env-file --project-directory --progress --ansi"
        }
        "kubectl" => "-n --namespace --context --kubeconfig --cluster --user -s --server --as",
        "aws" => "--profile --region --endpoint-url --output",
        "npm" | "pnpm" | "yarn" | "bun" => "-C --dir --prefix --cwd -F --filter -w --workspace",
        "tmux" => "-L -S -f",
        "adb" => "-s",
        "uv" | "poetry" => "-C --directory --project",
        "gh" | "gh gist" | "gh release" | "gh pr" | "gh issue" => "-R --repo",
        "docker container" | "aws s3" | "gsutil" | "gcloud" | "gcloud storage" | "rclone"
        | "uv tool" | "pipx" | "pipenv" | "pdm" | "hatch" | "rye" | "pixi" | "conda" | "mamba"
        | "micromamba" | "bundle" | "composer" | "rustup" | "mise" | "asdf" | "pyenv" | "rbenv"
        | "direnv" | "dotenvx" | "doppler" | "op" | "railway" | "heroku" | "vagrant" | "gio"
        | "openssl" | "7z" | "aws ecs" | "gcloud compute" | "fly" | "fly ssh" | "lxc" | "incus"
        | "multipass" | "limactl" | "devcontainer" | "ddev" | "devbox" | "opam" | "stack"
        | "cabal" | "foreman" | "volta" | "fnm" | "nvm" | "nix" | "infisical" | "aws-vault"
        | "perf" | "cargo" | "go" | "ruff" | "biome" | "ast-grep" | "docker image" => "",
        _ => return None,
    })
}

/// Other names for the same program.
fn usual_name(program: &str) -> &str {
    match program {
        "podman" | "nerdctl" => "docker",
        "docker-compose" | "podman-compose" => "docker compose",
        "oc" => "kubectl",
        "flyctl" => "fly",
        "7za" | "7zz" => "7z",
        "gcp" | "gmv" | "grm" | "gsed" | "gfind" | "gxargs" | "gtar" | "gtimeout" | "ggrep"
        | "gawk" | "gcat" | "ghead" | "gtail" | "gdd" | "genv" | "gsort" | "gtee" | "gln"
        | "gtouch" | "gchmod" | "gshred" | "gtruncate" => &program[1..],
        _ => program,
    }
}

/// The program with its subcommands, such as `docker compose exec`, and the words after them.
pub fn name(words: &[Word]) -> (Cow<'_, str>, &[Word]) {
    let Some((program, mut args)) = words.split_first() else { return ("".into(), words) };
    let mut name = Cow::from(usual_name(program.base_name()));
    while let Some(valued) = valued_options(&name)
        && let (_, [subcommand, rest @ ..]) = Options::leading(args, valued)
    {
        name = format!("{name} {}", subcommand.text).into();
        args = rest;
    }
    (name, args)
}
