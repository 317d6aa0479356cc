"""`shale run --watch` draws again after each kind of save, and outlives a wrong one."""

from __future__ import annotations

import os
import subprocess
import unittest

from scratch import ScratchTest

SHADER = '#include "tint.glsl"\nvoid main() { gl_FragColor = vec4(TINT, 0.0, 0.0, 1.0); }\n'
ENDLESS = "void main() { float x = 1.0; while (x != 0.0) x = -x; gl_FragColor = vec4(x); }\n"


class Watch(ScratchTest):
    def start(self) -> None:
        self.process = subprocess.Popen(
            ["timeout", "60", "shale", "run", "a.frag", "--size", "1x1", "-o", "a.rgba", "--watch",
             "--engine", "interp", "--limit", "MaxSteps=2000000000"],
            cwd=self.folder, stderr=subprocess.PIPE, text=True)
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.terminate)

    def next_round(self) -> str:
        """What a round says, up to its last line."""
        assert self.process.stderr
        said = ""
        while "watching for changes" not in said:
            line = self.process.stderr.readline()
            self.assertTrue(line, f"it has stopped, after saying: {said}")
            said += line
        return said

    def red(self) -> int:
        return self.read("a.rgba")[0]

    def save_by_renaming(self, name: str, text: str) -> None:
        os.replace(self.write("swap", text), self.folder / name)

    def test_follows_the_file_and_its_includes(self) -> None:
        self.write("a.frag", SHADER)
        self.start()
        self.assertIn("cannot find the included file", self.next_round())

        self.save_by_renaming("tint.glsl", "#define TINT 0.2\n")
        self.assertIn("done", self.next_round())
        self.assertEqual(self.red(), 51)

        self.write("tint.glsl", "#define TINT 0.4\n")
        self.next_round()
        self.assertEqual(self.red(), 102)

        self.save_by_renaming("a.frag", SHADER.replace("TINT", "TYNT"))
        self.assertIn("a.frag:2:", self.next_round())
        self.assertEqual(self.red(), 102)

        self.save_by_renaming("a.frag", SHADER.replace("TINT", "2.0 * TINT"))
        self.next_round()
        self.assertEqual(self.red(), 204)

    def test_a_save_cuts_a_slow_round_short(self) -> None:
        self.write("a.frag", "#extension GL_no_such : warn\n" + ENDLESS)
        self.start()
        assert self.process.stderr
        self.assertIn("warning", self.process.stderr.readline())
        self.save_by_renaming("a.frag", "void main() { gl_FragColor = vec4(1.0); }\n")
        self.assertIn("done", self.next_round())
        self.assertEqual(self.red(), 255)


if __name__ == "__main__":
    unittest.main()
