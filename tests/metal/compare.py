#!/usr/bin/env python3
"""Compile the Metal for shaders against the stand-in, run it, and compare it with the interpreter.

It reads the Metal as a host would, by its structs and its entry point, and writes a driver for it.
All the shaders of a batch share one C++ compilation.  `metal_case` must be on the PATH.
"""

from __future__ import annotations

import argparse
import math
import re
import signal
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
CLANG = ["clang++", "-std=c++17", "-fdeclspec", "-fwrapv", "-ffp-contract=off", "-w",
         "-ferror-limit=0", "-fsanitize=array-bounds", "-fsanitize-trap=array-bounds",
         "-I", str(HERE)]
UNIFORM_KIND = "2"
BUFFER_KIND = "4"
OUT_OF_BOUNDS = (-signal.SIGILL, -signal.SIGTRAP)
QUAD = 4
MOST_PASSES = 4
TOLERANCE = 2e-3
STRUCT = re.compile(r"^struct (\w+) \{\n(.*?)^\};", re.MULTILINE | re.DOTALL)
MEMBER = re.compile(r"^    (.+?) (\w+)(?: \[\[.*\]\])?((?:\[\d+\])*);$", re.MULTILINE)
PARAMETER = re.compile(r"\s*(.+?) (\w+) \[\[(\w+)(?:\((\d+)\))?\]\][,)]")
RENAMED = {"gl_FrontColor": "gl_Color", "gl_FrontSecondaryColor": "gl_SecondaryColor"}

Invocation = dict[tuple[str, str], list[str]]


def values_of(invocation: Invocation, word: str, name: str) -> list[str] | None:
    """A name that Metal reserves has gained a number."""
    names = (name, name.removesuffix("_1"), RENAMED.get(name, name))
    return next((invocation[word, key] for key in names if (word, key) in invocation), None)


def components(kind: str, dimensions: str) -> int:
    return math.prod(map(int, re.findall(r"\d+", kind + " " + dimensions)))


def triples(fields: list[str]) -> Iterator[tuple[int, str, str]]:
    return zip(map(int, fields[::3]), fields[1::3], fields[2::3])


def buffer_words(fields: list[str]) -> list[int]:
    words = [0] * (max(offset for offset, _, _ in triples(fields)) // 16 * 4 + 4)
    for offset, kind, value in triples(fields):
        packed = struct.pack(kind, float(value) if kind == "f" else int(value))
        words[offset // 4] = struct.unpack("I", packed)[0]
    return words


@dataclass
class Shader:
    path: str
    metal: str
    bindings: list[list[str]] = field(default_factory=list)
    invocations: list[Invocation] = field(default_factory=list)
    verdict: str = ""
    detail: str = ""

    @staticmethod
    def load(path: str, flags: list[str]) -> Shader:
        done = subprocess.run(["metal_case", *flags, path], stdout=subprocess.PIPE, text=True,
                              errors="replace", check=False)
        metal, _, lines = done.stdout.partition("%%\n")
        if done.returncode:
            return Shader(path, "", verdict="refused", detail=metal.partition("\n")[0])
        shader = Shader(path, metal)
        for word, *fields in map(str.split, lines.splitlines()):
            if word == "binding":
                shader.bindings.append(fields)
            elif word == "invocation":
                shader.invocations.append({})
            else:
                shader.invocations[-1].setdefault((word, fields[0]), []).extend(fields[1:])
        return shader

    def __post_init__(self) -> None:
        self.structs = {name: MEMBER.findall(body) for name, body in STRUCT.findall(self.metal)}
        signature = self.metal.rpartition("xlatMtlMain (")[2].partition("\n{")[0]
        self.parameters = PARAMETER.findall(signature)

    def uniforms(self) -> list[list[str]]:
        return [binding for binding in self.bindings if binding[0] == UNIFORM_KIND]

    def block(self, number: str) -> str:
        """The name under which the interpreter's side lists the contents of a buffer."""
        _, name, first, _ = [binding for binding in self.bindings
                             if binding[0] == BUFFER_KIND and int(binding[2]) <= int(number)][-1]
        is_array = f"_mtl_buffer{number} " in self.metal
        return f"{name}_{int(number) - int(first)}" if is_array else name

    def buffers(self) -> list[tuple[str, str]]:
        return [(name, number) for _, name, attribute, number in self.parameters
                if attribute == "buffer" and name not in ("_mtl_u", "_mtl_sizes")]

    def layout_checks(self) -> str:
        """The structs alone, with the claim that reflection gives their true offsets and sizes."""
        text = "".join(match[0] for match in STRUCT.finditer(self.metal))
        members = self.structs["xlatMtlShaderUniform"]
        for (_, name, _), (_, _, offset, size) in zip(members, self.uniforms(), strict=True):
            text += (f"\nstatic_assert(__builtin_offsetof(xlatMtlShaderUniform, {name}) == {offset}"
                     f" && sizeof(xlatMtlShaderUniform::{name}) == {size});")
        return "using namespace metal;\n" + text

    def driver(self) -> str:
        lines = [self.metal.replace("#include <metal_stdlib>", "")]
        for name, members in self.structs.items():
            if "_layout" not in name:
                feeds = "".join(f"feed(_s.{member});" for _, member, _ in members)
                lines.append(f"void feed({name} &_s) {{ using stand_in::feed; {feeds} }}")
        lines.append("void _run() { using stand_in::feed;")
        arguments = []
        for kind, name, attribute, _ in self.parameters:
            plain = kind.removeprefix("constant ").removeprefix("device ").removesuffix("&")
            is_buffer = attribute == "buffer" and name != "_mtl_u"
            stored = "stand_in::Buffer" if is_buffer else plain
            lines.append(f"static {stored} {name}; feed({name});")
            arguments.append(name if not is_buffer else f"{name}.words" if name == "_mtl_sizes"
                             else f"*({plain} *){name}.words")
        outputs = self.structs["xlatMtlShaderOutput"]
        lines.append(f"{'auto _o = ' if outputs else ''}xlatMtlMain({', '.join(arguments)});")
        lines += [f"stand_in::show(_o.{name});" for _, name, _ in outputs]
        lines += [f"stand_in::show({name});" for name, _ in self.buffers()]
        return "\n".join(lines) + "}"

    def arguments(self, invocation: Invocation) -> Iterator[object]:
        sizes = [0] * 32
        for kind, name, attribute, number in self.parameters:
            if name == "_mtl_u":
                for binding in self.uniforms():
                    yield from invocation["in", binding[1]]
            elif name == "_mtl_sizes":
                yield from (len(sizes), *sizes)
            elif attribute == "buffer":
                words = buffer_words(invocation["before", self.block(number)])
                sizes[int(number)] = 4 * len(words)
                yield from (len(words), *words)
            elif attribute in ("texture", "sampler"):
                length = re.search(r"^array<.* (\d+)>$", kind)
                yield from range(int(number), int(number) + (int(length[1]) if length else 1))
            else:
                names = [member for _, member, _ in self.structs.get(kind, [("", name, "")])]
                for member in names:
                    yield from values_of(invocation, "in", member) or [f"no-{member}"]

    def pairs(self, invocation: Invocation, line: str) -> Iterator[tuple[str, float, float]]:
        """Each result, as its name, the interpreter's value and Metal's."""
        *rest, discarded, stores = map(float, line.split())
        yield "discard", float(invocation["out", "_discarded"][0]), discarded
        if discarded:
            return
        if float(invocation["out", "_stores"][0]) or stores:
            yield "image stores", float(invocation["out", "_stores"][0]), stores
        results = iter(rest)
        unchecked = {name for (word, name), values in invocation.items()
                     if word == "out" and not name.startswith("_") and set(values) != {"nan"}
                     and ("in", name) not in invocation}
        for kind, name, dimensions in self.structs["xlatMtlShaderOutput"]:
            given = [next(results) for _ in range(components(kind, dimensions))]
            unchecked -= {name, name.removesuffix("_1")}
            for wanted, value in zip(values_of(invocation, "out", name) or [], given):
                yield name, float(wanted), value
        for name in sorted(unchecked):
            yield f"missing {name}", 0, math.nan
        for name, number in self.buffers():
            before = invocation["before", self.block(number)]
            words = [int(next(results)) for _ in buffer_words(before)]
            for offset, kind, wanted in triples(invocation.get(("after", self.block(number)), [])):
                value = struct.unpack(kind, struct.pack("I", words[offset // 4]))[0]
                yield f"{name} at {offset}", float(wanted), value

    def run(self, program: Path, index: int) -> None:
        passes = min(1 + len(re.findall(r"\b(?:dfdx|dfdy|fwidth)\(", self.metal)), MOST_PASSES)
        self.verdict = "compiled"
        for first in range(0, len(self.invocations), QUAD):
            quad = self.invocations[first:first + QUAD]
            text = "".join(f"{lane} {' '.join(map(str, self.arguments(invocation)))}\n"
                           for lane, invocation in enumerate(quad))
            done = subprocess.run([program], input=f"{index}\n{text * passes}", timeout=60,
                                  stdout=subprocess.PIPE, text=True, check=False)
            lines = done.stdout.splitlines()
            if done.returncode in OUT_OF_BOUNDS:
                continue
            if done.returncode or len(lines) != QUAD * passes:
                self.verdict, self.detail = "differs", f"ended early, with status {done.returncode}"
                return
            for invocation, line in zip(quad, lines[-QUAD:]):
                for name, wanted, value in self.pairs(invocation, line):
                    if not math.isfinite(wanted):
                        continue
                    if not agree(wanted, value):
                        self.verdict, self.detail = "differs", f"{name} is {value}, not {wanted}"
                        return
                    if name != "discard":
                        self.verdict = "agrees"


def agree(wanted: float, value: float) -> bool:
    return math.isclose(wanted, value, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def compile_together(shaders: list[Shader], texts: list[str], end: str, flags: list[str]) -> bool:
    """Marks the shaders that have errors, and returns whether all compiled."""
    source = '#include "host.hpp"\n' + "".join(
        f'#line 1 "shader{i}"\nnamespace shader{i} {{{text}\n}}\n' for i, text in enumerate(texts))
    done = subprocess.run([*CLANG, *flags, "-x", "c++", "-"], input=source + end, text=True,
                          stderr=subprocess.PIPE, check=False)
    for error in re.split(r"^(?=.*: error: )", done.stderr, flags=re.MULTILINE):
        if place := re.search(r"^shader(\d+):", error, re.MULTILINE):
            shader = shaders[int(place[1])]
            shader.verdict, shader.detail = "invalid", shader.detail or error[:600]
    if done.returncode and not any(shader.verdict for shader in shaders):
        raise RuntimeError(done.stderr)
    return not done.returncode


def check(shaders: list[Shader], folder: Path) -> None:
    """Gives each shader its verdict."""
    ready = [shader for shader in shaders if not shader.verdict]
    compile_together(ready, [shader.layout_checks() for shader in ready], "",
                     ["-fsyntax-only", "-DSTAND_IN_TRUE_SIZES"])
    program = folder / "shaders"
    while ready := [shader for shader in shaders if not shader.verdict]:
        table = ", ".join(f"shader{i}::_run" for i in range(len(ready)))
        end = f'#line 1 "main"\nint main() {{ stand_in::serve({{{table}}}); }}\n'
        drivers = [shader.driver() for shader in ready]
        if compile_together(ready, drivers, end, ["-o", str(program)]):
            for index, shader in enumerate(ready):
                shader.run(program, index)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument("files", nargs="+")
    parser.add_argument("-O0", dest="flags", action="append_const", const="-O0", default=[])
    parser.add_argument("--batch", type=int, default=200, help="shaders in one compilation")
    args = parser.parse_args()
    verdicts: Counter[str] = Counter()
    for first in range(0, len(args.files), args.batch):
        shaders = [Shader.load(path, args.flags) for path in args.files[first:first + args.batch]]
        with tempfile.TemporaryDirectory() as folder:
            check(shaders, Path(folder))
        for shader in shaders:
            verdicts[shader.verdict] += 1
            if shader.verdict != "agrees":
                print(shader.verdict, shader.path, shader.detail, flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    return 0 if set(verdicts) == {"agrees"} else 1


if __name__ == "__main__":
    sys.exit(main())
