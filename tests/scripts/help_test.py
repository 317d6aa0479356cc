"""Every command, also one added later, has help, examples, suggestions and completions."""

from __future__ import annotations

import os
import re
import shlex
import unittest
from collections.abc import Iterator

from scratch import ROOT, ScratchTest

COMPLETIONS = ROOT / "packaging/completions"
OPTION_LINE = re.compile(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?", re.MULTILINE)


def misspelt(word: str) -> str:
    return word + word[-1]


class HelpTest(ScratchTest):
    def shale(self, *arguments: str) -> str:
        return self.output_of("shale", *arguments).decode()

    def helps(self) -> dict[str, str]:
        names = re.findall(r"^  (\w\S*) ", self.shale("--help"), re.MULTILINE)
        self.assertLessEqual({"check", "opt", "run"}, set(names))
        return {name: self.shale(name, "--help") for name in names}

    def options(self) -> Iterator[tuple[str, str, str]]:
        """Each command with each option's name, and that of its value."""
        for command, text in self.helps().items():
            for names, value in OPTION_LINE.findall(text):
                yield from ((command, name, value) for name in names.split(", "))


class Help(HelpTest):
    def test_each_command_has_examples_whose_options_it_takes(self) -> None:
        for command, text in self.helps().items():
            examples = re.findall(rf"^  shale {command}\b(.*)", text.partition("\nExamples:\n")[2],
                                  re.MULTILINE)
            with self.subTest(command):
                self.assertTrue(examples)
                self.assertLessEqual(max(map(len, text.splitlines())), 100)
            for example in examples:
                with self.subTest(command + example):
                    # Options are read from the left, so --help is reached only if all are right.
                    words = shlex.split(re.split(r" (?:\||>|--)(?: |$)|\\$", example)[0])
                    words = [word for word in words if not word.startswith("@")]
                    self.assertEqual(self.shale(command, *words, "--help"), text)

    def test_the_manual_page_has_every_command_and_option(self) -> None:
        self.needs("groff")
        self.shale("manual", "-o", "shale.1")
        done = self.attempt("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", "shale.1")
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        page = done.stdout.decode()
        for command, text in self.helps().items():
            self.assertIn(f"shale {command} [OPTION...]", page)
            for example in text.partition("\nExamples:\n")[2].splitlines():
                self.assertIn(example, page)
            for names, value in OPTION_LINE.findall(text):
                self.assertIn(f"\n       {names} {value}".rstrip(), page)


class Suggestions(HelpTest):
    def suggestion(self, *arguments: str) -> str:
        printed = self.complaint_of("shale", *arguments)
        return printed.partition("did you mean '")[2].removesuffix("'?\n") or printed

    def test_commands(self) -> None:
        for command in self.helps():
            self.assertEqual(self.suggestion(misspelt(command)), command)
        for typed, meant in ("optimize", "opt"), ("--verison", "--version"), ("hlep", "help"):
            self.assertEqual(self.suggestion(typed), meant)

    def test_options(self) -> None:
        for name, command in {name: command for command, name, _ in self.options()}.items():
            if name.startswith("--"):
                self.assertEqual(self.suggestion(command, misspelt(name)), name)
        for typed, meant in [("-minify", "--minify"), ("-output", "--output"),
                             ("--out", "--output"), ("--colour", "--color")]:
            self.assertEqual(self.suggestion("opt", typed), meant)

    def test_choices(self) -> None:
        choices = {(name, value): command for command, name, value in self.options()
                   if "|" in value and value.islower()}
        self.assertIn(("--color", "auto|always|never"), choices)
        for (name, value), command in choices.items():
            for word in value.split("|"):
                self.assertEqual(self.suggestion(command, name, misspelt(word)), word)

    def test_other_values(self) -> None:
        self.write("a.frag", "uniform vec4 tint; uniform sampler2D sky;"
                   "void main() { gl_FragColor = texture2D(sky, tint.xy); }")
        self.write("a.vert", "attribute vec4 a; void main() { gl_Position = a; }")
        self.shale("run", "a.frag", "--size", "1x1", "-o", "sky.png")
        for arguments, meant in [("list warnigns", "warnings"),
                                 ("opt a.frag --stage frga", "frag"),
                                 ("opt a.frag --default-version 300e", "300es"),
                                 ("opt a.frag --to 300e", "300es"),
                                 ("opt a.frag -Werorr", "-Werror"),
                                 ("opt a.frag --disable unrol", "unroll"),
                                 ("opt a.frag --dump-after unrol", "unroll"),
                                 ("opt a.frag --specialize tnit=1", "tint"),
                                 ("run a.frag -o a.png --uniform tnit=1", "tint"),
                                 ("run a.frag -o a.png --texture ski=sky.png", "sky"),
                                 ("run a.frag -o a.png --texture sky=sky.png,neerest", "nearest"),
                                 ("run a.frag -o a.png --attribute a=nromal a.vert", "normal")]:
            with self.subTest(arguments):
                self.assertEqual(self.suggestion(*arguments.split()), meant)

    def test_glsl_compiler(self) -> None:
        self.assertIn("mean '--dump-ast'?", self.complaint_of("glsl_compiler", "--dump-ats"))


class Completions(HelpTest):
    # What is typed, and what the Tab key makes of it.
    LINES = {
        "shale refl": "shale reflect",
        "shale help refl": "shale help reflect",
        "shale opt --minif": "shale opt --minify",
        "shale opt a.frag --emit me": "shale opt a.frag --emit metal",
        "shale opt --emit=me": "shale opt --emit=metal",
        "shale opt -Wno-unused-v": "shale opt -Wno-unused-variable",
        "shale opt --disable inline,unr": "shale opt --disable inline,unroll",
        "shale opt --limit MaxDrawB": "shale opt --limit MaxDrawBuffers=",
        "shale opt -o --emit wat": "shale opt -o --emit water.frag",
        "shale list pas": "shale list passes",
    }

    def setUp(self) -> None:
        super().setUp()
        self.write("water.frag", "")
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "TERM": "xterm"}

    def test_every_option_is_offered(self) -> None:
        offered = {command: re.findall(r"^\S+", self.shale("complete", "--", command, "-"), re.M)
                   for command in self.helps()}
        for command, name, _ in self.options():
            self.assertIn(name, offered[command])

    def type_into(self, shell: str, setup: str) -> None:
        """Types each line, a Tab, and keys that put `echo` before the line and save its output."""
        self.needs(shell.split()[0])
        keys = "".join(f"{typed}\t\x01echo \x05 >>lines\n" for typed in self.LINES)
        self.write("setup", setup)
        self.write("keys", f". ./setup\n{keys}exit\n")
        with open(self.folder / "keys", "rb") as given:
            self.output_of("script", "--quiet", "--command", shell, "/dev/null", stdin=given,
                           env=self.environment, timeout=120)
        self.assertEqual(self.read("lines").decode().splitlines(), list(self.LINES.values()))

    def test_bash(self) -> None:
        self.type_into("bash --norc", f". '{COMPLETIONS}/shale.bash'")

    def test_zsh(self) -> None:
        self.write("functions/_shale", (COMPLETIONS / "_shale").read_bytes())
        self.type_into("zsh --no-rcs", "bindkey -e; fpath=($PWD/functions $fpath)\n"
                       "autoload compinit; compinit -u -D")

    def test_fish(self) -> None:
        self.needs("fish")
        script = f"source '{COMPLETIONS}/shale.fish'\n" + "".join(
            f"complete --do-complete '{typed}' | cut -f1\n" for typed in self.LINES)
        printed = self.output_of("fish", "--no-config", "--command", script, env=self.environment)
        self.assertEqual(printed.decode().split(),
                         [line.split()[-1] for line in self.LINES.values()])


if __name__ == "__main__":
    unittest.main()
