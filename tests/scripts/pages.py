"""Reads the project's Markdown pages as prose and fenced blocks."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^```(.*)\n((?s:.*?))^```$", re.MULTILINE)


@dataclass
class Block:
    line_number: int
    language: str
    note: str  # what follows the language on the opening fence, which no reader sees
    text: str
    start: int  # of the text, in the page


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text(encoding="utf-8")
        self.prose = FENCED.sub("", self.text)
        self.blocks = []
        for match in FENCED.finditer(self.text):
            language, _, note = match[1].partition(" ")
            line_number = self.text.count("\n", 0, match.start()) + 1
            self.blocks.append(Block(line_number, language, note, match[2], match.start(2)))


def all_pages() -> list[Page]:
    return [Page(path) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])]
