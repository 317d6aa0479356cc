#!/usr/bin/env python3
"""Print docs/reference/support.md, from the tables that the compiler is built from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
STAGES = {"V": "vertex", "C": "tessellation control", "E": "tessellation evaluation",
          "G": "geometry", "F": "fragment", "K": "compute"}
APIS = {"FOR_OPENGL": "not Vulkan", "FOR_VULKAN": "Vulkan"}

INTRODUCTION = """\
# Language support

<!-- Made by scripts/list_support.py.  Do not edit it: run `make update-docs`. -->

This page is made from the compiler's own tables. [language.md](language.md) has the versions, the
stages and what is not supported.

A row gives the first desktop and ES version that has a thing, and the extensions that bring it to
others, less their `GL_`. "Before" is the version that drops it; on the desktop, the compatibility
profile keeps it. A name is in several rows if its overloads or its stages came at different times.
A stage, a type and Vulkan GLSL each need their own version as well.
"""


@dataclass(frozen=True, order=True)
class Availability:
    """That of src/lang/dialect.h, in words."""

    desktop: str
    es: str
    extensions: str
    stages: tuple[str, ...]  # none for all
    api: str


def rows(path: str) -> list[list[str]]:
    """Each row of a table: its macro, and then the arguments."""
    lines = re.findall(r"^([A-Z]+)\((.*)\)(?: */\*.*)?$", (SOURCE / path).read_text(), re.MULTILINE)
    argument = re.compile(r'"[^"]*"|[^ ,](?:[^,(]|\([^)]*\))*')
    return [[macro, *(text.strip('" ') for text in argument.findall(rest))]
            for macro, rest in lines]


def gate_of(row: list[str]) -> str:
    """Of a built-in.  The macros are those of src/lang/builtin_table.c."""
    return {"VARIANT": row[-2], "GROUPED": f"SUBGROUP_{row[-1]}"}.get(row[0], row[-1])


def version(number: str) -> str:
    return f"{number[0]}.{number[1:]}" if int(number) else ""


def versions(first: str, dropped: str | None) -> str:
    before = f"before {version(dropped)}" if dropped else ""
    return ", ".join(filter(None, [version(first), before]))


def stages_of(letters: str) -> list[str]:
    return [STAGES[letter] for letter in re.findall(r"\b\w\b", letters)]


def availability(arguments: list[str]) -> Availability:
    since, *rest = arguments
    desktop, es, *extensions = re.findall(r"\w+", since.removeprefix("SINCE"))
    fields = dict(re.findall(r"\.(\w+) = (\w+)", " ".join(rest)))
    stages = [stage for text in rest if text.startswith("ONLY") for stage in stages_of(text)]
    stages += [stage.lower() for stage in re.findall(r"\(STAGE_(\w+)\)", " ".join(rest))]
    return Availability(versions(desktop, fields.get("left_core")),
                        versions(es, fields.get("left_es")), ", ".join(extensions), tuple(stages),
                        APIS.get(fields.get("api", ""), ""))


def within(where: Availability, letters: str) -> Availability:
    stages = [stage for stage in stages_of(letters) if not where.stages or stage in where.stages]
    return replace(where, stages=tuple(stages) or where.stages)


def print_table(title: str, heads: list[str], lines: Iterable[list[str]]) -> None:
    print(f"\n## {title}\n")
    for cells in [heads, ["---"] * len(heads), *lines]:
        print("|", " | ".join(cells), "|")


def print_grouped(title: str, things: Iterable[tuple[str, Availability]]) -> None:
    groups: dict[Availability, dict[str, None]] = {}
    for name, where in things:
        groups.setdefault(where, {})[name] = None
    order = sorted(groups, key=lambda where: (not where.desktop, not where.es, where))
    print_table(title, ["what", "desktop", "ES", "or with", "only in"],
                ([", ".join(groups[where]), where.desktop, where.es, where.extensions,
                  ", ".join(filter(None, [*where.stages, where.api]))] for where in order))


def print_extensions() -> None:
    groups: dict[tuple[str, str], list[str]] = {}
    for _, name, desktop, es, _ in rows("lang/extensions.def"):
        groups.setdefault((version(desktop), version(es)), []).append(f"`{name}`")
    print_table("Extensions", ["extensions", "desktop", "ES"],
                ([", ".join(names), *since] for since, names in sorted(groups.items())))
    print("\nSome are only for [Vulkan GLSL](vulkan.md#the-language), or only for OpenGL.")


def main() -> None:
    features = rows("front/features.def")
    feature = {row[1]: availability(row[3:]) for row in features}
    gate = {row[1]: availability(row[2:]) for row in rows("lang/builtin_gates.def")}

    def gated(path: str) -> list[tuple[str, Availability]]:
        return [(f"`{row[1]}`", gate[gate_of(row)]) for row in rows(path)]

    print(INTRODUCTION, end="")
    print_extensions()
    print_grouped("Types and keywords", ((f"`{word}`", feature[name]) for _, word, _, name, *_
                                         in rows("front/keywords.def") if name != "NEVER"))
    print_grouped("Syntax", ((words.replace("'", "`"), feature[name])
                             for _, name, words, *_ in features if words))
    print_grouped("Built-in functions", gated("lang/builtins.def"))
    print_grouped("Built-in variables", ((f"`{row[2]}`", within(gate[row[-1]], row[-2]))
                                         for row in rows("lang/builtin_variables.def")))
    print_grouped("Built-in constants", gated("lang/builtin_constants.def"))


if __name__ == "__main__":
    main()
