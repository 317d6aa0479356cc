"""The built libraries, seen from outside: what they export, import and hold."""

from __future__ import annotations

import os
import re
import subprocess
import unittest
from pathlib import Path

INCLUDE = Path(os.environ["SHALE_ROOT"], "include")
HEADERS = sorted(INCLUDE.glob("shale/*.h"))
STATIC = Path(os.environ["SHALE_BUILD"], "lib/libshale.a")
SHARED = STATIC.with_suffix(".so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def symbols(*arguments: str | Path) -> set[str]:
    """Names that start with an underscore are the toolchain's own."""
    names = output_of("nm", "--format=just-symbols", *arguments).split()
    return {name for name in names if not name.startswith("_")}


class Library(unittest.TestCase):
    def test_both_libraries_export_exactly_the_declared_functions(self) -> None:
        text = "".join(header.read_text() for header in HEADERS)
        declared = set(re.findall(r"^SHALE_API\b[^;(]*\b(shale_\w+)\(", text, re.MULTILINE))
        self.assertEqual(symbols("--extern-only", "--defined-only", STATIC), declared)
        self.assertEqual(symbols("--dynamic", "--defined-only", SHARED), declared)

    def test_the_library_never_prints_exits_or_reads_the_locale(self) -> None:
        forbidden = {"printf", "fprintf", "puts", "fputs", "fwrite", "stdout", "stderr", "exit",
                     "abort", "fopen", "setlocale", "strtod", "strtof", "atof", "rand"}
        self.assertEqual(symbols("--undefined-only", STATIC) & forbidden, set())

    def test_the_library_has_no_mutable_globals(self) -> None:
        table = output_of("objdump", "--syms", STATIC)
        writable = re.findall(r" O \.(?:bss|data)(?:\.rel|\.rel\.local)?\t.* ([a-zA-Z]\S*)$", table,
                              re.MULTILINE)
        self.assertEqual(writable, [])

    def test_each_header_stands_alone_in_c99_and_in_cpp(self) -> None:
        for header in HEADERS:
            for language, standard in (("c", "c99"), ("c++", "c++11")):
                with self.subTest(header=header.name, language=language):
                    output_of("cc", "-x", language, f"-std={standard}", "-fsyntax-only", "-Wall",
                              "-Wextra", "-Wpedantic", "-Werror", "-I", INCLUDE, header)


if __name__ == "__main__":
    unittest.main()
