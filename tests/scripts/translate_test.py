"""Translates each shader of tests/translate to the versions that its comment says it fits.

The output must compute the same, and be valid to shale, to WebGL's rules and to glslang."""

from __future__ import annotations

import os
import re
import unittest
from pathlib import Path

from scratch import ROOT, ScratchTest

ALL = ["100es", "110", "140", "300es", "330", "450vulkan"]
MODES: list[list[str]] = [[], ["-O0"], ["--minify"]]


class TranslateTest(ScratchTest):
    def translate(self, source: Path, version: str, mode: list[str]) -> None:
        reads = ["--vulkan"] if "Vulkan" in source.read_text() else []
        self.output_of("shale", "opt", *reads, *mode, "--to", version, "--verify", source,
                       "-o", source.name)
        if version == "100es":
            self.output_of("shale", "check", "--webgl", source.name)
        if not mode:  # glslang takes a tenth of a second to start
            writes = ["-V", "-o", os.devnull] if "vulkan" in version else []
            self.output_of("glslangValidator", *writes, source.name)

    def test_each_shader_fits_its_versions(self) -> None:
        self.needs("glslangValidator")
        for source in sorted((ROOT / "tests/translate").iterdir()):
            fits = re.findall(r"Fits: (.*)", source.read_text())[0]
            for index, version in enumerate(ALL if fits == "all" else fits.split(", ")):
                for mode in MODES if index < 2 else MODES[:1]:
                    with self.subTest(source.name, version=version, mode=mode):
                        self.translate(source, version, mode)


if __name__ == "__main__":
    unittest.main()
