#!/bin/sh
# Fuzzes one target (shell, patch or decoders) for some seconds, starting from the tests' cases.
# Needs cargo-fuzz and jq.
set -eu
target=${1:?usage: fuzz/run.sh TARGET [SECONDS]}
cd "$(dirname "$0")/.."

seeds() {
    case $target in
    shell) grep -hv '^## ' crates/hookwright-shell/tests/cases/*.txt ;;
    patch) echo '*** Add File: a⏎+b⏎*** Update File: ../c⏎*** Move to: d⏎@@⏎-e⏎*** Delete File: /f' ;;
    decoders) jq -c .payload tests/payloads/*.jsonl ;;
    esac
}

mkdir -p "fuzz/corpus/$target"
seeds | awk -v folder="fuzz/corpus/$target" '{
    sub(/ =>[^>]*$/, ""); gsub(/⏎/, "\n")
    file = folder "/seed-" NR; printf "%s", $0 > file; close(file)
}'
exec cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- \
    -max_total_time="${2:-180}" -max_len=2000 -timeout=30 -rss_limit_mb=1000
