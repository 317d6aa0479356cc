"""Each kind of input, saved as editors and exporters save it, gives what the clean file gives."""

from __future__ import annotations

import os
import struct
import unittest
import zlib
from collections.abc import Callable, Sequence

from scratch import BUILD, ScratchTest

# Each takes text that has "é" in a comment.
FORMS: dict[str, Callable[[str], bytes]] = {
    "a byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 with a mark": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "big-endian UTF-16 with a mark": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-16 as Notepad saves it": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a trailing NUL": lambda text: text.encode() + b"\0",
    "no last line break": lambda text: text.rstrip("\n").encode(),
    "blank lines first": lambda text: ("\n \t\n" + text).encode(),
}
NAMES = ["two words", "données 水", os.fsdecode(b"caf\xe9")]

SHADER = """#version 300 es
// café
precision mediump float;
#define TWICE(x) \\
    ((x) * 2.0)
uniform vec4 tint; /* é */
out vec4 color;
void main() { color = TWICE(tint); }
"""
TEST = """# café
[require]
GLSL >= 1.10

[vertex shader passthrough]

[fragment shader]
uniform vec4 tint; // é
void main() { gl_FragColor = tint; }

[test]
uniform vec4 tint 0.5 0.25 0.0 1.0
draw rect -1 -1 2 2
probe rgba 0 0 0.5 0.25 0.0 1.0
"""
COMPILE_TEST = """// café
// [config]
// expect_result: fail
// glsl_version: 1.10
// [end config]
void main() { gl_FragColor = 1; }
"""
MESH = """# café
v -1.0 -1.0 0.5
v 1.0 -1.0 0.25
v 1.0 1.0 0.0
v -1.0 0.5 0.0
f 1 2 3 4
"""
DRAW_MESH = ["shale", "run", "mesh.vert", "mesh.frag", "--size", "8x8", "-o", "-", "--mesh"]


class SavedText(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("mesh.vert", "varying vec4 p; void main() { gl_Position = p = gl_Vertex; }")
        self.write("mesh.frag", "varying vec4 p; void main() { gl_FragColor = p * 0.5 + 0.5; }")

    def each_form_gives_the_same(self, name: str, text: str, *command: str) -> bytes:
        self.write(name, text)
        clean = self.output_of(*command)
        self.assertTrue(clean)
        for form, save in FORMS.items():
            with self.subTest(form):
                self.write(name, save(text))
                self.assertEqual(self.output_of(*command), clean)
        return clean

    def test_shaders(self) -> None:
        self.each_form_gives_the_same("a.frag", SHADER, "shale", "opt", "a.frag")

    def test_shaders_for_glslopt(self) -> None:
        self.write("glslopt.sh", "glslopt -3 a.frag out >log && cat out")
        self.each_form_gives_the_same("a.frag", SHADER, "sh", "glslopt.sh")

    def test_shaders_for_glsl_compiler(self) -> None:
        self.each_form_gives_the_same("a.frag", "// é\nvoid main() {\ngl_FragDepth = 0.5; }\n",
                                      "glsl_compiler", "--version", "120", "--dump-lir", "a.frag")

    def test_shaders_from_shadertoy(self) -> None:
        text = "// é\n#define C 0.5\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(C); }\n"
        self.each_form_gives_the_same("toy.glsl", text, "shale", "run", "toy.glsl", "--size", "1x1",
                                      "-o", "-")

    def test_includes(self) -> None:
        self.write("a.frag", '#include "b.glsl"\nvoid main() { gl_FragDepth = HALF; }\n')
        self.each_form_gives_the_same("b.glsl", "// é\n#define HALF 0.5\n", "shale", "opt",
                                      "a.frag")

    def test_an_include_with_backslashes(self) -> None:
        self.write("lib/deep/b.glsl", "float half_way = 0.5;")
        self.write("a.frag", '#include "lib\\deep\\b.glsl"\n')
        self.assertIn(b"half_way", self.output_of("shale", "opt", "-E", "a.frag"))

    def test_tests(self) -> None:
        for name, text in ("a.shader_test", TEST), ("a.frag", COMPILE_TEST):
            printed = self.each_form_gives_the_same(name, text, "shale", "test", name)
            self.assertEqual(printed, f"pass {name}\n".encode())

    def test_lists(self) -> None:
        self.write("two words.frag", SHADER)
        self.each_form_gives_the_same("list", "--minify\n-D\nA=/*é*/\ntwo words.frag\n", "shale",
                                      "opt", "@list")

    def test_meshes(self) -> None:
        clean = self.each_form_gives_the_same("a.obj", MESH, *DRAW_MESH, "a.obj")
        for text in MESH.replace(".", ","), MESH.replace(" 1.0 ", " \\\n1.0 "):
            self.write("a.obj", text)
            self.assertEqual(self.output_of(*DRAW_MESH, "a.obj"), clean)

    def test_a_continued_line_does_not_move_later_messages(self) -> None:
        self.write("a.obj", "v 1 \\\n2 \\\n3\n# C:\\\nv x\n")
        self.assertIn("line 5: expected a number", self.complaint_of(*DRAW_MESH, "a.obj"))

    def test_decimal_commas_in_a_test(self) -> None:
        text = TEST.replace("tint 0.5 0.25 0.0 1.0", "tint 0,5 2,5e-1 0,0 1,0")
        self.write("a.shader_test", text + "relative probe rgb (0,0) (0.5, 0.25, 0)\n"
                   "probe rect rgb ( 0,0 1,1 ) (0.5, 0.25, 0)\n")
        self.assertEqual(self.output_of("shale", "test", "a.shader_test"), b"pass a.shader_test\n")

    def test_names(self) -> None:
        self.write("a.frag", SHADER)
        self.write("a.obj", MESH)
        shader = self.output_of("shale", "opt", "a.frag")
        picture = self.output_of(*DRAW_MESH, "a.obj")
        for name in NAMES:
            with self.subTest(name):
                self.write(f"{name}/{name}.glsl", SHADER.split("\n", 1)[1])
                self.write(f"{name}/{name}.FRAG", f'#version 300 es\n#include "{name}.glsl"\n')
                self.write(f"{name}.LST", f"{name}/{name}.FRAG")
                self.assertEqual(self.output_of("shale", "opt", f"@{name}.LST"), shader)
                self.assertEqual(self.output_of(*DRAW_MESH, self.write(f"{name}.OBJ", MESH)),
                                 picture)
                self.write(f"{name}/{name}.SHADER_TEST", TEST)
                self.assertRegex(self.output_of("shale", "test", name), b"^pass ")

    def test_suffixes(self) -> None:
        for code, suffixes in (("gl_Position = vec4(1);", "vsh vs VERT Vs vert.glsl"),
                               ("discard;", "fsh fs FRAG frag.glsl FRAG.GLSL")):
            paths = [self.write(f"a.{suffix}", f"void main() {{ {code} }}")
                     for suffix in suffixes.split()]
            self.output_of("shale", "check", "-w", *paths)

    def test_an_unclear_stage(self) -> None:
        self.write("a.glsl", SHADER)
        for command in "check", "opt", "reflect", "stats":
            self.assertIn("--stage", self.complaint_of("shale", command, "a.glsl"))

    def test_pasted_characters_are_named(self) -> None:
        for character, name in ("“", "a curly quote"), ("—", "an em dash"), ("\xa0", "a no-break"):
            for encoding in "utf-8", "utf-16", "cp1252":
                with self.subTest(name=name, encoding=encoding):
                    self.write("a.frag", f"float a = {character}1.0;".encode(encoding))
                    self.assertIn(name, self.complaint_of("shale", "check", "a.frag", status=1))
                    self.write("a.shader_test",
                               TEST.replace("rect -", f"rect {character}").encode(encoding))
                    self.assertIn(name,
                                  self.complaint_of("shale", "test", "a.shader_test", status=1))
                    self.write("a.obj", f"v{character}0 0 0\n{MESH}".encode(encoding))
                    self.assertIn(name, self.complaint_of(*DRAW_MESH, "a.obj"))
                    self.write("list", f"{character}minify\na.frag".encode(encoding))
                    self.assertIn(name, self.complaint_of("shale", "opt", "@list"))

    def test_a_locale_with_decimal_commas(self) -> None:
        self.output_of("localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE")
        german = os.environ | {"LOCPATH": str(self.folder), "LC_ALL": "de_DE"}
        self.assertEqual(self.output_of("locale", "decimal_point", env=german), b",\n")
        self.write("a.frag", SHADER)
        self.write("a.obj", MESH)
        self.write("a.shader_test", TEST)
        for command in (["shale", "opt", "a.frag"], ["shale", "stats", "a.frag"],
                        ["shale", "test", "a.shader_test"], [*DRAW_MESH, "a.obj"],
                        ["shale", "run", "a.frag", "--uniform", "tint=0.25,0.5,0,1", "-o", "-"]):
            self.assertEqual(self.output_of(*command, env=german), self.output_of(*command))

        # The command never asks for the user's locale, but a program that has the library may.
        printed = self.output_of(BUILD / "tests/in_locale")
        self.assertRegex(printed, rb"^0\.5\n(?s:.*)0\.375")
        self.assertEqual(self.output_of(BUILD / "tests/in_locale", env=german),
                         printed.replace(b".", b",", 1))


GREY, COLOR, PALETTE, GREY_ALPHA, COLOR_ALPHA = 0, 2, 3, 4, 6


def png(kind: int, depth: int, samples: Sequence[int], **chunks: bytes) -> bytes:
    """A picture of one row of four pixels."""
    bits = "".join(f"{sample:0{depth}b}" for sample in samples)
    bits += "0" * (-len(bits) % 8)
    row = b"\0" + int(bits, 2).to_bytes(len(bits) // 8, "big")
    chunks = {"IHDR": struct.pack(">IIBBBBB", 4, 1, depth, kind, 0, 0, 0), **chunks,
              "IDAT": zlib.compress(row), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name.encode() + data +
        struct.pack(">I", zlib.crc32(name.encode() + data)) for name, data in chunks.items())


class SavedPictures(ScratchTest):
    LEVELS = [0, 85, 170, 255]

    def drawn(self, picture: bytes, expression: str = "texel") -> list[int]:
        self.write("a.frag", "uniform sampler2D picture; void main() {"
                   "vec4 texel = texture2D(picture, gl_FragCoord.xy / 4.0);"
                   f"gl_FragColor = {expression}; }}")
        self.write("é 1.PNG", picture)
        return list(self.output_of("shale", "run", "a.frag", "--size", "4x1", "--alpha", "-o", "-",
                                   "--texture", "picture=é 1.PNG,nearest"))

    def test_each_way_to_store_four_greys(self) -> None:
        palette = bytes(level for level in self.LEVELS for _ in range(3))
        pictures = {f"grey, {depth} bits": png(GREY, depth, [(2**depth - 1) // 3 * i
                                                             for i in range(4)])
                    for depth in (2, 4, 8, 16)}
        pictures |= {f"a palette, {depth} bits": png(PALETTE, depth, range(4), PLTE=palette)
                     for depth in (2, 4, 8)}
        pictures["colour, 8 bits"] = png(COLOR, 8, palette)
        pictures["colour, 16 bits"] = png(COLOR, 16, [257 * level for level in palette])
        for name, picture in pictures.items():
            with self.subTest(name):
                self.assertEqual(self.drawn(picture),
                                 [part for grey in self.LEVELS for part in (grey, grey, grey, 255)])

    def test_each_way_to_store_alpha(self) -> None:
        expected = [part for alpha in self.LEVELS for part in (9, 9, 9, alpha)]
        pairs = [part for alpha in self.LEVELS for part in (9, alpha)]
        for picture in (png(GREY_ALPHA, 8, pairs), png(GREY_ALPHA, 16, [257 * x for x in pairs]),
                        png(COLOR_ALPHA, 16, [257 * part for part in expected]),
                        png(PALETTE, 2, range(4), PLTE=bytes([9] * 12), tRNS=bytes(self.LEVELS))):
            self.assertEqual(self.drawn(picture), expected)

    def test_one_bit(self) -> None:
        self.assertEqual(self.drawn(png(GREY, 1, [0, 1, 1, 0]))[::4], [0, 255, 255, 0])

    def test_sixteen_bits_are_all_kept(self) -> None:
        self.assertEqual(self.drawn(png(GREY, 16, [0, 1, 2, 200]), "texel * 257.0")[::4],
                         [0, 1, 2, 200])


if __name__ == "__main__":
    unittest.main()
