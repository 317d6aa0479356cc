"""What glsl_compiler leaves behind: the pixels of mesa.bmp, and C code that builds the same IR."""

from __future__ import annotations

import json
import os
import shlex
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(os.environ["SHALE_ROOT"])
BUILD = Path(os.environ["SHALE_BUILD"])

BUILDER_MAIN = r"""
#include <stdio.h>
static void work(void *context)
{
    Types types = {.arena = &((Context *)context)->arena};
    Module *module = build_shader(context, &types);
    Text text = text_open(types.arena);
    if (!ir_validate(module)) ir_dump(&text, module);
    puts(text_string(&text));
}
int main(void)
{
    Heap heap;
    Context context;
    heap_init(&heap, NULL);
    context_init(&context, &heap);
    Outcome outcome = heap_guard(&heap, work, &context);
    heap_destroy(&heap);
    return outcome;
}
"""

EVERY_CONSTRUCT = """#version 310 es
precision mediump float;
struct Light { vec3 color; highp float power[2]; };
uniform Light lights[4];
uniform Block { int mode; } block;
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void split(float x, out float whole, inout float sum) { sum += modf(x, whole); }
void main() {
    float sum = 0.5, whole, table[8];
    for (int i = 0; i < block.mode; i++) {
        if (uv.x > sum) continue;
        table[i] = sum += lights[i].power[1];
    }
    while (sum > 4.0) sum *= table[int(sum)];
    switch (block.mode) {
    case 0: sum += 1.0;
    case 1: case 2: split(sum, whole, sum); break;
    default: discard;
    }
    color.xzy = texture(image, uv, 1.0).rgb * sum;
}
"""


class GlslCompiler(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def output_of(self, *command: str | Path) -> str:
        return subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, text=True,
                              check=True).stdout

    def draw(self, color: str) -> str:
        (self.folder / "a.frag").write_text(
            "precision highp float; varying vec4 vTexCoord, vNormal;\n"
            "uniform sampler2D samp2D, samp2DA; uniform samplerCube sampCube;\n"
            f"void main() {{ gl_FragColor = {color}; }}\n")
        return self.output_of("glsl_compiler", "--glsl-es", "--do-jit", "a.frag")

    def pixel(self, x: int, y: int) -> tuple[int, ...]:
        """Red, green and blue; y counts from the bottom."""
        data = (self.folder / "mesa.bmp").read_bytes()
        start, _, width, height, _, bits = struct.unpack_from("<IIiiHH", data, 10)
        self.assertEqual((data[:2], width, height), (b"BM", 1280, 800))
        at = start + (y * width + x) * bits // 8
        return tuple(reversed(data[at:at + 3]))

    def test_the_coordinates_reach_0_and_1_at_the_corner_pixels(self) -> None:
        output = self.draw("vec4(vTexCoord.xy, vNormal.y * 0.2, vTexCoord.w)")
        self.assertRegex(output, r"10 frames of 320x200: [0-9.]+ fps\n"
                                 r"gl_FragColor=1.00, 1.00, 0.20, 1.00\n$")
        self.assertEqual([self.pixel(0, 0), self.pixel(319, 0), self.pixel(319, 199)],
                         [(0, 0, 51), (255, 0, 51), (255, 255, 51)])
        self.assertEqual([self.pixel(320, 0), self.pixel(0, 200)], [(0, 0, 0)] * 2)

    def test_each_face_of_the_cube_has_its_colour(self) -> None:
        self.draw("textureCube(sampCube, vec3(vTexCoord.x - 0.5, 0.1 * vNormal.y, 0.0))")
        self.assertEqual([self.pixel(x, 9) for x in (0, 160, 319)],
                         [(0, 255, 255), (0, 255, 0), (255, 0, 0)])

    def test_android_tga_is_sampled_with_repeat_or_else_a_pattern(self) -> None:
        color = "texture2D(samp2D, vTexCoord.xy + 1.0) * texture2D(samp2DA, vTexCoord.xy)"
        self.draw(color)
        self.assertEqual([self.pixel(20, 12), self.pixel(60, 12)], [(16, 16, 16), (255, 255, 255)])
        header = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 4, 1, 24, 0)
        (self.folder / "android.tga").write_bytes(header + b"\0\0\xff" * 2 + b"\xff\0\0" * 2)
        self.draw(color)
        self.assertEqual([self.pixel(80, 9), self.pixel(240, 9)], [(255, 0, 0), (0, 0, 255)])

    def test_with_no_arguments_it_draws_the_pair_beside_it(self) -> None:
        output = self.output_of("glsl_compiler")
        for line in ("// vertex shader: IR", "attribute 'aNormal': location=2 slots=1",
                     "varying 'vNormal': vs_location=1 fs_location=1",
                     "uniform 'uTransform': location=0 type=mat4"):
            self.assertIn(line + "\n", output)
        self.assertEqual(self.pixel(160, 100), (0, 0, 154))

    def test_the_dumped_builder_code_builds_the_same_ir(self) -> None:
        (self.folder / "a.frag").write_text(EVERY_CONSTRUCT)
        command = ["glsl_compiler", "--version", "310", "a.frag"]
        (self.folder / "a.c").write_text(self.output_of(*command, "--dump-builder") + BUILDER_MAIN)
        # The library's own compiler, with its sanitizers and its word size.
        words = shlex.split(json.loads((BUILD / "compile_commands.json").read_text())[0]["command"])
        flags = [word for word in words if word.startswith(("-fsanitize", "-m"))]
        self.output_of(words[0], *flags, "-std=c11", "-I", ROOT / "src", "a.c",
                       BUILD / "libshale_internal.a", "-lm", "-o", "a")
        self.assertEqual(self.output_of("./a"),
                         self.output_of(*command, "--dump-lir").split("\n", 1)[1])


if __name__ == "__main__":
    unittest.main()
