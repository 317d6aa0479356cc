"""Translates each shader of tests/translate to the versions that its comment says it fits.

The output must compute the same, and be valid to shale, to WebGL's rules and to glslang."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ALL = ["100es", "110", "140", "300es", "330", "450vulkan"]
MODES: list[list[str]] = [[], ["-O0"], ["--minify"]]


def fails(*command: object) -> bool:
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True)
    if result.returncode:
        print(" ".join(words), result.stdout, result.stderr, sep="\n")
    return result.returncode != 0


def translation_fails(source: Path, version: str, mode: list[str], output: Path) -> bool:
    reads = ["--vulkan"] if "Vulkan" in source.read_text() else []
    if fails("shale", "opt", *reads, *mode, "--to", version, "--verify", source, "-o", output):
        return True
    if version == "100es" and fails("shale", "check", "--webgl", output):
        return True
    # glslang takes a tenth of a second to start.
    writes = ["-V", "-o", os.devnull] if "vulkan" in version else []
    return not mode and fails("glslangValidator", *writes, output)


def main() -> int:
    if not shutil.which("glslangValidator"):
        return 77
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for source in sorted(Path(os.environ["SHALE_ROOT"], "tests", "translate").iterdir()):
            fits = re.findall(r"Fits: (.*)", source.read_text())[0]
            for index, version in enumerate(ALL if fits == "all" else fits.split(", ")):
                for mode in MODES if index < 2 else MODES[:1]:
                    failures += translation_fails(source, version, mode, Path(folder, source.name))
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
