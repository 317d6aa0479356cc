"""Names and text from a shader stay text in all that is printed, as judged by real readers."""

from __future__ import annotations

import json
import os
import pty
import re
import subprocess
import tty
import unittest
from xml.etree import ElementTree

from scratch import ScratchTest

SHADER = "uniform vec4 tint; void main() { gl_FragColor = tint; }\n"
# Clears the screen, rings, rubs out, starts a command in one byte, and reverses the text.
CONTROLS = "\x1b[2J\x07\x08\x7f\x9b\u202e" + os.fsdecode(b"\x9b\xff")
MARKUP = "\"'\\<&>]]>\uffff é"
RAW = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


class Json(ScratchTest):
    def test_diagnostics(self) -> None:
        name = f"{MARKUP}\n\t{CONTROLS}.frag"
        self.write(name, f"#error {MARKUP}{CONTROLS}\n")
        printed = self.complaint_of("shale", "check", "--diagnostics", "json", name, status=1)
        self.assertNotRegex(printed, RAW)
        message = json.loads(printed.encode())
        self.assertEqual(message["file"], os.fsencode(name).decode(errors="replace"))
        self.assertIn(MARKUP, message["message"])

    def test_reflection(self) -> None:
        name = f"{MARKUP}{CONTROLS}.frag"
        self.write(name, SHADER)
        printed = self.output_of("shale", "reflect", name).decode()
        self.assertNotRegex(printed, RAW)
        self.assertIn("tint", str(json.loads(printed)))


class Junit(ScratchTest):
    def test_names_and_reasons(self) -> None:
        name = f"{MARKUP}\n{CONTROLS}"
        self.write(f"{name}/{name}.shader_test", f"[{MARKUP}{CONTROLS}\n")
        self.complaint_of("shale", "test", "--junit", "out.xml", name, status=1)
        [case] = ElementTree.fromstring(self.read("out.xml"))
        [failure] = case
        for text in case.attrib["classname"], case.attrib["name"], failure.attrib["message"]:
            self.assertIn(MARKUP.replace("\uffff", "\ufffd"), text)
            self.assertIn("\\x1b[2J", text)


class CArrays(ScratchTest):
    MAIN = ("#include <stdio.h>\nint main(void) { size_t i; for (i = 0; i + 1 < sizeof ARRAY; i++)"
            " putchar(ARRAY[i]); return 0; }\n")

    def held_by(self, header: str, array: str, standard: str) -> bytes:
        self.write("main.c", self.MAIN)
        self.output_of("cc", "-x", standard.rstrip("0123456789"), f"-std={standard}", "-Wall",
                       "-Wextra", "-Werror", "-include", header, f"-DARRAY={array}", "main.c")
        return self.output_of("./a.out")

    def test_every_byte_comes_back(self) -> None:
        """The remark before a test's first section is copied as it is."""
        remark = b"x" + b"".join(bytes([byte]) + b"7f" for byte in range(256) if byte != ord("\r"))
        self.write("a.shader_test", remark + b'\n??/\n??= ???( */ "; int x; // \\\n\\u0041\n' +
                   f"[vertex shader passthrough]\n[fragment shader]\n{SHADER}".encode())
        plain = self.output_of("shale", "opt", "a.shader_test")
        self.assertIn(remark, plain)
        self.output_of("shale", "opt", "a.shader_test", "--c-array", "text", "-o", "a.h")
        for standard in "c99", "c++11":
            self.assertEqual(self.held_by("a.h", "text", standard), plain)

    def test_file_names_become_identifiers(self) -> None:
        name = f"*/ x; {MARKUP}{CONTROLS}.frag"
        self.write(name, SHADER)
        self.write("a.frag", SHADER)
        self.output_of("shale", "opt", "--c-array", "text", "--out-dir", "out", "a.frag", name)
        self.write("a.h", self.read(f"out/{name}.h"))
        self.assertEqual(self.held_by("a.h", "text_x_2J_frag", "c99"),
                         self.output_of("shale", "opt", name))

    def test_a_name_that_is_no_identifier_is_refused(self) -> None:
        self.write("a.frag", SHADER)
        for name in "a; int b", "1a", "a\n#define b":
            self.assertNotIn("char", self.complaint_of("shale", "opt", "a.frag", "--c-array", name))


class Depfiles(ScratchTest):
    PLAIN = ["a b", "a#b", "a$b", "$(shell touch ran)b", "a:b", "a (x86)/b", "é", "a,b", "a%b"]
    AWKWARD = ["a;touch ran", "a=b", "a|b", "a\\ b", "a\\", "a\tb", "a'b", "a[1]", "a&", "z*"]

    def build(self, name: str, target: str = "out") -> None:
        self.write("a.frag", f'#include "{name}"\n{SHADER}')
        self.write(name, "")
        for path in "a.frag", name:
            os.utime(self.folder / path, (1, 1))
        self.output_of("shale", "opt", "a.frag", "-o", target, "-MF", "out.d")
        os.utime(self.folder / target, (2, 2))

    def make_sees(self, name: str, target: str) -> None:
        self.write("Makefile", "include out.d\n%::\n\t@true\n")
        make = ["make", "--question", "--no-builtin-rules", "--old-file=Makefile", target]
        environment = {"PATH": os.environ["PATH"]}
        self.output_of(*make, env=environment)
        os.utime(self.folder / name, (3, 3))
        self.complaint_of(*make, env=environment, status=1)
        (self.folder / name).unlink()
        self.assertFalse((self.folder / "ran").exists())

    def test_make_follows_any_included_name(self) -> None:
        for name in self.PLAIN + self.AWKWARD:
            with self.subTest(name):
                self.build(name)
                self.make_sees(name, "out")

    def test_make_follows_any_target(self) -> None:
        for target in "o ut", "o#ut", "o$ut", "o:ut", "o;ut", "o%ut":
            with self.subTest(target):
                self.build("b", target)
                self.make_sees("b", target)

    def test_ninja_never_misses_a_change(self) -> None:
        self.needs("ninja")
        self.write("build.ninja", "rule opt\n command = shale opt a.frag -o out -MF out.d\n"
                   " depfile = out.d\nbuild out: opt a.frag\n")
        for name in self.PLAIN + self.AWKWARD:
            with self.subTest(name):
                self.build(name)
                (self.folder / "out").unlink()
                self.output_of("ninja")
                if name in self.PLAIN:
                    self.assertIn(b"no work", self.output_of("ninja", "-n"))
                os.utime(self.folder / name, (2**32, 2**32))
                self.assertIn(b"shale opt", self.output_of("ninja", "-n"))
                (self.folder / name).unlink()


class Terminals(ScratchTest):
    def shown(self, *command: str) -> str:
        """What reaches a terminal that has no colour.  It must be valid UTF-8."""
        ours, theirs = pty.openpty()
        tty.setraw(theirs)
        printed = b""
        with subprocess.Popen(command, cwd=self.folder, stdout=theirs, stderr=theirs,
                              env=os.environ | {"TERM": "dumb"}):
            os.close(theirs)
            try:
                while piece := os.read(ours, 1 << 16):
                    printed += piece
            except OSError:  # which is how Linux ends a terminal
                pass
        os.close(ours)
        return printed.decode()

    def check(self, *commands: str) -> None:
        for command in commands:
            with self.subTest(command):
                shown = self.shown(*command.replace("NAME", CONTROLS).split(" "))
                self.assertNotRegex(shown, RAW)
                self.assertIn("[2J", shown)

    def test_file_names(self) -> None:
        self.write(f"{CONTROLS}.frag", "void main() { gl_FragColor = vec4(1.0 + 1.0) }")
        self.write(f"good{CONTROLS}.frag", SHADER)
        self.write(f"{CONTROLS}.shader_test", "")
        self.write(f"{CONTROLS}.png", "no picture")
        self.write("a.frag", "uniform sampler2D t; void main() { gl_FragColor = vec4(0); }")
        self.check("shale check NAME.frag", "shale check missingNAME.frag", "shale NAME",
                   "shale opt --NAME", "shale opt --emit NAME", "shale opt a.frag -o NAME/out",
                   "shale stats --each goodNAME.frag", "shale test NAME.shader_test",
                   "shale run a.frag --texture t=NAME.png -o a.png",
                   "shale run a.frag --uniform NAME=1 -o a.png",
                   "shale opt goodNAME.frag -o /dev/null -MF /dev/stdout",
                   "glslopt -f NAME.frag", "glslopt -f missingNAME", "glslopt a.frag NAME/out",
                   "glsl_compiler --version 110 NAME.frag")

    def test_text_in_messages(self) -> None:
        self.write("excerpt.frag", f"/* {CONTROLS} */ wrong")
        self.write("error.frag", f"#error {CONTROLS}")
        self.write("include.frag", f'#include "{CONTROLS}"')
        self.write("line.frag", "#extension GL_GOOGLE_cpp_style_line_directive : enable\n"
                   f'#line 1 "{CONTROLS}"\nwrong')
        self.write("a.shader_test", f"[fragment shader]\n{SHADER}[test]\n{CONTROLS}\n")
        self.write("a.obj", f"v {CONTROLS}")
        self.write("a.frag", SHADER)
        self.check("shale check excerpt.frag", "shale check error.frag", "shale check line.frag",
                   "shale check --diagnostics short error.frag", "shale check include.frag",
                   "shale test a.shader_test", "shale run a.frag --mesh a.obj -o a.png",
                   "glslopt -f error.frag", "glsl_compiler --version 110 error.frag")

    def test_text_in_results(self) -> None:
        self.write("a.frag", f"#pragma optimize({CONTROLS})\n{SHADER}")
        self.write("a.shader_test", f"{CONTROLS}\n[vertex shader passthrough]\n"
                   f"[fragment shader]\n{SHADER}")
        self.check("shale opt -E a.frag", "shale opt -E a.frag -o /dev/stderr",
                   "shale opt a.shader_test")

    def test_the_debugger(self) -> None:
        self.write(f"{CONTROLS}.frag", "#version 330\n#extension GL_EXT_debug_printf : enable\n"
                   "uniform float zero; out vec4 color; void main() {\n"
                   f'debugPrintfEXT("{CONTROLS} \\x1b %f", zero);\n'
                   f"color = vec4(1.0 / zero); /* {CONTROLS} */ }}")
        run = "shale run NAME.frag --size 1x1"
        self.check(f"{run} -o a.png", f"{run} --trace 0,0", f"{run} --find-nan",
                   f"{run} --heatmap heat.png", "shale eval NAME.frag NAME")

    def test_dumps(self) -> None:
        self.write(f"{CONTROLS}.frag", f"#pragma {CONTROLS}\n#pragma debug({CONTROLS})\n{SHADER}")
        for command in (["shale", "opt", "--dump-after", "inline"],
                        ["glsl_compiler", "--version", "110", "--dump-ast", "--dump-hir",
                         "--dump-lir", "--dump-builder"]):
            shown = self.shown(*command, f"{CONTROLS}.frag")
            self.assertIn("tint", shown)
            self.assertNotRegex(shown, RAW)

    def test_a_pipe_gets_the_bytes_themselves(self) -> None:
        self.write("a.frag", "#pragma \x1b\n")
        self.assertIn(b"\x1b", self.output_of("shale", "opt", "-E", "a.frag"))


if __name__ == "__main__":
    unittest.main()
