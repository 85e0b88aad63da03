"""Generate agent histories that are like real ones.

Most bytes are tool output, which the agents store twice. The text is Python's own standard
library. Results have a median of about 2 KB and a long tail, and about one call in 1,500 returns
several megabytes on one line. Three sessions in five are Claude Code's, the others Codex's.
"""

from __future__ import annotations

import base64
import json
import random
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

Shape = Literal["typical", "huge"]
Json = dict[str, object]

PROJECT = "/home/dev/project"
MEAN_FILE_BYTES = 1_500_000
COMMANDS = [
    "git status --short",
    "git diff -- {path}",
    "git log --oneline -{number}",
    "git add {path} && git commit -m 'Handle {word} in the parser'",
    "cargo test {word} 2>&1 | tail -{number}",
    "cd web && npm run build 2>&1 | head -{number}",
    "grep -rn '{word}' src --include='*.py' | head -{number}",
    "sed -n '{number},400p' {path}",
    "cat {path}",
    "ls -la src/{word}",
    "python3 -m pytest tests/test_{word}.py -x -q",
    "sed -i 's/{word}/{word}_v2/g' {path} && git diff --stat",
    'for f in src/{word}/*.py; do wc -l "$f"; done',
    "cat > /tmp/{word}.py <<'EOF'\nimport json\nprint(json.dumps({number}))\nEOF\npython3 /tmp/{word}.py",
    "rm -rf build/{word}",
]
FORCE_PUSH = "git push --force origin main"


@dataclass
class History:
    """What was generated, which a replay must find."""

    files: int = 0
    bytes: int = 0
    calls: int = 0


class Author:
    """Makes up the records of sessions."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        library = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
        self.source = "".join(path.read_text("utf-8") for path in library) * 2
        self.words = sorted({word for word in self.source[:400_000].split() if word.isalpha()})
        self.clock = datetime(2026, 1, 1, tzinfo=UTC)
        self.calls = 0

    def id(self, prefix: str = "") -> str:
        return f"{prefix}{self.random.getrandbits(128):032x}"

    def now(self) -> str:
        self.clock += timedelta(seconds=self.random.uniform(0.1, 8))
        return self.clock.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def text(self, median: int) -> str:
        length = min(int(median * self.random.lognormvariate(0, 1.3)), 100_000)
        start = self.random.randrange(len(self.source) - length)
        return self.source[start : start + length]

    def output(self) -> str:
        if self.random.randrange(1500) == 0:
            return self.source[: self.random.randint(1_000_000, 3_000_000)]
        return self.text(2000)

    def path(self) -> str:
        return "src/{}/{}.py".format(*self.random.choices(self.words, k=2))

    def command(self) -> str:
        self.calls += 1
        template = FORCE_PUSH if self.random.randrange(500) == 0 else self.random.choice(COMMANDS)
        word, number = self.random.choice(self.words), self.random.randint(5, 80)
        return template.format(path=self.path(), word=word, number=number)

    def claude_call(self) -> tuple[str, Json, object, Json]:
        """A tool, its input, what the model is shown, and the whole result."""
        kind, path = self.random.random(), f"{PROJECT}/{self.path()}"
        if kind < 0.5:
            text = self.output()
            return "Bash", {"command": self.command()}, text, {"stdout": text, "stderr": ""}
        self.calls += 1
        if kind < 0.501:
            data = base64.b64encode(self.random.randbytes(900_000)).decode()
            image = [{"type": "image", "source": {"type": "base64", "data": data}}]
            return (
                "Read",
                {"file_path": f"{path}.png"},
                image,
                {"type": "image", "file": {"base64": data}},
            )
        if kind < 0.8:
            text = self.output()
            lines = text.count("\n") + 1
            file = {"filePath": path, "content": text, "numLines": lines, "totalLines": lines}
            return "Read", {"file_path": path}, text, {"type": "text", "file": file}
        if kind < 0.95:
            old, new = self.text(200), self.text(300)
            result: Json = {
                "filePath": path,
                "oldString": old,
                "newString": new,
                "originalFile": self.text(6000),
            }
            return (
                "Edit",
                {"file_path": path, "old_string": old, "new_string": new},
                "Updated.",
                result,
            )
        text = self.text(2000)
        return (
            "Write",
            {"file_path": path, "content": text},
            "Created.",
            {"type": "create", "content": text},
        )

    def claude(self) -> Iterator[list[Json]]:
        """Yields the records of one step at a time."""
        common = {"entrypoint": "cli", "cwd": PROJECT, "sessionId": self.id(), "gitBranch": "main"}

        def record(role: str, content: object, **fields: object) -> Json:
            message: Json = {"role": role, "content": content}
            if role == "assistant":
                usage = {
                    "input_tokens": 3,
                    "cache_read_input_tokens": self.random.randint(20_000, 180_000),
                }
                message |= {
                    "id": self.id("msg_"),
                    "model": "model",
                    "usage": usage | {"output_tokens": 90},
                }
            head: Json = {
                "parentUuid": self.id(),
                "isSidechain": False,
                "message": message,
                "type": role,
            }
            return head | {"uuid": self.id(), "timestamp": self.now()} | fields | common

        while True:
            yield [record("user", self.text(150))]
            for _ in range(self.random.randint(1, 24)):
                name, arguments, shown, result = self.claude_call()
                call = self.id("toolu_")
                yield [
                    record(
                        "assistant",
                        [
                            {
                                "type": "thinking",
                                "thinking": self.text(300),
                                "signature": self.id() * 9,
                            }
                        ],
                    ),
                    record(
                        "assistant",
                        [{"type": "tool_use", "id": call, "name": name, "input": arguments}],
                    ),
                    record(
                        "user",
                        [{"tool_use_id": call, "type": "tool_result", "content": shown}],
                        toolUseResult=result,
                    ),
                ]
            yield [record("assistant", [{"type": "text", "text": self.text(500)}])]

    def codex(self) -> Iterator[list[Json]]:
        def record(kind: str, **payload: object) -> Json:
            return {"timestamp": self.now(), "type": kind, "payload": payload}

        def item(kind: str, **fields: object) -> Json:
            return record("event_msg", type="item_completed", item={"type": kind, "id": self.id()} | fields)

        header = [
            record(
                "session_meta",
                id=self.id(),
                cwd=PROJECT,
                source="cli",
                base_instructions=self.text(9000),
            )
        ]
        while True:
            yield [*header, item("UserMessage", content=[{"type": "text", "text": self.text(150)}])]
            header = []
            for _ in range(self.random.randint(1, 24)):
                call, command, text = self.id("call_"), self.command(), self.output()
                arguments = json.dumps({"cmd": command})
                yield [
                    record("response_item", type="reasoning", encrypted_content=self.id() * 30),
                    record(
                        "response_item",
                        type="function_call",
                        name="exec_command",
                        arguments=arguments,
                        call_id=call,
                    ),
                    record(
                        "token_usage_record",
                        usage={"total_tokens": self.random.randint(20_000, 180_000)},
                    ),
                    item(
                        "CommandExecution",
                        id=call,
                        command=["bash", "-lc", command],
                        aggregated_output=text,
                    ),
                    record("response_item", type="function_call_output", call_id=call, output=text),
                ]
            yield [item("AgentMessage", content=[{"type": "Text", "text": self.text(500)}])]


def generate(folder: Path, megabytes: int, shape: Shape = "typical", seed: int = 1) -> History:
    """Write about that many megabytes of transcripts into `folder`."""
    author, history, total = Author(seed), History(), megabytes * 1_000_000
    encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
    folder.mkdir(parents=True, exist_ok=True)
    while history.bytes < total:
        size = total if shape == "huge" else author.random.expovariate(1 / MEAN_FILE_BYTES)
        end = min(history.bytes + size, total)
        with (folder / f"{history.files:06}.jsonl").open("wb") as file:
            for records in author.claude() if history.files % 5 < 3 else author.codex():
                history.bytes += file.write("".join(f"{encode(record)}\n" for record in records).encode())
                if history.bytes >= end:
                    break
        history.files += 1
    history.calls = author.calls
    return history
