#!/usr/bin/env python3
"""Measure shale beside glslang and llvmpipe.  `make bench` builds what this needs, and runs it."""

from __future__ import annotations

import argparse
import os
import platform
import re
import sys
import tempfile
from pathlib import Path

import report
import scaling
from measures import FRAMES, MEASURES, Row, Shaders
from tools import ROOT, SHADERS, VULKAN_SHADERS, Failed, Tools, output_of

ENDINGS = {".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"}
PARTS = [*MEASURES, "scaling"]
PAGE = ROOT / "docs" / "performance.md"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER",
                        help="compile and draw its shaders, in place of the benchmark's own")
    parser.add_argument("-b", "--build", type=Path, default=ROOT / "build")
    parser.add_argument("--only", action="append", choices=PARTS, help="may be repeated")
    parser.add_argument("--rounds", type=int, default=5, help="each time is the best of so many")
    parser.add_argument("--write", action="store_true",
                        help="put the figures and the chart into docs/performance.md")
    args = parser.parse_args()
    if args.write and (args.only or args.folders):
        parser.error("--write takes a whole run on the benchmark's own shaders")
    if args.rounds < 1:
        parser.error("--rounds must be positive")
    return args


def files_in(folders: list[Path]) -> list[Path]:
    files = [path.resolve() for folder in folders
             for path in sorted(folder.rglob("*")) if path.suffix in ENDINGS and path.is_file()]
    if not files:
        raise Failed(f"no file in those folders ends in {', '.join(sorted(ENDINGS))}")
    return files


def find_shaders(folders: list[Path]) -> Shaders:
    if not folders:
        return Shaders(files_in([SHADERS]), FRAMES, files_in([VULKAN_SHADERS]))
    files = files_in(folders)
    return Shaders(files, [path for path in files if path.suffix == ".frag"], files)


def describe_machine(tools: Tools) -> str:
    def find(pattern: str, text: str) -> str:
        match = re.search(pattern, text)
        return match[1] if match else "unknown"

    processor = Path("/proc/cpuinfo").read_text()
    name = find(r"model name\s*: (.*)", processor)
    vectors = next((kind for kind in ("avx512f", "avx2", "asimd") if kind in processor), "sse")
    glslang = find(r"Glslang Version: (?:\d+:)?(\S+)", output_of("glslangValidator", "--version"))
    return (f"On {os.cpu_count()} cores of {name} ({platform.machine()}, {vectors.upper()}), "
            f"beside glslang {glslang} and Mesa {tools.mesa_version};\n"
            f"the best of {tools.rounds} rounds. The load average was {os.getloadavg()[0]:.1f}; "
            "above 2, the times by the clock are too high.")


def run(args: argparse.Namespace, tools: Tools, shaders: Shaders) -> None:
    rows: list[Row] = []
    for name, measure in MEASURES.items():
        if name in (args.only or PARTS):
            print(f"measuring: {name}", file=sys.stderr)
            rows += measure(tools, shaders)
    if rows:
        print(report.rows_table(rows), end="\n\n", flush=True)
    if "scaling" in (args.only or PARTS):
        growth = report.growth_table(list(scaling.measure(tools)))
        print(growth)
    if args.write:
        report.replace_part(PAGE, "figures",
                            f"{describe_machine(tools)}\n\n{report.rows_table(rows)}")
        report.replace_part(PAGE, "scaling", growth)
        PAGE.with_suffix(".svg").write_text(report.chart(rows))


def main() -> int:
    args = parse_arguments()
    try:
        shaders = find_shaders(args.folders)
        # In memory where that can be, so that a batch does not time the disk.
        with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK)
                                         else None) as scratch:
            tools = Tools(args.build.resolve(), Path(scratch), args.rounds)
            os.chdir(scratch)
            run(args, tools, shaders)
    except (Failed, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
