"""What shale makes of the valid shaders in tests/cases/vulkan, Khronos's own tools accept."""

from __future__ import annotations

import re
import unittest
from collections.abc import Iterator

from scratch import ROOT, ScratchTest

SHADER = re.compile(r"^--- (\w+\.(?:vert|frag|comp))\n(.*?)(?=^(?:---|\$) )", re.M | re.S)
FEWEST_SHADERS = 15


class VulkanTest(ScratchTest):
    def valid_shaders(self) -> Iterator[str]:
        count = 0
        for transcript in sorted((ROOT / "tests/cases/vulkan").glob("*.test")):
            for name, text in SHADER.findall(transcript.read_text()):
                self.write(name, text)
                if not self.attempt("shale", "check", "--vulkan", "--link", name).returncode:
                    count += 1
                    yield name
        self.assertGreaterEqual(count, FEWEST_SHADERS)

    def test_glsl_output_compiles(self) -> None:
        self.needs("glslangValidator")
        for name in self.valid_shaders():
            self.output_of("shale", "opt", "--vulkan", name, "-o", "out." + name)
            self.output_of("glslangValidator", "--target-env", "vulkan1.1", "out." + name)

    def test_spirv_output_is_valid(self) -> None:
        self.needs("spirv-val")
        for name in self.valid_shaders():
            self.output_of("shale", "opt", "--vulkan", "--emit", "spirv", name, "-o", "out.spv")
            self.output_of("spirv-val", "--target-env", "vulkan1.1", "--scalar-block-layout",
                           "out.spv")


if __name__ == "__main__":
    unittest.main()
