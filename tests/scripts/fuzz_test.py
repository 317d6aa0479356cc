"""Each fuzz target, on the inputs that once broke it and on seeded mutants."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

FUZZ = Path(os.environ["SHALE_ROOT"]) / "fuzz"


class FuzzTest(unittest.TestCase):
    def replay(self, target: str, folder: Path, *flags: str) -> list[int]:
        """The files accepted and given, and the mutants accepted and made."""
        with tempfile.NamedTemporaryFile() as last:
            done = subprocess.run(["fuzz_replay", target, f"-last={last.name}", *flags,
                                   *sorted(map(str, folder.iterdir()))],
                                  capture_output=True, text=True, errors="replace", check=False)
            cause = Path(last.name).read_text(errors="backslashreplace")
        self.assertEqual(done.returncode, 0, f"{done.stderr}\nThe input was:\n{cause}")
        return [int(number) for number in re.findall(r"\d+", done.stdout)]

    def mutate(self, target: str, seeds: str, mutants: int, least_share: float) -> None:
        """A mutator whose mutants are all refused at once tests little, so some must pass."""
        good_seeds, all_seeds, good_mutants, _ = self.replay(
            target, FUZZ / "seeds" / seeds, f"-dict={FUZZ / 'glsl.dict'}", f"-mutants={mutants}")
        self.assertEqual(good_seeds, all_seeds)
        self.assertGreater(good_mutants, least_share * mutants)

    def test_findings(self) -> None:
        for folder in sorted((FUZZ / "findings").iterdir()):
            with self.subTest(folder.name):
                self.replay(folder.name, folder)

    def test_preprocess(self) -> None:
        self.mutate("preprocess", "preprocess", 1000, 0.1)

    def test_compile(self) -> None:
        self.mutate("compile", "shaders", 600, 0.4)

    def test_interpret(self) -> None:
        self.mutate("interpret", "shaders", 200, 0.3)

    def test_shader_test(self) -> None:
        self.mutate("shader_test", "shader_test", 300, 0.1)

    def test_mesh(self) -> None:
        self.mutate("mesh", "mesh", 2000, 0.1)


if __name__ == "__main__":
    unittest.main()
