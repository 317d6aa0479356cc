#!/usr/bin/env python3
"""Run each libFuzzer target until it finds something or its time is up, for `make fuzz`."""

from __future__ import annotations

import argparse
import hashlib
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FUZZ = ROOT / "fuzz"
sys.path.insert(0, str(ROOT / "tests"))

from transcript import FILE, Transcript, encode  # noqa: E402

STAGES = {".vert": "vertex", ".tesc": "tessellation control", ".tese": "tessellation evaluation",
          ".geom": "geometry", ".frag": "fragment", ".comp": "compute"}
GLSL_TABLES = ("src/front/keywords.def", "src/lang/*.def")

FLAGS = (
    "-len_control=0", "-reload=0", "-print_final_stats=1",
    # Each run searches the list of rare features, whose default length makes it six times as slow.
    "-entropic_feature_frequency_threshold=2",
    "-report_slow_units=1200",  # by the clock; libfuzzer.c limits the processor's time
)


@dataclass(frozen=True)
class Target:
    seeds: str  # a folder of fuzz/seeds
    suffixes: tuple[str, ...]  # of the files in tests/ and examples/ that are seeds too
    tables: tuple[str, ...]  # sources whose quoted words go into the dictionary
    longest: int = 4096


SHADERS = Target("shaders", (*STAGES, ".shader_test"), GLSL_TABLES)
TARGETS = {
    "preprocess": Target("preprocess", tuple(STAGES), ("src/front/preprocess/*.c",), 1024),
    "compile": SHADERS,
    "interpret": SHADERS,
    "shader_test": Target("shader_test", (".shader_test",), ("cli/test/*.c",), 2048),
    "mesh": Target("mesh", (".obj",), ("cli/run/mesh.c",), 1024),
}


def project_files() -> Iterator[tuple[str, bytes]]:
    """The suffix and text of each file of the tests and examples, and of those in transcripts."""
    for path in sorted([*(ROOT / "tests").rglob("*.*"), *(ROOT / "examples").rglob("*.*")]):
        if path.suffix == ".test":
            transcript = Transcript(path)
            for parts in (transcript.preamble, *transcript.cases):
                yield from ((Path(part.heading).suffix, encode(part.text()))
                            for part in parts if part.marker == FILE)
        elif path.is_file():
            yield path.suffix, path.read_bytes()


def write_seeds(target: Target, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, text in project_files():
        if suffix not in target.suffixes:
            continue
        if target is SHADERS and suffix in STAGES:
            text = f"[{STAGES[suffix]} shader]\n".encode() + text
        if len(text) <= target.longest:
            (folder / hashlib.sha1(text).hexdigest()).write_bytes(text)


def write_dictionary(target: Target, path: Path) -> None:
    tables = "".join(source.read_text() for pattern in target.tables
                     for source in ROOT.glob(pattern))
    words = set(re.findall(r'"([\w\[][\w \]]{0,48})"', tables))
    words |= {f"\\x0a#extension GL_{name} : enable\\x0a"
              for name in re.findall(r"^EXTENSION\((\w+)", tables, re.MULTILINE)}
    phrases = (FUZZ / "glsl.dict").read_text() if ".frag" in target.suffixes else ""
    path.write_text(phrases + "".join(f'"{word}"\n' for word in sorted(words)))


def fuzz(name: str, build: Path, seconds: int) -> bool:
    target = TARGETS[name]
    work = build / "work" / name
    write_seeds(target, work / "corpus")
    write_dictionary(target, work / "dictionary")
    folders = [work / "corpus", FUZZ / "seeds" / target.seeds, FUZZ / "findings" / name]
    command = [build / "bin" / f"fuzz_{name}", f"-dict={work / 'dictionary'}",
               f"-max_total_time={seconds}", f"-max_len={target.longest}",
               f"-artifact_prefix={work}/", *FLAGS,
               # To favour quick inputs is to favour the shaders that are refused.
               f"-entropic_scale_per_exec_time={int(target is not SHADERS)}",
               *(folder for folder in folders if folder.is_dir())]
    print(f"{name}: for {seconds} s; the log is {work / 'log'}", flush=True)
    with open(work / "log", "wb") as log:
        status = subprocess.run(list(map(str, command)), stdout=log, stderr=log,
                                check=False).returncode
    telling = re.compile(r"#\d+\s+DONE|finding: |SUMMARY: |.*Assertion |.*Test unit written")
    for line in (work / "log").read_text(errors="replace").splitlines():
        if telling.match(line):
            print(f"{name}: {line}", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("-b", "--build", type=Path, default=ROOT / "build-fuzz")
    parser.add_argument("-s", "--seconds", type=int, default=1200, help="for each target")
    args = parser.parse_args()
    for name in set(args.targets) - set(TARGETS):
        parser.error(f"there is no target '{name}'")
    clean = [fuzz(name, args.build.resolve(), args.seconds) for name in args.targets or TARGETS]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
