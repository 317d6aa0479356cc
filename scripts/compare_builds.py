#!/usr/bin/env python3
"""Check that builds from different compilers, or for different processors, give the same bytes.

Each prints and draws the project's shaders, some random programs, and a table of constants that
are folded with the C library's functions.  The first build must have the target `tests`.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["bench/shaders", "examples", "tests/metal/shaders"]
RANDOM_PROGRAMS = 20
FUNCTIONS = ["sin(x)", "cos(x)", "tan(x)", "asin(1.0 / x)", "acos(1.0 / x)", "atan(x, 3.0)",
             "sinh(x)", "cosh(x)", "tanh(x)", "asinh(x)", "acosh(x)", "atanh(1.0 / x)", "exp(x)",
             "exp2(x)", "log(x)", "log2(x)", "pow(x, 2.2)", "inversesqrt(x)", "mod(x, 0.7)",
             "length(vec3(x, 0.1, 7))", "smoothstep(0.0, 90.0, x)", "fma(x, 0.1, 0.3)"]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def constants() -> str:
    values = [re.sub(r"\bx\b", f"{1.01 + i * 0.737:.3f}", call)
              for call in FUNCTIONS for i in range(100)]
    return (f"#version 450\nuniform int n; out float o; const float T[] = {{{', '.join(values)}}};"
            "void main() { o = T[n]; }\n")


def find_shaders(build: Path, folder: Path) -> list[Path]:
    (folder / "constants.frag").write_text(constants())
    for seed in range(RANDOM_PROGRAMS):
        text = output_of(build / "tests/random_programs", "--show", str(seed))
        (folder / f"random{seed}.frag").write_text(text)
    return [path for top in [folder, *(ROOT / name for name in FOLDERS)]
            for path in sorted(top.rglob("*")) if path.suffix in (".vert", ".frag", ".comp")]


def find_jobs(build: Path) -> list[list[str]]:
    """LLVM's IR is for the processor, and so is left out."""
    formats = re.search(r"--emit +(\w+(?:\|\w+)+)", output_of(build / "bin/shale", "opt", "--help"))
    assert formats
    return [*(["opt", "--emit", name] for name in formats[1].split("|") if name != "llvm"),
            ["opt", "--minify"], ["reflect"], ["run", "--size", "24x16", "-o", "-"]]


def compare(builds: list[Path], arguments: list[str]) -> tuple[bool, bool]:
    """Whether all builds agree, and whether they gave output rather than an error."""
    runs = [subprocess.run([build / "bin/shale", *arguments], capture_output=True, check=False)
            for build in builds]
    results = {(run.returncode, run.stdout, run.stderr) for run in runs}
    return len(results) == 1, runs[0].returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=Path)
    parser.add_argument("others", type=Path, nargs="+")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = find_jobs(args.first)
        shaders = find_shaders(args.first, Path(folder))
        commands = [[*job, str(shader)] for job in jobs for shader in shaders]
        results = list(pool.map(lambda one: compare([args.first, *args.others], one), commands))

    problems = [f"the builds differ: shale {' '.join(command)}"
                for command, (agree, _) in zip(commands, results) if not agree]
    worked = [command[:-1] for command, (_, has_output) in zip(commands, results) if has_output]
    problems += [f"nothing to compare: shale {' '.join(job)}" for job in jobs if job not in worked]
    print(*problems, f"{len(commands)} runs compared, {len(worked)} with output", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
