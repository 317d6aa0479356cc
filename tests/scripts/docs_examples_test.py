"""Runs the examples of each page in order, in a fresh copy of docs/tour, as the README sets it up.

The opening fence of a block says what is done with it:

    ```sh                       is run, and must succeed
    ```console                  each `$ ` line is run, and must print the lines under it, where
                                `...` stands for any lines.  With none, it need only succeed
    ```c first.c                in any language, is saved under that name
    ```text                     is no example: a diagram, or a piece of some output
    ```cmake tested-by=PATH     cannot run here, and that file of the project does the same
    ```sh untested              needs a tool or a place that no test has

With --update, output that has changed is written into the pages.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, Block, Page, all_pages

BUILD = Path(os.environ["SHALE_BUILD"]).resolve()
SECONDS_FOR_A_COMMAND = 120
LAST_ORDERLY_STATUS = 2
# A command, with the lines that a backslash joins to it; then its output.
EXCHANGE = re.compile(r"^\$ ((?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE)


class Failure(Exception):
    pass


def cmake_setting(name: str) -> str:
    found = re.search(rf"^{name}:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


def matches(shown: str, printed: str) -> bool:
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n"
                      for line in shown.splitlines())
    return re.fullmatch(pattern, printed) is not None


class Tour:
    """The folder `tour`, in a stand-in for the checkout whose `build` is the one under test."""

    def __init__(self, checkout: Path, updates: bool) -> None:
        self.updates = updates
        self.folder = checkout / "tour"
        shutil.copytree(ROOT / "docs/tour", self.folder)
        (checkout / "build").symlink_to(BUILD)
        for name in ("compat", "docs", "examples", "include"):
            (checkout / name).symlink_to(ROOT / name)

    def run(self, script: str, may_fail: bool = False) -> str:
        # A sanitized library links only with the flags that built it.
        compiler = f"{shlex.quote(cmake_setting('CMAKE_C_COMPILER'))} -Wall -Werror"
        prelude = (f'cc() {{ {compiler} {cmake_setting("CMAKE_C_FLAGS")} "$@"; }}\n'
                   f"PATH={shlex.quote(str(BUILD / 'bin'))}:$PATH\n"
                   "unset MAKEFLAGS MAKELEVEL\n")
        done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", prelude + script],
                              cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace",
                              timeout=SECONDS_FOR_A_COMMAND, check=False)
        if not 0 <= done.returncode <= (LAST_ORDERLY_STATUS if may_fail else 0):
            raise Failure(f"{script}ended with status {done.returncode}:\n{done.stdout}")
        return done.stdout.removesuffix("\n") + "\n"

    def replay(self, exchange: re.Match[str]) -> str:
        command, shown = exchange.groups()
        printed = self.run(command, may_fail=bool(shown))
        if not shown or matches(shown, printed):
            return exchange[0]
        if not self.updates:
            raise Failure(f"$ {command}is shown to print:\n{shown}but prints:\n{printed}")
        return f"$ {command}{printed}"

    def follow(self, block: Block) -> str:
        """Does what the block says.  Returns its text, with any output brought up to date."""
        if block.note.startswith("tested-by="):
            if not (ROOT / block.note.removeprefix("tested-by=")).exists():
                raise Failure(f"no such test: {block.note}")
        elif block.note == "untested":
            pass
        elif block.note:
            (self.folder / block.note).write_text(block.text, encoding="utf-8")
        elif block.language == "sh":
            self.run(block.text)
        elif block.language == "console" and block.text.startswith("$ "):
            return EXCHANGE.sub(self.replay, block.text)
        elif block.language != "text":
            raise Failure("nothing tests this block")
        return block.text


def check(page: Page, updates: bool) -> list[str]:
    failures = [f"{page.name}: an indented block, which nothing tests: {line}"
                for line in re.findall(r"\n\n {4}(.*)", page.prose)]
    pieces, copied = [], 0
    with tempfile.TemporaryDirectory(prefix="shale-docs-") as checkout:
        tour = Tour(Path(checkout), updates)
        for block in page.blocks:
            try:
                pieces += [page.text[copied:block.start], tour.follow(block)]
                copied = block.start + len(block.text)
            except Failure as failure:
                failures.append(f"{page.name}:{block.line_number}: {failure}")
    text = "".join(pieces) + page.text[copied:]
    if text != page.text:
        page.path.write_text(text, encoding="utf-8")
    return failures


def main() -> int:
    failures = [failure for page in all_pages() for failure in check(page, "--update" in sys.argv)]
    for failure in failures:
        print(failure)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
