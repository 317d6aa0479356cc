"""scripts/check_abi.py passes what keeps old programs working, and fails whatever does not."""

from __future__ import annotations

import sys
import unittest
from pathlib import Path

from scratch import BUILD, ROOT, ScratchTest

HEADER = """
#define SHALE_COUNT 6
typedef enum ShaleKind { SHALE_FIRST = 1 << 1, SHALE_SECOND, /* enum */ } ShaleKind;
typedef struct ShaleOpen { unsigned long size; int a; float b; /* open */ } ShaleOpen;
typedef struct ShaleClosed { int a[2]; /* closed */ } ShaleClosed;
typedef struct ShalePart { unsigned long size; /* part */ } ShalePart;
typedef struct ShaleWhole { unsigned long size; ShalePart part; } ShaleWhole;
typedef void ShaleCallback(char *text);
int shale_call(const ShaleOpen *options); /* end */
"""
ADDITIONS = {"/* enum */": "SHALE_THIRD", "/* open */": "int c;", "*options": "*renamed",
             "/* end */": "void shale_new(void); typedef struct ShaleNew { int a; } ShaleNew;"}
BREAKS = [("SHALE_COUNT 6", "SHALE_COUNT 7"), ("SHALE_SECOND", "SHALE_BETWEEN, SHALE_SECOND"),
          ("int a; float b;", "float b; int a;"), ("a[2]", "a[3]"), ("/* closed */", "int b;"),
          ("/* part */", "int b;"), ("char *text", "int text"), ("const ShaleOpen", "ShaleOpen")]


class Check(ScratchTest):
    def command(self, header: str, *flags: str) -> list[str | Path]:
        self.write("include/shale/a.h", header)
        return [sys.executable, ROOT / "scripts/check_abi.py", "--root", ".", "-b", BUILD, *flags]

    def setUp(self) -> None:
        super().setUp()
        self.needs("clang")
        self.write("compat/glsl_optimizer.h", "")
        self.write("packaging/abi.txt", "")
        self.output_of(*self.command(HEADER, "--record"))
        self.recorded = self.read("packaging/abi.txt")

    def test_additions_pass_and_can_be_recorded(self) -> None:
        header = HEADER
        for old, new in ADDITIONS.items():
            header = header.replace(old, new)
        self.assertIn(b"+ function shale_new", self.output_of(*self.command(header)))
        self.output_of(*self.command(header, "--record"))
        self.assertIn("- function shale_new", self.complaint_of(*self.command(HEADER), status=1))

    def test_a_break_fails_and_is_not_recorded_by_the_way(self) -> None:
        for old, new in BREAKS:
            with self.subTest(new):
                command = self.command(HEADER.replace(old, new), "--record")
                self.assertIn("no longer true", self.complaint_of(*command, status=1))
                self.assertEqual(self.read("packaging/abi.txt"), self.recorded)

    def test_a_symbol_that_is_gone_fails(self) -> None:
        self.assertRegex(self.recorded, rb"symbol libshale\.so\.\d+ shale_compile\n")
        self.write("packaging/abi.txt", self.recorded.replace(b"shale_compile\n", b"shale_gone\n"))
        self.assertIn("shale_gone", self.complaint_of(*self.command(HEADER), status=1))


if __name__ == "__main__":
    unittest.main()
