"""Run the programs that take the times, and read what they print."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHADERS = ROOT / "bench" / "shaders"
VULKAN_SHADERS = ROOT / "bench" / "vulkan"
TORUS = [SHADERS / "scenes" / "torus.vert", SHADERS / "scenes" / "torus.frag"]
FILES_FOR_A_COMMAND = 500

Command = Sequence[object]


class Failed(Exception):
    """A program refused its input, or its results were wrong."""


@dataclass
class Compilation:
    path: Path
    ms: float
    peer_ms: float
    peak_bytes: int


@dataclass
class Drawing:
    first_ms: float
    steady_ms: float
    peak_bytes: int


def output_of(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          errors="replace", check=False)
    if done.returncode:
        raise Failed(done.stderr.strip() or f"{command[0]} ended with status {done.returncode}")
    return done.stdout


def elapsed_ms(command: Command) -> float:
    """The time of a whole process, started in the cheapest way that Python has."""
    words = [str(word) for word in command]
    program = shutil.which(words[0]) or words[0]
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    # Python goes through os.environ slowly, and that time is not the program's.
    environment = dict(os.environb)
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(program, words, environment, file_actions=silence), 0)
    end = time.perf_counter()
    if status:
        raise Failed(f"{' '.join(words)} failed")
    return (end - start) * 1000


def race(commands: Sequence[Command], rounds: int) -> list[float]:
    """The best time of each command.  They take turns."""
    times = [[elapsed_ms(command) for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]


@dataclass
class Tools:
    build: Path
    scratch: Path
    rounds: int
    mesa_version: str = ""

    @property
    def shale(self) -> Path:
        return self.build / "bin" / "shale"

    def compile(self, paths: list[Path], has_peer: bool = True,
                output: str = "glsl") -> list[Compilation]:
        """One result for each file that is accepted."""
        results = []
        for start in range(0, len(paths), FILES_FOR_A_COMMAND):
            printed = output_of(self.build / "bin" / "bench_compile", self.rounds, output,
                                "both" if has_peer else "alone",
                                *paths[start:start + FILES_FOR_A_COMMAND])
            for line in printed.splitlines():
                ours, theirs, peak, path = line.split(" ", 3)
                results.append(Compilation(Path(path), float(ours), float(theirs), int(peak)))
        return results

    def draw(self, contenders: str, paths: list[Path], size: tuple[int, int] = (1280, 720),
             threads: int = 1, triangles: int = 100_000) -> dict[str, Drawing]:
        printed = output_of(self.build / "bin" / "bench_draw", contenders, self.rounds, threads,
                            *size, triangles, *paths)
        results = {}
        for words in map(str.split, printed.splitlines()):
            if words[0] == "#":
                self.mesa_version = words[words.index("Mesa") + 1]
            else:
                results[words[0]] = Drawing(float(words[1]), float(words[2]), int(words[3]))
        return results

    def resident_bytes(self, command: Command) -> int:
        """A child of Python would be charged with Python's memory, so GNU time starts it."""
        report = self.scratch / "resident"
        output_of("time", "--format=%M", f"--output={report}", *command)
        return int(report.read_text()) * 1024
