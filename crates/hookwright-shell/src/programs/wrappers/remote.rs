//! The programs that start a command in a container or on another host.

use super::{Place, Takes, Wrapper, valued};

const CONTAINER_VALUED: &str = "-u --user -p --publish -l --label -m -h -a --name --network --net \
    --mount --env-file --platform --index --memory --cpus --hostname --add-host --restart --pull \
    --gpus --device --cap-add --cap-drop --security-opt --tmpfs --volumes-from --link --shm-size \
    --ulimit --detach-keys --dns --expose --ipc --pid --userns --group-add --log-driver --log-opt \
    --health-cmd --runtime --network-alias";
const SSH_VALUED: &str = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";

fn remote(skips: usize, options: &'static str) -> Wrapper {
    Wrapper { skips, place: Place::Remote, ..valued(options) }
}

/// The command is shell code in one of these options.
fn by_option(script: &'static str) -> Wrapper {
    Wrapper { takes: Takes::Options, script, ..remote(0, "") }
}

pub fn wrapper(name: &str) -> Option<Wrapper> {
    Some(match name {
        "ssh" => Wrapper {
            takes: Takes::Code,
            shell: "*",
            idle: "-G -N",
            detach: "-f",
            ..remote(1, SSH_VALUED)
        },
        "docker exec"
        | "docker run"
        | "docker container exec"
        | "docker container run"
        | "docker compose exec"
        | "docker compose run" => Wrapper {
            environment: "-e --env",
            chdir: "-w --workdir",
            program: "--entrypoint",
            mounts: "-v --volume",
            ..remote(1, CONTAINER_VALUED)
        },
        "kubectl exec" | "kubectl run" | "kubectl debug" => Wrapper {
            takes: Takes::After("--"),
            ..remote(1, "-c --container -n --namespace --context --image")
        },
        "lxc exec" | "incus exec" | "multipass exec" | "limactl shell" | "chroot" => remote(1, ""),
        "devcontainer exec" => remote(0, "--workspace-folder --config --container-id"),
        "nsenter" => remote(0, "-t --target"),
        "heroku run" => Wrapper { takes: Takes::Code, ..remote(0, "-a --app -r --remote") },
        "adb shell" | "ddev exec" => Wrapper { takes: Takes::Code, ..remote(0, "-s --service") },
        "vagrant ssh" => by_option("-c --command"),
        "fly ssh console" => by_option("-C --command"),
        "gcloud compute ssh" | "aws ecs execute-command" => by_option("--command"),
        _ => return None,
    })
}
