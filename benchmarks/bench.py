"""A throw-away home and project, and timing one command there against a yardstick."""

from __future__ import annotations

import json
import os
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Json = Mapping[str, object]

TRUE = ["/bin/true"]
ROUNDS = 5
SECONDS_PER_ROUND = 0.15


@dataclass
class Timing:
    seconds: float
    yardstick_seconds: float
    peak_bytes: int

    def row(self, title: str) -> str:
        ratio = self.seconds / self.yardstick_seconds
        cells = f"{self.seconds * 1000:.2f} ms | {ratio:.1f}x | {self.peak_bytes / 1e6:.0f} MB"
        return f"| {title} | {cells} |"


class Bench:
    """A git project at ~/project, where commands get nothing of the real environment but PATH."""

    def __init__(self, home: Path, program: Path) -> None:
        self.home, self.program, self.root = home, str(program), home / "project"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home)}
        self.write("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
        self.write("src/main.rs", "fn main() {}\n")
        self.run(["git", "init", "-q", "-b", "main"])
        self.commit()

    def write(self, name: str, text: str) -> Path:
        path = Path(os.path.normpath(self.root / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run(self, command: Sequence[str], stdin: str = "") -> str:
        return subprocess.run(
            command, cwd=self.root, env=self.env, input=stdin, text=True, capture_output=True, check=True
        ).stdout

    def commit(self) -> None:
        self.run(["git", "add", "-A"])
        self.run(["git", "-c", "gc.auto=0", "commit", "-q", "-m", "Work"])

    def event(self, name: str, **fields: object) -> str:
        return json.dumps({"session_id": "s", "cwd": str(self.root), "hook_event_name": name, **fields})

    def bash(self, command: str) -> str:
        return self.event("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def hook(self, event: str, agent: str = "claude", says: str = "") -> Timing:
        """Time `hook`, after checking that it says what it should, or else stays silent."""
        command = [self.program, "hook", "--agent", agent]
        answer = self.run(command, event)
        if says not in answer or (not says and answer.strip() not in ("", "{}")):
            raise RuntimeError(f"expected {says!r}, got {answer[:300]!r}")
        return self.time(command, event)

    def time(self, command: Sequence[str], stdin: str = "", yardstick: Sequence[str] = TRUE) -> Timing:
        """Medians, from rounds that alternate with the yardstick so that both meet the same load."""
        stdin_file = self.write("../stdin", stdin)
        once, peak = self.hyperfine(command, stdin_file, 2)
        runs = max(1, round(SECONDS_PER_ROUND / once))
        rounds = [
            (self.hyperfine(command, stdin_file, runs)[0], self.hyperfine(yardstick, stdin_file, 100)[0])
            for _ in range(ROUNDS)
        ]
        own, other = (statistics.median(times) for times in zip(*rounds, strict=True))
        return Timing(own, other, peak)

    def hyperfine(self, command: Sequence[str], stdin: Path, runs: int) -> tuple[float, int]:
        report = self.home / "hyperfine.json"
        options = ["-N", "--runs", str(runs), "--input", str(stdin), "--export-json", str(report)]
        self.run(["hyperfine", *options, shlex.join(command)])
        result = json.loads(report.read_text())["results"][0]
        return result["median"], max(result["memory_usage_byte"])


@contextmanager
def fresh(program: Path) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as home:
        yield Bench(Path(home).resolve(), program)
