#!/usr/bin/env bash
# Installs the last commit as users would, from git and from the packaged crates, outside the
# checkout. Each program must then do the main job with what is inside it. Publishes nothing.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target
cd "$work"

from_git() {
    cargo install --quiet --locked --git "file://$work/clone" hookwright --root "$work/git"
}

from_crates() {
    (cd clone && cargo package --quiet --workspace --locked --no-verify)
    local patches=() name
    for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
        name=$(basename "${crate%-*}")
        mkdir -p "unpacked/$name"
        tar -xzf "$crate" --strip-components 1 -C "unpacked/$name"
        [ "$name" = hookwright ] || patches+=(--config "patch.crates-io.$name.path='$work/unpacked/$name'")
    done
    cargo install --quiet --path unpacked/hookwright "${patches[@]}" --root "$work/crates"
}

# Runs a command, and fails unless its output holds the text.
says() {
    local text=$1 output
    output=$("${@:2}")
    [[ $output == *"$text"* ]] || { printf '%s did not say "%s":\n%s\n' "${*:2}" "$text" "$output" >&2 && false; }
}

main_job() (
    export HOME=$work/$1/home PATH=$work/$1/bin:$PATH
    unset XDG_CONFIG_HOME XDG_STATE_HOME CLAUDE_CONFIG_DIR HOOKWRIGHT
    git init --quiet "$HOME/project"
    cd "$HOME/project"
    echo 'The only copy.' >notes.txt

    hookwright install claude >/dev/null
    local registered
    registered=$(jq -r '.hooks.PreToolUse[0].hooks[0].command' ~/.claude/settings.json)
    jq -n --arg cwd "$PWD" '{$cwd, session_id: "s", hook_event_name: "PreToolUse", tool_name: "Bash",
        tool_input: {command: "git clean -fd"}}' | says '"deny"' sh -c "$registered"

    hookwright add git-status >/dev/null
    says git-status hookwright test
    says '.TH hookwright' hookwright man
    says hookwright hookwright completions bash

    local announcement
    exec 3< <(exec hookwright hooks --web)
    # shellcheck disable=SC2064  # this process, not a later one
    trap "kill $!" EXIT
    while read -r announcement <&3 && [[ $announcement != *http://* ]]; do :; done
    says '<title>' curl --silent --show-error --noproxy '*' "$(grep -o 'http://[^ ]*' <<<"$announcement")"
    echo "From $1: the program does the main job."
)

git clone --quiet "$repository" clone
from_git
from_crates
rm -rf clone unpacked
main_job git
main_job crates
