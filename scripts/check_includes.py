#!/usr/bin/env python3
"""Check that each folder includes only from itself and the layers before it."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ["base", "lang", "front", "link", "ir", "lower", "opt", "emit", "exec", "debug", "api"]
# These are written on the public headers alone, as any user of the library would be.
CLIENTS = ["cli", "compat", "examples"]
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')


def includes(folder: Path) -> Iterator[tuple[str, str]]:
    """Each quoted include under the folder, as its place and its path."""
    for file in sorted(folder.rglob("*")):
        if file.suffix in (".c", ".h", ".def", ".inc", ".cpp"):
            for number, line in enumerate(file.read_text().splitlines(), 1):
                if match := INCLUDE.match(line):
                    yield f"{file.relative_to(ROOT)}:{number}", match[1]


def faults() -> Iterator[str]:
    for folder in sorted((ROOT / "src").iterdir()):
        if folder.name not in LAYERS:
            yield f"src/{folder.name}: not one of the layers"
            continue
        # The public headers hold only types and promises, so any layer may use their enums.
        allowed = ["shale", *LAYERS[:LAYERS.index(folder.name) + 1]]
        for place, path in includes(folder):
            if path.split("/")[0] not in allowed or ".." in path:
                yield f'{place}: {folder.name}/ may not include "{path}"'
    for name in ["include", *CLIENTS]:
        for place, path in includes(ROOT / name):
            if (ROOT / "src" / path).exists() or "src/" in path:
                yield f'{place}: {name}/ may not include "{path}", which is not public'


def main() -> int:
    found = list(faults())
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
