"""Random control flow through the vec4 back end, for each kind of hardware.

Each program is written in GLSL and in Python at once.  Its numbers are small and whole, so the
vec4 machine must give exactly what Python does.  `vec4_test.py COUNT` tries more programs."""

from __future__ import annotations

import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

VARIABLES = ["a", "b", "c", "t[0]", "t[1]", "t[2]"]
OPERATIONS = ["({} + {})", "({} - {})", "({} * {})", "(-{} + {})", "max({}, {})"]
HEADER = "uniform vec4 u[3];\nvec4 a, b, c, t[3];\n"


class Both(NamedTuple):
    glsl: str
    python: str


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.counters: list[str] = []
        self.may_call = False

    def index(self) -> Both:
        x = self.scalar(0)
        return Both(f"int(clamp({x.glsl}, 0.0, 2.0))", f"min(max({x.python}, 0), 2)")

    def place(self, arrays: str) -> Both:
        if self.random.random() < 0.8:
            name = self.random.choice(VARIABLES)
            return Both(name, name)
        array, index = self.random.choice(arrays), self.index()
        return Both(f"{array}[{index.glsl}]", f"{array}[{index.python}]")

    def vector(self, size: int, depth: int) -> Both:
        """In Python, a list."""
        kind = self.random.randrange(6) if depth else 0
        if kind == 0:
            place = self.place("tu") if depth else Both(*[self.random.choice(VARIABLES)] * 2)
            picks = self.random.choices(range(4), k=size)
            letters = "".join("xyzw"[i] for i in picks)
            return Both(f"{place.glsl}.{letters}", f"[{place.python}[i] for i in {picks}]")
        if kind == 1 and size > 1:
            x, y = self.scalar(depth - 1), self.vector(size - 1, depth - 1)
            return Both(f"vec{size}({x.glsl}, {y.glsl})", f"([{x.python}] + {y.python})")
        x, y = self.vector(size, depth - 1), self.vector(size, depth - 1)
        form = self.random.choice(OPERATIONS)
        return Both(form.format(x.glsl, y.glsl),
                    f"[{form.format('x', 'y')} for x, y in zip({x.python}, {y.python})]")

    def scalar(self, depth: int) -> Both:
        kind = self.random.randrange(5)
        if kind == 0:
            text = self.random.choice([*self.counters, "1", "2", "-3"])
            return Both(f"float({text})", f"({text})")
        if kind == 1 and depth:
            x, y = self.vector(3, 0), self.vector(3, 0)
            return Both(f"dot({x.glsl}, {y.glsl})",
                        f"sum(x * y for x, y in zip({x.python}, {y.python}))")
        x = self.vector(1, depth)
        return Both(x.glsl, f"{x.python}[0]")

    def assignment(self) -> Both:
        picks = self.random.sample(range(4), self.random.randint(1, 4))
        place, value = self.place("t"), self.vector(len(picks), self.random.randrange(3))
        low, high = self.random.choice([(-7, 7), (-7, 7), (0, 1)])
        letters = "".join("xyzw"[i] for i in picks)
        text = value.glsl if "(" not in value.glsl else f"clamp({value.glsl}, {low}.0, {high}.0)"
        bounds = (low, high) if "(" in value.glsl else (-7, 7)
        return Both(f"{place.glsl}.{letters} = {text};\n",
                    f"put({place.python}, {picks}, {value.python}, *{bounds})\n")

    def block(self, depth: int, may_jump: bool = True) -> Both:
        parts = [self.statement(depth) for _ in range(self.random.randint(1, 3))]
        if may_jump and self.random.random() < 0.3:
            jump = self.random.choice(["return"] + ["break", "continue"] * 2 * len(self.counters))
            parts.append(Both(f"{jump};\n", f"{jump}\n"))
        lines = "".join(part.python for part in parts).splitlines(keepends=True)
        return Both("{\n" + "".join(part.glsl for part in parts) + "}\n",
                    "".join(" " + line for line in lines))

    def loop(self, depth: int) -> Both:
        i, rounds = f"i{depth}", self.random.randint(1, 3)
        self.counters.append(i)
        body = self.block(depth - 1)
        self.counters.pop()
        head = self.random.choice([f"for (int {i} = 1; {i} <= {rounds}; {i}++)",
                                   f"for (int {i} = 0; {i}++ < {rounds};)"])
        return Both(f"{head} {body.glsl}", f"for {i} in range(1, {rounds + 1}):\n{body.python}")

    def statement(self, depth: int) -> Both:
        kind = self.random.randrange(8) if depth else 0
        if kind == 1 and self.may_call:
            return Both("helper();\n", "helper()\n")
        if kind < 3:
            return self.assignment()
        if kind < 5:
            return self.loop(depth)
        x, y, then = self.scalar(1), self.scalar(0), self.block(depth - 1)
        relation = self.random.choice(["<", ">=", "!=", ">"])
        otherwise = self.block(depth - 1) if kind == 5 else Both("{}\n", " pass\n")
        return Both(f"if ({x.glsl} {relation} {y.glsl}) {then.glsl}else {otherwise.glsl}",
                    f"if {x.python} {relation} {y.python}:\n{then.python}else:\n{otherwise.python}")


def put(vector: list[int], picks: list[int], values: list[int], low: int, high: int) -> None:
    for pick, value in zip(picks, values):
        vector[pick] = min(max(value, low), high)


def run_in_python(code: str, uniforms: list[list[int]]) -> list[list[int]]:
    a, b, c, *t = state = [list(vector) for vector in uniforms * 2]
    names: dict[str, Any] = {"put": put, "u": uniforms, "a": a, "b": b, "c": c, "t": t}
    exec(code + "work()", names)
    return state


def shader_test(seed: int) -> str:
    writer = Writer(seed)
    helper = writer.block(2, may_jump=False)
    writer.may_call = True
    work = writer.block(3, may_jump=False)
    start = "".join(f"{name} = u[{i % 3}];\n" for i, name in enumerate(VARIABLES))
    check = " && ".join(f"{name} == want[{i}]" for i, name in enumerate(VARIABLES))
    code = (f"{HEADER}uniform vec4 want[6];\nvoid helper() {helper.glsl}void work() {work.glsl}"
            f"vec4 verdict() {{\n{start}work();\nreturn vec4({check});\n}}\n")
    vertex, fragment = (code, "") if seed % 2 else ("", code)
    text = (f"[require]\nGLSL >= 1.20\nSIZE 2 2\n[vertex shader]\n{vertex}"
            "void main() { gl_Position = gl_Vertex; "
            f"gl_FrontColor = {'verdict()' if vertex else 'vec4(0)'}; }}\n"
            f"[fragment shader]\n{fragment}"
            f"void main() {{ gl_FragColor = {'verdict()' if fragment else 'gl_Color'}; }}\n"
            "[test]\n")
    python = f"def helper():\n{helper.python}def work():\n{work.python}"
    for _ in range(4):
        uniforms = [[writer.random.randint(-3, 3) for _ in range(4)] for _ in range(3)]
        wanted = run_in_python(python, uniforms)
        for name, vectors in (("u", uniforms), ("want", wanted)):
            for i, vector in enumerate(vectors):
                text += f"uniform vec4 {name}[{i}] {' '.join(map(str, vector))}\n"
        text += "draw rect -1 -1 2 2\nprobe all rgba 1 1 1 1\n"
    return text


def main() -> int:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 24
    misses = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{seed}.shader_test") for seed in range(count)]
        for seed, path in enumerate(paths):
            path.write_text(shader_test(seed))
        for level in ((), ("-O0",)):
            for hardware in ("full", "no-loops", "arb"):
                lines = subprocess.run(["vec4_machine", *level, hardware, *map(str, paths)],
                                       stdout=subprocess.PIPE, text=True).stdout.splitlines()
                lines += ["no result"] * (count - len(lines))
                # Unoptimized, a loop's counter is in memory, where a branch can hide its bound.
                may_refuse = level and hardware != "full"
                misses += [f"{hardware} {level}: {line}" for line in lines
                           if not line.startswith("pass ")
                           and not (may_refuse and line.startswith("refused "))]
    print("\n".join(misses))
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
