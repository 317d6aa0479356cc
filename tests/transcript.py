"""Transcripts: small files, commands on them, and what the commands print.

    === a title starts a case, which runs in an empty folder
    Lines here are remarks.
    --- a.frag
    The lines of a file.
    $ shale check a.frag
    What the command prints, on both streams.
    [exit 1]

Files before the first case are given to every case.  A line of a file or of output that would look
like one of these markers has a backslash put before it.  Blank lines that end a part are ignored.
"""

from __future__ import annotations

import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

CASE, FILE, COMMAND = "=== ", "--- ", "$ "
LOOKS_LIKE_MARKER = re.compile(r"\\*(=== |--- |\$ )")
SECONDS_FOR_A_COMMAND = 60
LAST_ORDERLY_STATUS = 2


class Broken(Exception):
    """A transcript is malformed, or a command crashed or hung.  This is never recorded."""


@dataclass
class Part:
    """A marker line and the lines under it."""

    marker: str
    heading: str
    line_number: int
    lines: list[str] = field(default_factory=list)

    def body(self) -> list[str]:
        return without_blank_end(self.lines)

    def text(self) -> str:
        lines = (line[1:] if LOOKS_LIKE_MARKER.match(line) else line for line in self.body())
        return "".join(line + "\n" for line in lines)

    def record(self, body: list[str]) -> None:
        self.lines = body + self.lines[len(self.body()):]


def without_blank_end(lines: list[str]) -> list[str]:
    end = len(lines)
    while end and not lines[end - 1]:
        end -= 1
    return lines[:end]


def decode(data: bytes) -> list[str]:
    return data.decode(errors="surrogateescape").removesuffix("\n").split("\n")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class Transcript:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.preamble = [Part("", "", 0)]
        self.cases: list[list[Part]] = []
        parts = self.preamble
        for number, line in enumerate(decode(path.read_bytes()), 1):
            marker = next((m for m in (CASE, FILE, COMMAND) if line.startswith(m)), None)
            if marker == CASE:
                parts = []
                self.cases.append(parts)
            if marker:
                parts.append(Part(marker, line[len(marker):], number))
            else:
                parts[-1].lines.append(line)

    def save(self) -> None:
        lines: list[str] = []
        for parts in (self.preamble, *self.cases):
            for part in parts:
                lines += [part.marker + part.heading] if part.marker else []
                lines += part.lines
        self.path.write_bytes(encode("\n".join(lines) + "\n"))

    def replay(self, case: list[Part], env: dict[str, str]) -> list[tuple[Part, list[str]]]:
        """Run a case.  Return each command that printed something else, with what it printed."""
        if not any(part.marker == COMMAND for part in case):
            raise Broken("the case runs no command")
        changed = []
        with tempfile.TemporaryDirectory(prefix="shale-test-") as folder:
            for part in self.preamble + case:
                if part.marker == FILE:
                    path = Path(folder, part.heading)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(encode(part.text()))
                elif part.marker == COMMAND:
                    printed = run_command(part.heading, folder, env)
                    if printed != part.body():
                        changed.append((part, printed))
        return changed


def run_command(command: str, folder: str, env: dict[str, str]) -> list[str]:
    with subprocess.Popen(["sh", "-c", command], cwd=folder, env=env, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          start_new_session=True) as shell:
        try:
            output, _ = shell.communicate(timeout=SECONDS_FOR_A_COMMAND)
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)
            raise Broken(f"`{command}` did not end") from None
    lines = ["\\" + line if LOOKS_LIKE_MARKER.match(line) else line for line in decode(output)]
    lines = without_blank_end(lines)
    if not 0 <= shell.returncode <= LAST_ORDERLY_STATUS:
        raise Broken("\n".join([f"`{command}` ended with status {shell.returncode}", *lines]))
    return lines + [f"[exit {shell.returncode}]"] if shell.returncode else lines
