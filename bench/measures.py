"""What is measured beside a peer.  docs/performance.md gives the method."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from tools import SHADERS, TORUS, Drawing, Failed, Tools, output_of, race

FRAMES = sorted(SHADERS.glob("frames/*.frag"))
SCENES = {
    "100,000 textured triangles": TORUS,
    "the same with a derivative": [TORUS[0], SHADERS / "scenes" / "torus_soft.frag"],
    "a compute loop": [SHADERS / "scenes" / "gravity.comp"],
    "a compute scan with barriers": [SHADERS / "scenes" / "scan.comp"],
}
FRAME_SIZE = (640, 360)
FIRST_FRAME_SIZE = (64, 36)
BATCH_BYTES = 2_000_000


@dataclass
class Shaders:
    compiled: list[Path]
    drawn: list[Path]
    for_vulkan: list[Path]


@dataclass
class Row:
    """Two costs in one unit, where less is better."""
    title: str
    unit: str
    ours: float
    peer: str = ""
    theirs: float = 0
    least_ratio: float = 0  # among the shaders that the row is a mean of


def mean_row(title: str, peer: str, pairs: list[tuple[float, float]]) -> Iterator[Row]:
    if pairs:
        ours, theirs = map(geometric_mean, zip(*pairs))
        yield Row(title, "ms", ours, peer, theirs, min(b / a for a, b in pairs))


def leave_out(path: Path, reason: object) -> None:
    print(f"left out {path}: {reason}", file=sys.stderr)


def draw_frames(tools: Tools, files: list[Path], contenders: str,
                size: tuple[int, int]) -> list[dict[str, Drawing]]:
    results = []
    for path in files:
        try:
            results.append(tools.draw(contenders, [path], size))
        except Failed as error:
            leave_out(path, error)
    return results


def compiler(tools: Tools, shaders: Shaders) -> Iterator[Row]:
    results = tools.compile(shaders.compiled)
    for path in sorted(set(shaders.compiled) - {result.path for result in results}):
        leave_out(path, "shale or glslang refuses it")
    if not results:
        return
    size = sum(result.path.stat().st_size for result in results) / 1e6
    ours = sum(result.ms for result in results)
    yield Row(f"optimize {len(results)} shaders, text to text ({size / ours * 1000:.0f} MB/s)",
              "ms", ours, "glslang's parser", sum(result.peer_ms for result in results))
    slowest = max(results, key=lambda result: result.ms)
    yield Row(f"the slowest of them, `{slowest.path.name}`", "ms", slowest.ms, "glslang's parser",
              slowest.peer_ms)


def spirv(tools: Tools, shaders: Shaders) -> Iterator[Row]:
    results = tools.compile(shaders.for_vulkan, output="spirv")
    for path in sorted(set(shaders.for_vulkan) - {result.path for result in results}):
        leave_out(path, "shale or glslang refuses it as GLSL for Vulkan")
    if not results:
        return
    yield Row(f"{len(results)} shaders to optimized SPIR-V", "ms",
              sum(result.ms for result in results), "glslang, spirv-opt",
              sum(result.peer_ms for result in results))
    names = [f"vulkan{number}{result.path.suffix}" for number, result in enumerate(results)]
    for name, result in zip(names, results):
        Path(name).write_bytes(result.path.read_bytes())
    command = [tools.shale, "opt", "-j1", "--vulkan", "--emit", "spirv", "--out-dir", "modules"]
    yield Row("resident memory of one process for them all", "MB",
              tools.resident_bytes([*command, *names]) / 1e6)


def process(tools: Tools, _: Shaders) -> Iterator[Row]:
    """glslang makes its built-ins at each start, and desktop GLSL has many more."""
    for name, version in ("grade.frag", "ES 1.00"), ("julia.frag", "3.30"):
        path = SHADERS / "frames" / name
        commands = [[tools.shale, "opt", path], ["glslangValidator", path]]
        ours, theirs = race(commands, 4 * tools.rounds)
        yield Row(f"a `shale opt` process, GLSL {version}", "ms", ours, "glslangValidator", theirs)
        ours, theirs = (tools.resident_bytes(command) / 1e6 for command in commands)
        yield Row("its resident memory", "MB", ours, "glslangValidator", theirs)


def frames(tools: Tools, shaders: Shaders) -> Iterator[Row]:
    results = draw_frames(tools, shaders.drawn, "interp,jit,llvmpipe", FRAME_SIZE)
    for engine, name in ("jit", "JIT"), ("interp", "interpreter"):
        yield from mean_row(f"a steady frame, {name}", "llvmpipe",
                            [(one[engine].steady_ms, one["llvmpipe"].steady_ms) for one in results])


def latency(tools: Tools, shaders: Shaders) -> Iterator[Row]:
    results = draw_frames(tools, shaders.drawn, "auto,jit,llvmpipe", FIRST_FRAME_SIZE)
    for engine, name in ("auto", "`auto`"), ("jit", "JIT"):
        yield from mean_row(f"source to first frame, {name}", "llvmpipe",
                            [(one[engine].first_ms, one["llvmpipe"].first_ms) for one in results])


def scenes(tools: Tools, _: Shaders) -> Iterator[Row]:
    for title, paths in SCENES.items():
        result = tools.draw("interp,jit,llvmpipe", paths)
        for engine, name in ("jit", "JIT"), ("interp", "interpreter"):
            yield Row(f"{title}, {name}", "ms", result[engine].steady_ms, "llvmpipe",
                      result["llvmpipe"].steady_ms)


def batch_command(tools: Tools, files: list[Path]) -> list[object]:
    """Optimizes enough copies of the files to outlast the start of a process."""
    accepted = [result.path for result in tools.compile(files, has_peer=False)]
    names: list[str] = []
    size = 0
    while accepted and size < BATCH_BYTES:
        source = accepted[len(names) % len(accepted)]
        names.append(f"{len(names)}{source.suffix}")
        size += Path(names[-1]).write_bytes(source.read_bytes())
    Path("batch").write_text("\n".join(names))
    return [tools.shale, "opt", "--out-dir", "optimized", "@batch"]


def threads(tools: Tools, shaders: Shaders) -> Iterator[Row]:
    def two_and_one(paths: list[Path]) -> tuple[float, float]:
        two, one = (tools.draw("jit", paths, threads=count)["jit"].steady_ms for count in (2, 1))
        return two, one

    yield from mean_row("two threads: a frame", "one thread",
                        [two_and_one([path]) for path in FRAMES])
    two, one = two_and_one(TORUS)
    yield Row("two threads: the triangles", "ms", two, "one thread", one)
    command = batch_command(tools, shaders.compiled)
    two, one = race([[*command, "-j2"], [*command, "-j1"]], tools.rounds)
    yield Row("two threads: a batch of files", "ms", two, "one thread", one)


def library(tools: Tools, _: Shaders) -> Iterator[Row]:
    stripped = tools.scratch / "stripped.so"
    output_of("strip", "-o", stripped, tools.build / "lib" / "libshale.so")
    yield Row("`libshale.so`, stripped, without the JIT", "KB", stripped.stat().st_size / 1000)


MEASURES: dict[str, Callable[[Tools, Shaders], Iterator[Row]]] = {
    measure.__name__: measure
    for measure in (compiler, spirv, process, frames, latency, scenes, threads, library)
}
