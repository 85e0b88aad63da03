#!/usr/bin/env python3
"""Time every path of hookwright, and print the tables of docs/performance.md.

Needs hyperfine 1.19 or later. Times openmoat, cc-safety-net and jq too, where they are on PATH.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import history
from bench import Bench, Json, fresh

REPOSITORY = Path(__file__).resolve().parent.parent
ORDINARY = "git status"
SOURCE_LINE = "    let total = items.iter().map(|item| item.price * item.count).sum::<u64>();\n"
RULE_KINDS = [
    'when.runs = "tool{n} deploy --force|-f"\nmust_fire = ["tool{n} deploy -f"]',
    'when.writes = "frozen{n}/**"\nmust_fire = [{{ write = "frozen{n}/a" }}]',
    "when.input.command = 'host{n}\\.example\\.com'\nmust_fire = [\"ssh host{n}.example.com\"]",
    'when.content = \'legacy{n}\\(\'\nmust_fire = [{{ write = "a", content = "legacy{n}()" }}]',
]


def rules(count: int) -> str:
    head = '[rules.r{n}]\nverdict = "refuses"\nwhy = "Rule {n} keeps something safe."\ngate = {gate}\n'
    return "".join(
        (head + RULE_KINDS[n % 4] + '\nmust_pass = ["ls"]\n\n').format(n=n, gate=json.dumps(n % 2 == 1))
        for n in range(count)
    )


def source(megabytes: int) -> str:
    return SOURCE_LINE * (megabytes * 1_000_000 // len(SOURCE_LINE))


def settings(event: str, commands: list[str]) -> str:
    hooks = [{"type": "command", "command": command} for command in commands]
    return json.dumps({"hooks": {event: [{"hooks": hooks}]}})


def peers(bench: Bench) -> Iterator[str]:
    event = bench.bash(ORDINARY)
    yield bench.hook(event).row("hookwright")
    if shutil.which("openmoat"):
        bench.run(["openmoat", "init", "--yes"])
        yield bench.time(["openmoat", "guard", "--host", "claude-code"], event).row("openmoat")
    if shutil.which("jq"):
        yield bench.time([str(REPOSITORY / "benchmarks/guard.sh")], event).row("bash, jq and grep")
    if shutil.which("cc-safety-net"):
        yield bench.time(["cc-safety-net", "hook", "--claude-code"], event).row("cc-safety-net")


def agents(bench: Bench) -> Iterator[str]:
    """The fastest and slowest of each agent's captured payloads, one per event and tool."""
    for file in sorted((REPOSITORY / "tests/payloads").glob("*.jsonl")):
        agent, timings = file.stem.split("-")[0], []
        for line in file.read_text().replace("/home/dev", str(bench.home)).splitlines():
            case = json.loads(line)
            command = [bench.program, "hook", "--agent", agent]
            stdin = bench.write("../stdin", json.dumps(case["payload"]))
            timings.append((bench.hyperfine(command, stdin, 30)[0], case["name"], stdin.read_text()))
        timings.sort()
        for rank, (_, name, event) in ("median", timings[len(timings) // 2]), ("slowest", timings[-1]):
            yield bench.time(command, event).row(f"{file.stem}, {rank} of {len(timings)}: {name}")


def calls(bench: Bench) -> Iterator[str]:
    edit = {"file_path": str(bench.root / "src/main.rs"), "old_string": "{}", "new_string": "{ a() }"}
    for count in 0, 50, 500:
        bench.write("hookwright.toml", rules(count))
        yield bench.hook(bench.bash(ORDINARY)).row(f"{count} rules: `{ORDINARY}`")
        pipeline = bench.bash("cd src && grep -n main *.rs 2>&1 | head -20 > /tmp/found.txt")
        yield bench.hook(pipeline).row(f"{count} rules: a pipeline with a glob")
        yield bench.hook(bench.event("PreToolUse", tool_name="Edit", tool_input=edit)).row(f"{count} rules: Edit")


def large(bench: Bench) -> Iterator[str]:
    for size in 1, 20:
        write = {"file_path": str(bench.root / "src/new.rs"), "content": source(size)}
        yield bench.hook(bench.event("PreToolUse", tool_name="Write", tool_input=write)).row(f"A {size} MB write")
    call: Json = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    result = bench.event("PostToolUse", **call, tool_response={"stdout": source(1)})
    yield bench.hook(result).row("A 1 MB result")
    harm = "git push --force"
    hostile = {
        "20,000 nested substitutions": "echo " + "$(" * 20_000 + harm + ")" * 20_000,
        "50,000 commands in a list": "".join(f"cat f{n}; " for n in range(50_000)) + harm,
        "50,000 deletions in a list": "".join(f"rm f{n}; " for n in range(50_000)) + harm,
        "A brace blow-up": "echo " + "{a,b}" * 60 + f"; {harm}",
    }
    for title, line in hostile.items():
        yield bench.hook(bench.bash(line), says="permissionDecision").row(title)

    history.generate(bench.home / "history", 100, "huge")
    bench.write("hookwright.toml", '[rules.full]\nverdict = "warns"\nwhen.context_over = 1\nwhy = "Full."')
    prompt = bench.event("UserPromptSubmit", prompt="Go on.", transcript_path=str(bench.home / "history/000000.jsonl"))
    yield bench.hook(prompt, says="Full.").row("A prompt, with `context_over` and a 100 MB transcript")


def repository(bench: Bench) -> Iterator[str]:
    for number in range(100_000):
        bench.write(f"src/{number // 100}/{number}.rs", "")
    bench.commit()
    bench.write("src/7/700.rs", "changed")
    yield bench.hook(bench.bash(ORDINARY)).row(f"100,000 files: `{ORDINARY}`")
    for line in "git reset --hard", "rm -rf src", "rm src/7/700.rs":
        yield bench.hook(bench.bash(line), says="permissionDecision").row(f"100,000 files: `{line}`")
    yield bench.time(["git", "status", "--short"]).row("100,000 files: git's own `status`, for scale")
    yield bench.time([bench.program, "doctor"]).row("100,000 files: `doctor`")


def runtime(bench: Bench) -> Iterator[str]:
    event, command = bench.bash(ORDINARY), [bench.program, "run"]
    yield bench.time(["/bin/sh", "-c", ": 0"]).row("A bare `sh -c`, for scale")
    for count in 0, 1, 20:
        bench.write("../.claude/settings.json", settings("PreToolUse", [f": {n}" for n in range(count)]))
        yield bench.time(command, event).row(f"`run`, hooks: {count}")
    bench.write("../.claude/settings.json", settings("PreToolUse", [": 0"]))
    stream = bench.time([*command, "--stream"], f"{event}\n" * 200)
    stream.seconds /= 200
    yield stream.row("`run --stream`, hooks: 1, per event")


def checks(bench: Bench) -> Iterator[str]:
    for scale in 1, 10:
        described = '[hooks.h{0}]\nregistered = "hooks/{0}.sh"\nverdict = "observes"\nwhy = "It logs."\n'
        bench.write("hookwright.toml", rules(20 * scale) + "".join(map(described.format, range(5 * scale))))
        scripts = [bench.write(f"hooks/{n}.sh", f"#!/bin/sh\ncat >>~/{n}.log\n") for n in range(5 * scale)]
        for script in scripts:
            script.chmod(0o755)
        bench.write(".claude/settings.json", settings("PostToolUse", [str(script) for script in scripts]))
        bench.run([bench.program, "inventory", "--write"])
        bench.commit()
        for number in range(20 * scale):
            bench.write(f"src/{scale}/{number}.rs", SOURCE_LINE * 200)
        bench.run(["git", "add", "-A"])
        for args, size in (
            ("test", f"{20 * scale} rules"),
            ("doctor", f"{5 * scale} hooks"),
            ("inventory --check", f"{25 * scale} rows"),
            ("gate --staged", f"{20 * scale} files"),
        ):
            yield bench.time([bench.program, *args.split()]).row(f"`{args}`, {size}")


def replay(bench: Bench) -> Iterator[str]:
    histories: list[tuple[int, history.Shape]] = [(200, "typical"), (2000, "typical"), (200, "huge")]
    for megabytes, shape in histories:
        folder = bench.home / f"{megabytes}-{shape}"
        made = history.generate(folder, megabytes, shape)
        os.sync()  # Writing it out would compete with the replay.
        for title, options in ("all packs", []), ("one `--when`", ["--when", 'writes = "migrations/**"']):
            command = [bench.program, "reach", "--json", *options, str(folder)]
            if json.loads(bench.run(command))["events"]["PreToolUse"] != made.calls:
                raise RuntimeError(f"reach did not count the {made.calls} calls in {folder}")
            seconds, peak = bench.hyperfine(command, bench.write("../stdin", ""), 5)
            cells = f"{seconds * 1000:.0f} ms | {made.bytes / seconds / 1e9:.2f} GB/s | {peak / 1e6:.0f} MB"
            yield f"| {megabytes} MB, files: {made.files:,}, calls: {made.calls:,}, {title} | {cells} |"


GROUPS: list[Callable[[Bench], Iterator[str]]] = [peers, agents, calls, large, repository, runtime, checks, replay]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a release build of hookwright")
    parser.add_argument("--only", nargs="+", choices=[group.__name__ for group in GROUPS])
    args = parser.parse_args()
    for group in GROUPS:
        if not args.only or group.__name__ in args.only:
            third = "Speed" if group is replay else "To `/bin/true`"
            print(f"\n| {group.__name__.title()} | Time | {third} | Memory |\n|---|--:|--:|--:|")
            with fresh(args.program.resolve()) as bench:
                for row in group(bench):
                    print(row, flush=True)


if __name__ == "__main__":
    main()
