#!/usr/bin/env bash
# Usage: archive.sh TARGET
# Builds target/hookwright-TARGET.tar.gz: the program, its manual pages, completions and licences.
# TARGET must be this machine's, since the program writes those files itself.
set -euo pipefail
cd "$(dirname "$0")/.."
name=hookwright-$1
folder=target/$name

cargo build --release --locked --target "$1"
rm -rf "$folder"
mkdir -p "$folder/man" "$folder/completions"
cp "target/$1/release/hookwright" README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT "$folder"
"$folder/hookwright" man --out "$folder/man"
"$folder/hookwright" completions bash >"$folder/completions/hookwright.bash"
"$folder/hookwright" completions fish >"$folder/completions/hookwright.fish"
"$folder/hookwright" completions zsh >"$folder/completions/_hookwright"
tar -czf "$folder.tar.gz" -C target "$name"
