"""A test case that runs programs in a folder of its own."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHALE_BUILD", ROOT / "build")).resolve()
SECONDS_FOR_A_PROGRAM = 590


class ScratchTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="shale-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def needs(self, program: str) -> None:
        """Skips the test without an outside tool, in the words that tests/run.py looks for."""
        if not shutil.which(program):
            print(f"\nskip {self.id()}: there is no {program}", flush=True)
            self.skipTest(program)

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.fsencode(contents))
        return path

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def attempt(self, *command: str | Path, **options: Any) -> subprocess.CompletedProcess[bytes]:
        defaults: dict[str, Any] = {
            "cwd": self.folder, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE, "timeout": SECONDS_FOR_A_PROGRAM}
        return subprocess.run(command, check=False, **(defaults | options))

    def output_of(self, *command: str | Path, **options: Any) -> bytes:
        """Runs a command that must succeed."""
        done = self.attempt(*command, **options)
        self.assertEqual(done.returncode, 0, os.fsdecode(done.stdout + done.stderr))
        return done.stdout

    def complaint_of(self, *command: str | Path, status: int = 2, **options: Any) -> str:
        """Runs a command that must fail, and gives all that it printed."""
        done = self.attempt(*command, **options)
        printed = os.fsdecode((done.stdout or b"") + done.stderr)
        self.assertEqual(done.returncode, status, printed)
        return printed
