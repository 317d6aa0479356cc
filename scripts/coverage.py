#!/usr/bin/env python3
"""Run the tests on a build with SHALE_COVERAGE, and report which lines of the library they reach.

The lines themselves, each with its count, are written to coverage.txt in the build's folder.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ROOT / "src"
LEAST_PERCENT = 90

# Of the scripts, only those that put shaders through the library: the rest examine or package the
# binaries, which counting changes.
TESTS = ["cases/", "unit/", "shaders/", "scripts/metal", "scripts/spirv", "scripts/translate",
         "scripts/vec4", "scripts/vulkan"]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def run_tests(build: Path, profile: Path) -> bool:
    """Each program adds its counts to one file of its own."""
    folder = build / "counts"
    shutil.rmtree(folder, ignore_errors=True)
    done = subprocess.run([ROOT / "tests/run.py", "--build", build, *TESTS], check=False,
                          env=os.environ | {"LLVM_PROFILE_FILE": str(folder / "%m.profraw")})
    output_of("llvm-profdata", "merge", "--failure-mode=all", "-o", profile, *folder.iterdir())
    return done.returncode == 0


def count_lines(build: Path, profile: Path) -> dict[str, tuple[int, int]]:
    """For each file, how many lines were reached, and how many have code."""
    modules = [f"--object={path}" for path in build.glob("lib/libshale-jit.so")]
    subject = [str(build / "lib/libshale.so"), *modules, f"--instr-profile={profile}", str(LIBRARY)]
    (build / "coverage.txt").write_text(output_of("llvm-cov", "show", *subject))
    report = json.loads(output_of("llvm-cov", "export", "--summary-only", *subject))
    return {os.path.relpath(file["filename"], ROOT):
            (file["summary"]["lines"]["covered"], file["summary"]["lines"]["count"])
            for file in report["data"][0]["files"]}


def print_row(name: str, reached: int, total: int) -> None:
    print(f"{100 * reached / total:6.1f}% {total - reached:6} {total:6}  {name}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build.resolve()

    profile = build / "counts.profdata"
    has_passed = run_tests(build, profile)
    files = count_lines(build, profile)
    print("reached missed  lines")
    for name, (reached, total) in sorted(files.items(), key=lambda row: row[1][1] - row[1][0]):
        if reached < total:
            print_row(name, reached, total)
    reached, total = (sum(column) for column in zip(*files.values()))
    print_row(f"in all {len(files)} files; at least {LEAST_PERCENT}% is required", reached, total)
    return 0 if has_passed and 100 * reached >= LEAST_PERCENT * total else 1


if __name__ == "__main__":
    sys.exit(main())
