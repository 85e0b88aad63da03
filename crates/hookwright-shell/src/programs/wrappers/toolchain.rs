//! Package runners, version managers, and the programs that lend a command its secrets.

use super::{Takes, Wrapper, valued};

/// The tools that `pnpm`, `yarn` and `bun` are taken to run by their bare name. Any other name may
/// be one of the project's scripts.
const LOCAL_TOOLS: &str = "rimraf del-cli shx cross-env dotenv concurrently prettier eslint biome \
    tsx ts-node prisma drizzle-kit knex sequelize sequelize-cli typeorm supabase wrangler cdk \
    serverless firebase vercel";

pub fn wrapper(name: &str) -> Option<Wrapper> {
    let plain = Wrapper::default();
    let node = Wrapper {
        takes: Takes::Package,
        chdir: "-C --dir --cwd",
        elsewhere: "-F --filter -r --recursive -w --workspace --workspaces",
        ..valued("-p --package -F --filter --workspace --prefix --registry")
    };
    Some(match name {
        "npx" | "npm exec" | "npm x" => Wrapper {
            script: "-c --call",
            valued: "-p --package -w --workspace --prefix --registry",
            ..node
        },
        "bunx" | "bun x" | "pnpx" | "pnpm exec" | "pnpm dlx" | "yarn exec" | "yarn dlx" => node,
        "uvx" | "uv tool run" | "pipx run" => {
            Wrapper { takes: Takes::Package, ..valued("--from --with --spec -p --python") }
        }
        "uv run" => Wrapper {
            takes: Takes::Python,
            chdir: "--directory",
            ..valued(
                "--with --with-requirements --with-editable -p --python --project --package \
                 --extra --group --env-file --index",
            )
        },
        "poetry run" => Wrapper { chdir: "-C --directory", ..plain },
        "pipenv run" | "pdm run" | "hatch run" | "rye run" | "bundle exec" | "composer exec"
        | "asdf exec" | "pyenv exec" | "rbenv exec" | "railway run" | "devbox run"
        | "opam exec" | "stack exec" | "cabal exec" | "foreman run" => plain,
        "conda run" | "mamba run" | "micromamba run" | "pixi run" => {
            Wrapper { chdir: "--cwd", ..valued("-n --name -p --prefix -e") }
        }
        "volta run" | "fnm exec" => valued("--node --npm --yarn --using"),
        "rustup run" | "direnv exec" | "nvm exec" | "envdir" => Wrapper { skips: 1, ..plain },
        "env-cmd" => valued("-f --file -e --environments"),
        "nix-shell" => Wrapper { takes: Takes::Options, script: "--run --command", ..plain },
        "nix develop" | "nix shell" => Wrapper { takes: Takes::After("-c --command"), ..plain },
        "mise exec" | "mise x" | "dotenv" | "dotenvx run" | "doppler run" | "op run"
        | "infisical run" | "aws-vault exec" => {
            Wrapper { takes: Takes::After("--"), ..valued("-e -f") }
        }
        _ if runs_local_tool(name) => Wrapper { takes: Takes::Subcommand, ..node },
        _ => return None,
    })
}

fn runs_local_tool(name: &str) -> bool {
    matches!(name.split_once(' '), Some(("pnpm" | "yarn" | "bun", tool))
        if LOCAL_TOOLS.split_ascii_whitespace().any(|known| known == tool))
}
