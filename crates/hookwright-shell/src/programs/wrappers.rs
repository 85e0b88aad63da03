//! The programs that start another command. To teach a program, add a row.

use super::wrapper::{Place, Takes, Wrapper};

const CONTAINER_VALUED: &str = "-u --user -w --workdir -v --volume -p --publish -l --label -m \
    -h --name --network --net --mount --env-file --entrypoint --platform --index --memory --cpus \
    --hostname --add-host --restart --pull --gpus --device --cap-add --cap-drop --security-opt \
    --tmpfs --volumes-from --link --shm-size --ulimit --detach-keys";

/// The row for a program, or for a program with its subcommands.
pub fn wrapper(name: &str) -> Option<Wrapper> {
    system(name).or_else(|| toolchain(name)).or_else(|| remote(name))
}

fn valued(valued: &'static str) -> Wrapper {
    Wrapper { valued, ..Wrapper::default() }
}

fn system(name: &str) -> Option<Wrapper> {
    let plain = Wrapper::default();
    Some(match name {
        "command" => Wrapper { idle: "-v -V", place: Place::SameShell, ..plain },
        "builtin" | "noglob" => Wrapper { place: Place::SameShell, ..plain },
        "time" => Wrapper { place: Place::SameShell, ..valued("-f --format -o --output") },
        "exec" => valued("-a"),
        "nohup" | "coproc" | "busybox" | "chronic" | "unbuffer" | "valgrind" | "proxychains"
        | "torsocks" | "fakeroot" | "cross-env" | "shx" | "rtk" => plain,
        "env" => Wrapper {
            chdir: "-C --chdir",
            script: "-S --split-string",
            ..valued("-u --unset -P -a --argv0")
        },
        "sudo" | "doas" | "run0" | "pkexec" => Wrapper {
            chdir: "-D --chdir",
            idle: "-l --list -v --validate -K -V -e",
            shell: "-s -i --shell --login",
            detach: "-b --background",
            ..valued("-u --user -g --group -p --prompt -C -h -R -r -t -T -U")
        },
        "su" | "runuser" => {
            Wrapper { skips: 2, script: "-c --command", shell: "*", ..valued("-s --shell -g") }
        }
        "gosu" | "su-exec" | "taskset" | "chrt" | "faketime" => Wrapper { skips: 1, ..plain },
        "timeout" => Wrapper { skips: 1, ..valued("-k --kill-after -s --signal") },
        "nice" => valued("-n --adjustment"),
        "ionice" => valued("-c --class -n --classdata"),
        "stdbuf" => valued("-i -o -e"),
        "caffeinate" => valued("-t -w"),
        "setsid" => Wrapper { detach: "-f --fork", ..plain },
        "flock" => Wrapper { skips: 1, script: "-c --command", ..valued("-w --wait --timeout -E") },
        "strace" | "ltrace" => valued("-e -o -p -s -u -E -P"),
        "xvfb-run" => valued("-n -s --server-args -e -f"),
        "sshpass" => valued("-p -f -d -P"),
        "script" => Wrapper { skips: 1, script: "-c --command", ..plain },
        "watch" => Wrapper { takes: Takes::Code, ..valued("-n --interval") },
        "hyperfine" => Wrapper {
            takes: Takes::Scripts,
            ..valued("-w --warmup -r --runs -m -M -p --prepare -s -c -n -S --export-json")
        },
        "concurrently" => Wrapper { takes: Takes::Scripts, ..valued("-n --names -c -p") },
        _ => return None,
    })
}

fn toolchain(name: &str) -> Option<Wrapper> {
    let plain = Wrapper::default();
    Some(match name {
        "npx" | "bunx" | "pnpx" | "npm exec" | "npm x" | "pnpm exec" | "pnpm dlx" | "yarn exec"
        | "yarn dlx" | "bun x" => Wrapper {
            script: "-c --call",
            takes: Takes::Package,
            ..valued("-p --package -w --workspace --prefix")
        },
        "uvx" | "uv tool run" | "pipx run" => {
            Wrapper { takes: Takes::Package, ..valued("--from --with --spec -p --python") }
        }
        "uv run" => Wrapper {
            chdir: "--directory",
            ..valued(
                "--with --with-requirements -p --python --project --package --extra --group --env-file",
            )
        },
        "poetry run" | "pipenv run" | "pdm run" | "hatch run" | "rye run" | "bundle exec"
        | "composer exec" | "asdf exec" | "pyenv exec" | "rbenv exec" | "railway run" => plain,
        "conda run" | "mamba run" | "micromamba run" | "pixi run" => {
            Wrapper { chdir: "--cwd", ..valued("-n --name -p --prefix -e") }
        }
        "rustup run" | "direnv exec" => Wrapper { skips: 1, ..plain },
        "nix-shell" => Wrapper { script: "--run --command", skips: 8, ..plain },
        "mise exec" | "mise x" | "dotenv" | "dotenvx run" | "doppler run" | "op run" => {
            Wrapper { takes: Takes::AfterSeparator, ..valued("-e -f") }
        }
        _ if runs_local_tool(name) => Wrapper { takes: Takes::Subcommand, ..plain },
        _ => return None,
    })
}

/// These package managers also run an installed tool by its bare name.
fn runs_local_tool(name: &str) -> bool {
    const TOOLS: &str = "rimraf del-cli shx cross-env dotenv prettier prisma drizzle-kit knex \
        sequelize sequelize-cli typeorm supabase wrangler cdk serverless firebase vercel";
    matches!(name.split_once(' '), Some(("pnpm" | "yarn" | "bun", tool))
        if TOOLS.split(' ').any(|known| known == tool))
}

fn remote(name: &str) -> Option<Wrapper> {
    let remote = |skips, options| Wrapper { skips, place: Place::Remote, ..valued(options) };
    Some(match name {
        "ssh" => Wrapper {
            takes: Takes::Code,
            shell: "*",
            ..remote(1, "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w")
        },
        "docker exec"
        | "docker run"
        | "docker container exec"
        | "docker container run"
        | "docker compose exec"
        | "docker compose run" => {
            Wrapper { environment: "-e --env", ..remote(1, CONTAINER_VALUED) }
        }
        "kubectl exec" | "kubectl run" => Wrapper {
            takes: Takes::AfterSeparator,
            ..remote(1, "-c --container -n --namespace --context --image")
        },
        "heroku run" => Wrapper { takes: Takes::Code, ..remote(0, "-a --app -r --remote") },
        "vagrant ssh" => Wrapper { script: "-c --command", ..remote(1, "") },
        "chroot" => remote(1, ""),
        _ => return None,
    })
}
