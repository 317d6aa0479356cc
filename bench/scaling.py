"""Time and memory at 1, 10 and 100 times a usual size, to show that each grows linearly."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tools import SHADERS, TORUS, Failed, Tools

FACTORS = (1, 10, 100)


@dataclass
class Growth:
    title: str
    ms: list[float]
    peak_bytes: list[int]


def shader(declarations: list[str], statements: list[str]) -> str:
    return "\n".join(["#version 330", "in vec4 seed;", "out vec4 color;", *declarations,
                      "void main() {", "vec4 v = seed;", *statements, "color = v;", "}", ""])


def long_function(count: int) -> str:
    forms = ("vec4 t{i} = v.yzwx * {i}.5 + seed; v = mix(v, t{i}, seed.x);",
             "if (v.x > {i}.0) v.zw = sin(v.xy); else v.y += t{first}.z;",
             "for (int i = 0; i < 2; i++) v[i] += dot(v, t{first});",
             "while (v.w > {i}.0) v *= 0.5;")
    return shader([], [forms[i % 4].format(i=i, first=i - i % 4) for i in range(count)])


def many_functions(count: int) -> str:
    return shader([f"vec4 f{i}(vec4 a) {{ if (a.x > {i}.0) return a.wzyx; return sin(a) * {i}.5; }}"
                   for i in range(count)], [f"v += f{i}(v);" for i in range(count)])


def many_uniforms(count: int) -> str:
    return shader([f"uniform vec4 u{i};" for i in range(count)],
                  [f"v = v * u{i} + seed;" for i in range(count)])


def deep_macros(count: int) -> str:
    """Nesting has a limit, so the chains stay 20 deep and there are more of them."""
    return shader([f"#define M{i}(x) " + (f"M{i - 1}((x) + {i}.0)" if i % 20 else "sin(x)")
                   for i in range(count)], [f"v = M{i}(v);" for i in range(19, count, 20)])


PROGRAMS: list[tuple[str, Callable[[int], str], int]] = [
    ("a function of {} lines", long_function, 200),
    ("{} functions", many_functions, 50),
    ("{} uniforms", many_uniforms, 100),
    ("{} macros, nested 20 deep", deep_macros, 200),
]


def measure(tools: Tools) -> Iterator[Growth]:
    for title, write, usual in PROGRAMS:
        paths = [tools.scratch / f"{write.__name__}_{factor}.frag" for factor in FACTORS]
        for path, factor in zip(paths, FACTORS):
            path.write_text(write(usual * factor))
        compiled = tools.compile(paths, has_peer=False)
        if len(compiled) < len(paths):
            raise Failed(f"shale refuses a large case of {write.__name__}")
        yield Growth(title.format(usual), [one.ms for one in compiled],
                     [one.peak_bytes for one in compiled])

    sizes = [(round(320 * math.sqrt(factor)), round(180 * math.sqrt(factor))) for factor in FACTORS]
    frames = [tools.draw("jit", [SHADERS / "frames" / "grade.frag"], size) for size in sizes]
    meshes = [tools.draw("jit", TORUS, triangles=20_000 * factor) for factor in FACTORS]
    for title, drawn in ("a frame of 320x180", frames), ("20,000 triangles", meshes):
        yield Growth(title, [one["jit"].steady_ms for one in drawn],
                     [one["jit"].peak_bytes for one in drawn])
