"""libglsl_optimizer from outside: its exports, a C++ client, and its text as callers parse it."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(os.environ["SHALE_ROOT"])
BUILD = Path(os.environ["SHALE_BUILD"])
ES20, ES30, METAL = "1", "2", "3"
QUALIFIERS = {"uniform", "precision", "attribute", "varying", "in", "out", "flat", "smooth",
              "noperspective", "centroid"}
SOURCE = """#version 300 es
#extension GL_EXT_shader_framebuffer_fetch : enable
precision mediump float;
struct Light { vec3 color; };
const float steps[2] = float[](0.25, 4.0);
layout(location = 0) out vec4 color;
in vec2 uv;
vec4 tint(Light light) { return light.color.xyzz; }
uniform highp vec4 u_params[2], u_unused;
uniform highp mat4 u_model;
uniform sampler2D s_albedo;
uniform mediump sampler3D s_volume;
void main() {
    color = u_model * u_params[1] + texture(s_albedo, uv) * steps[int(uv.x)];
    color *= tint(Light(texture(s_volume, color.xyz).xyz));
}
"""


def bgfx_uniforms(text: str) -> list[tuple[str, str, int]]:
    """bgfx skips directives, and reads statements until one starts with another word."""
    while text.startswith("#"):
        text = text.partition("\n")[2]
    found = []
    for statement in text.split(";"):
        words = statement.split()
        if not words or words[0] not in QUALIFIERS:
            break
        if words[0] == "uniform":
            kind, declarator = (word for word in words[1:] if not word.endswith("p"))
            name, _, size = declarator.rstrip("]").partition("[")
            found.append((kind, name, int(size or 1)))
    return found


def bgfx_metal_uniforms(text: str) -> list[tuple[str, str, int]]:
    members = text.partition("struct xlatMtlShaderUniform {")[2].partition("};")[0]
    return [(kind, name, int(size or 1))
            for kind, name, size in re.findall(r"(\w+) (\w+)(?:\[(\d+)\])?;", members)]


def bgfx_metal_textures(text: str) -> list[tuple[str, str]]:
    return re.findall(r"(\w+) \[\[texture\((\d+)", text.partition("Output xlatMtlMain (")[2])


class Compat(unittest.TestCase):
    client: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.client = Path(folder.name, "client")
        cache = (BUILD / "CMakeCache.txt").read_text()
        sanitizers = re.findall(r"^CMAKE_C_FLAGS:.*?(-fsanitize=\S+)", cache, re.MULTILINE)
        subprocess.run(["c++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                        *sanitizers, "-I", ROOT / "compat", ROOT / "tests/compat/client.cpp",
                        "-o", cls.client, "-L", BUILD / "lib", f"-Wl,-rpath,{BUILD / 'lib'}",
                        "-lglsl_optimizer"], check=True)

    def optimize(self, target: str, source: str) -> str:
        return subprocess.run([self.client, target], input=source, stdout=subprocess.PIPE,
                              text=True, check=False).stdout

    def test_both_libraries_export_the_17_functions_alone(self) -> None:
        header = (ROOT / "compat/glsl_optimizer.h").read_text()
        declared = set(re.findall(r"^GLSLOPT_API\b[^(]*\b(\w+)\(", header, re.MULTILINE))
        self.assertEqual(len(declared), 17)
        for flag, suffix in (("--extern-only", "a"), ("--dynamic", "so")):
            names = subprocess.check_output(["nm", "--format=just-symbols", "--defined-only", flag,
                                             BUILD / f"lib/libglsl_optimizer.{suffix}"], text=True)
            self.assertEqual(set(names.split()), declared)

    def test_bgfx_finds_the_uniforms_of_glsl(self) -> None:
        self.assertEqual(bgfx_uniforms(self.optimize(ES30, SOURCE)),
                         [("vec4", "u_params", 2), ("mat4", "u_model", 1),
                          ("sampler2D", "s_albedo", 1), ("sampler3D", "s_volume", 1)])

    def test_bgfx_finds_the_uniforms_and_textures_of_metal(self) -> None:
        text = self.optimize(METAL, SOURCE)
        self.assertEqual(bgfx_metal_uniforms(text),
                         [("float4", "u_params", 2), ("float4x4", "u_model", 1)])
        self.assertEqual(bgfx_metal_textures(text), [("s_albedo", "0"), ("s_volume", "1")])

    def test_bgfx_finds_the_place_of_an_error(self) -> None:
        log = self.optimize(ES20, "vec4 v;\n\nvoid main() { x; }")
        self.assertRegex(log, r"\A0:3\(15\): error: ")

    def test_webrender_can_insert_lines_after_the_first(self) -> None:
        self.assertEqual(self.optimize(ES30, SOURCE).splitlines()[:2], SOURCE.splitlines()[:2])


if __name__ == "__main__":
    unittest.main()
