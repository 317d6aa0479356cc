"""Huge and explosive shaders, through the command in 1 GB of address space and 10 seconds."""

from __future__ import annotations

import os
import re
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MANUAL = Path(os.environ["SHALE_ROOT"], "docs/reference/limits.md")
HEADER = "#version 450\nuniform int n; in float u; out float o;\n"


def numbered(pattern: str, count: int) -> str:
    return "".join(pattern.replace("@", str(i + 1)).replace("$", str(i)) for i in range(count))


LARGE = {
    "a long sum": "void main() { o = u" + " + u" * 100_000 + "; }",
    "a long chain": "void main() {" + numbered("if (n == @) o = u; else ", 10_000) + "o = 0.0; }",
    "doubling calls": "float f0(float x) { return sin(x); }"
                      + numbered("float f@(float x) { return f$(f$(x)); }", 40)
                      + "void main() { o = f40(u); }",
    "nested loops": "void main() { o = u;" + "for (int i = 0; i < 30; i++)" * 12 + "o *= u; }",
}

EXPLOSIVE = {
    "MaxNesting": ["void main() { o = " + "(" * 10**6 + "u" + ")" * 10**6 + "; }",
                   "void main() " + "{" * 10**6 + "}" * 10**6],
    "MaxMacroTokens": ["#define M0 ;\n" + numbered("#define M@ M$ M$\n", 60) + "M60"],
    "MaxTypeComponents": ["float a[2000000000];",
                          "struct S0 { float x; };" + numbered("struct S@ { S$ a, b; };", 60)],
}

# These must do or copy all the work that the shader stands for, so they may meet a limit.
EXPANDING = {"run", "llvm", "vec4", "arb"}


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def shale(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["shale", *arguments], preexec_fn=confine, capture_output=True,
                          text=True, errors="replace", check=False)


class Limits(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.shader = Path(folder.name, "a.frag")
        self.output = Path(folder.name, "out.png")

    def attempt(self, job: str) -> subprocess.CompletedProcess[str]:
        """`job` is a subcommand, or a format for `opt`."""
        if job == "check":
            return shale("check", "-w", self.shader)
        if job == "run":
            return shale("run", "-w", self.shader, "--size", "2x2", "-o", self.output)
        return shale("opt", "-w", self.shader, "--emit", job, "-o", self.output.with_suffix(""))

    def jobs(self) -> list[str]:
        formats = re.search(r"--emit +(\w+(?:\|\w+)+)", shale("opt", "--help").stdout)
        assert formats
        self.shader.write_text(HEADER + "void main() { o = u; }")
        return [job for job in ["check", "run", *formats[1].split("|")]
                if job != "llvm" or self.attempt(job).returncode == 0]

    def test_large_shaders_compile(self) -> None:
        jobs = self.jobs()
        for name, text in LARGE.items():
            self.shader.write_text(HEADER + text)
            for job in jobs:
                with self.subTest(shader=name, job=job):
                    done = self.attempt(job)
                    if job in EXPANDING and done.returncode == 1:
                        self.assertRegex(done.stderr, r"past the limit Max|than the target's")
                    else:
                        self.assertEqual(done.returncode, 0, done.stderr[:300])
                    if job == "run" and name.startswith("a long"):
                        self.assertEqual(done.returncode, 0)

    def test_explosive_shaders_are_refused_by_name(self) -> None:
        for limit, texts in EXPLOSIVE.items():
            for text in texts:
                self.shader.write_text(HEADER + text)
                for job in ("check", "glsl", "run"):
                    with self.subTest(shader=text[:30], job=job):
                        done = self.attempt(job)
                        self.assertEqual(done.returncode, 1)
                        self.assertIn(limit, done.stderr)

    def test_the_manual_gives_every_limit_and_its_default(self) -> None:
        rows = re.findall(r"^\| `(M[ai][xn]\w+)` \| ([-\d,]+) \|", MANUAL.read_text(), re.MULTILINE)
        listed = re.findall(r"^(\w+)\W+?(-?\d+)$", shale("list", "limits").stdout, re.MULTILINE)
        self.assertEqual({name: value.replace(",", "") for name, value in rows}, dict(listed))


if __name__ == "__main__":
    if "Sanitizer" in shale("--version").stderr:
        print("a sanitizer cannot work in 1 GB of address space")
        sys.exit(77)
    unittest.main()
