#!/usr/bin/env python3
"""Compare the public interface with the recorded one, packaging/abi.txt.

The interface is a set of facts, one a line, chosen so that whatever could break a caller makes a
recorded fact untrue, and a compatible change only adds facts.  clang reads the headers.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = ["libshale.so", "libglsl_optimizer.so"]
PUBLIC_NAME = re.compile(r"shale|glslopt|kGlsl|standalone", re.IGNORECASE)
HEADING = ("# The public interface, as scripts/check_abi.py sees it.  Lines may only be added.\n"
           "# `make update-abi` does that.\n")

Node = dict[str, Any]


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def run_clang(root: Path, *flags: str) -> str:
    headers = [*sorted(root.glob("include/shale/*.h")), *sorted(root.glob("compat/glsl_*.h"))]
    source = "".join(f'#include "{header}"\n' for header in headers)
    return output_of("clang", "-x", "c", "-std=c11", "-I", root / "include", *flags, "-",
                     given=source)


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def type_of(node: Node) -> str:
    return str(node["type"]["qualType"]).replace("_Bool", "bool")


def constant_in(node: Node) -> int | None:
    """The value that an enumerator is given, or the width of a bit-field."""
    if node.get("kind") == "ConstantExpr":
        return int(node["value"])
    values = (constant_in(child) for child in node.get("inner", []))
    return next((value for value in values if value is not None), None)


def enum_facts(enum: Node) -> Iterator[str]:
    value = -1
    for member in children(enum, "EnumConstantDecl"):
        given = constant_in(member)
        value = value + 1 if given is None else given
        if PUBLIC_NAME.match(member["name"]):
            yield f"enum {enum.get('name', '-')} {member['name']} = {value}"


def record_facts(name: str, record: Node, embedded: set[str]) -> Iterator[str]:
    """Only a struct that starts with `size` may grow, and not if it is a part of another."""
    fields = children(record, "FieldDecl")
    for place, field in enumerate(fields):
        # An unnamed type is spelt with its place in the file.
        spelling = re.sub(r" \((unnamed|anonymous)[^)]*\)", "", type_of(field))
        width = f" : {constant_in(field)}" if field.get("isBitfield") else ""
        yield f"{record['tagUsed']} {name} field {place:02} {field.get('name')}: {spelling}{width}"
    for place, inner in enumerate(children(record, "RecordDecl")):
        yield from record_facts(f"{name}.{place}", inner, embedded | {f"{name}.{place}"})
    if fields and (fields[0].get("name") != "size" or name in embedded):
        yield f"{record['tagUsed']} {name} has {len(fields)} fields and cannot grow"


def header_facts(root: Path) -> Iterator[str]:
    unit = json.loads(run_clang(root, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    for enum in children(unit, "EnumDecl"):
        yield from enum_facts(enum)

    public = {"inner": [node for node in unit["inner"] if PUBLIC_NAME.match(node.get("name", ""))]}
    for kind, word in ("FunctionDecl", "function"), ("TypedefDecl", "typedef"), ("VarDecl", "data"):
        yield from (f"{word} {node['name']}: {type_of(node)}" for node in children(public, kind))
    records = children(public, "RecordDecl")
    embedded = {word for record in records for field in children(record, "FieldDecl")
                if "*" not in type_of(field) for word in re.findall(r"\w+", type_of(field))}
    for record in records:
        yield from record_facts(record["name"], record, embedded)

    for name, text in re.findall(r"^#define (\S+) (.+)$", run_clang(root, "-E", "-dM"), re.M):
        if PUBLIC_NAME.match(name) and not re.search(r"_VERSION_|_API$", name):
            yield f"macro {name} = {text}"


def symbol_facts(build: Path) -> Iterator[str]:
    """Names that start with an underscore are the toolchain's own."""
    for library in LIBRARIES:
        path = build / "lib" / library
        soname = re.findall(r"SONAME +(\S+)", output_of("objdump", "--private-headers", path))
        names = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", path)
        yield from (f"symbol {' '.join(soname)} {name}" for name in names.split() if name[0] != "_")


def show(title: str, mark: str, facts: set[str]) -> None:
    if facts:
        print(title, *(f"{mark} {fact}" for fact in sorted(facts)), sep="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-b", "--build", type=Path, default=ROOT / "build")
    parser.add_argument("--root", type=Path, default=ROOT, help="the source tree to check")
    parser.add_argument("--record", action="store_true", help="record additions")
    parser.add_argument("--record-break", action="store_true",
                        help="record whatever has changed, for a release with a new soname")
    args = parser.parse_args()

    record = args.root / "packaging/abi.txt"
    recorded = {line for line in record.read_text().splitlines() if not line.startswith("#")}
    current = {*header_facts(args.root.resolve()), *symbol_facts(args.build)}
    broken, added = recorded - current, current - recorded
    if args.record_break or (args.record and not broken):
        record.write_text(HEADING + "".join(f"{fact}\n" for fact in sorted(current)))
        print(f"Recorded {len(added)} new facts, and dropped {len(broken)}.")
        return 0
    show("These are no longer true, which breaks programs that use shale:", "-", broken)
    show("These are new, and unguarded until `make update-abi` records them:", "+", added)
    print(f"{len(recorded) - len(broken)} of {len(recorded)} recorded facts hold.")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
