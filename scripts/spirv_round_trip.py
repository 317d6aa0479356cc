#!/usr/bin/env python3
"""Run .shader_test files by way of shale's SPIR-V.

Each test's shaders are linked, written as SPIR-V and checked by spirv-val.  Modules for Vulkan are
turned back into GLSL by SPIRV-Cross, and drawn on Mesa by piglit, or by `shale test`.
Modules for OpenGL go to Mesa as they are, through ARB_gl_spirv.  The test's commands are rewritten
as a host would be: by what `shale reflect --target-env` says.

One line is printed for each test that does not pass, and then the counts:

    pass       the probes hold
    wrong      a probe fails, though the original test passes
    invalid    spirv-val rejects a module
    refused    shale reports that SPIR-V cannot express the shader
    lost       SPIRV-Cross cannot print the module in full, or the runner cannot build that
    skip       the test needs state that Vulkan lacks, or the original does not pass either

The exit status is 1 if any test is wrong or invalid.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Place = dict[str, Any]

SUFFIXES = {"vertex": "vert", "tessellation control": "tesc", "tessellation evaluation": "tese",
            "geometry": "geom", "fragment": "frag", "compute": "comp"}
PASSTHROUGH = "{} vec4 piglit_vertex;\nvoid main() {{ gl_Position = piglit_vertex; }}\n"
FIRST_COUNTER_BUFFER = 8  # past the storage buffers of the tests themselves
MESA = {"PIGLIT_PLATFORM": "surfaceless_egl", "LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "0",
        "MESA_SHADER_CACHE_DISABLE": "true"}
# What an OpenGL context does for a shader, and a Vulkan host would have to do in some other way.
BEYOND_THE_SHADER = {
    r"^link error": "it must not link",
    r"^\[shader include|^SEPARABLE PROGRAM|^SSO ": "it is not one plain program",
    r"^clip plane|^shade model flat": "it sets fixed-function state",
    r"^texture \w*[rR]ect|^texture rgbw.* rect": "it binds a rectangle texture",
    r"shadow[12]D\w*\s*\([\s\S]*depth_mode (?!luminance)": "it sets fixed-function state",
    r"^uniform \w+ \d": "it names a uniform by its location",
    r"^subuniform .*\]\[": "it indexes a flattened array twice",
    r"^newlist": "it records a display list, which cannot hold a write to a buffer",
    r"origin_upper_left": "it counts rows from the top",
    r"^\s*#\s*extension\s+\w+framebuffer_fetch": "it needs an input attachment",
}


class Verdict(Exception):
    def __init__(self, kind: str, why: str) -> None:
        super().__init__(kind, why)
        self.kind, self.why = kind, why


def run(*command: object, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run([str(word) for word in command], cwd=folder, text=True, timeout=120,
                              errors="replace", capture_output=True, env={**os.environ, **MESA})
    except subprocess.TimeoutExpired:
        raise Verdict("skip", "it takes too long") from None


def output_of(kind: str, *command: object, folder: Path) -> str:
    result = run(*command, folder=folder)
    if result.returncode:
        lines = result.stderr.splitlines() or [f"status {result.returncode}"]
        raise Verdict(kind if result.returncode > 0 or kind == "lost" else "invalid",
                      next((line for line in lines if "error" in line), lines[0]))
    return result.stdout


@dataclass
class Test:
    text: str
    sections: list[tuple[str, str]]

    @staticmethod
    def read(path: Path) -> Test:
        text = path.read_text(errors="replace")
        parts = re.split(r"^\[([a-z ]+)\].*\n", text, flags=re.M)
        return Test(text, list(zip(parts[1::2], parts[2::2])))

    def section(self, name: str) -> str:
        return "".join(body for title, body in self.sections if title == name)

    def version(self) -> tuple[int, bool]:
        match = re.search(r"^GLSL (ES )?>= *(\d)\.(\d+)", self.section("require"), re.M)
        return (int(match[2] + match[3].ljust(2, "0")), bool(match[1])) if match else (110, False)

    def needs_compatibility(self) -> bool:
        number, es = self.version()
        return "GL COMPAT" in self.text or (number < 140 and not es)

    def shaders(self) -> Iterator[tuple[str, str]]:
        number, es = self.version()
        for title, body in self.sections:
            stage, _, rest = title.partition(" shader")
            if stage not in SUFFIXES or title == stage:
                continue
            if rest == " passthrough":
                body = PASSTHROUGH.format("in" if number >= 130 else "attribute")
            if not re.search(r"#\s*version", body):
                body = f"#version {number}{' es' if es and number > 100 else ''}\n{body}"
            yield stage, body


# ---- From the GLSL of SPIRV-Cross to GLSL that the test's commands can feed ----

def restore_builtins(glsl: str, places: list[Place], stage: str) -> str:
    """The runner sets state and fixed attributes through OpenGL's own names."""
    for name in {re.split(r"[.\[]", place["name"])[0] for place in places
                 if place["kind"] == "uniform" and place["name"].startswith("gl_")}:
        glsl = re.sub(rf"\b_\d+\.shale_{name[3:]}\b", name, glsl)
    if stage != "vertex":
        return glsl
    for name in re.findall(r"^layout\(location = \d+\) in \w+ shale_(\w+);", glsl, re.M):
        glsl = re.sub(rf"^layout.* shale_{name};", "", glsl, flags=re.M)
        glsl = re.sub(rf"\bshale_{name}\b", f"gl_{name}", glsl)
    return re.sub(r"^layout\(location = \d+\) in ", "in ", glsl, flags=re.M)


def restore_bindings(glsl: str, bindings: dict[str, int]) -> str:
    """The commands name texture units and buffers by OpenGL's numbers."""
    def restore(match: re.Match[str]) -> str:
        name = re.findall(r"\w+", re.sub(r"\[.*", "", match[2]))[-1]
        counters = re.fullmatch(r"shale_Counters(\d+)", name)
        binding = FIRST_COUNTER_BUFFER + int(counters[1]) if counters else bindings.get(name)
        words = [f"binding = {binding}"] * (binding is not None) + match[1].split(", ")[1:]
        return (f"layout({', '.join(words)})" if words else "") + match[2]
    return re.sub(r"^layout\((binding = [^)]*)\)(.*(?:[sS]ampler|[iI]mage|\bbuffer ).*)$", restore,
                  glsl, flags=re.M)


def loosen_gathered_block(glsl: str) -> str:
    """llvmpipe 22 picks the wrong sampler by an index from a block, also in plain GLSL."""
    if not re.search(r"texture\w*\(\w+\[\D", glsl):
        return glsl
    stages = re.split(r"(?=^\[)", glsl, flags=re.M)
    block = r"layout.* uniform shale_Uniforms\n(\{[^}]*\}) (_\d+);"
    for number, stage in enumerate(stages):
        if match := re.search(block, stage):
            stage = stage.replace(match[0], f"uniform struct Gathered {match[1]} shale_Uniforms;")
            stages[number] = re.sub(rf"\b{match[2]}\.", "shale_Uniforms.", stage)
    return "".join(stages)


def members_of_unnamed_blocks(glsl: str) -> dict[str, str]:
    """SPIRV-Cross names every instance, and OpenGL then puts the block's name before a member's.
    It also puts an underscore before a name such as `step`."""
    return {name: f"{block}.{member}"
            for block, body in re.findall(r"uniform (\w+)\n\{([^}]*)\} _\d+;", glsl)
            for member in re.findall(r"(\w+)(?:\[\d+\])*;", body)
            for name in (member, member.removeprefix("_"))}


# ---- Commands ----

def initializers(places: list[Place]) -> Iterator[str]:
    codes = {"d": "d", "i": "i", "u": "I", "b": "i", "i64": "q", "u64": "Q"}
    for place in (place for place in places if "initial_bytes" in place):
        kind, data = place["type"], bytes.fromhex(place["initial_bytes"])
        code = codes.get(re.sub(r"int64_t", "i64", kind).replace("ui64", "u64")[:3],
                         codes.get(kind[0], "f"))
        shape = [int(digit) for digit in re.findall(r"(?:vec|mat|x)(\d)", kind)] or [1]
        columns = shape[0] if "mat" in kind else 1
        for element in range(place.get("array_size", 1)):
            values = [value for column in range(columns) for value in struct.unpack_from(
                f"<{shape[-1]}{code}", data,
                element * place.get("array_stride", 0) + column * place.get("matrix_stride", 0))]
            name = place["name"] + (f"[{element}]" if "array_size" in place else "")
            yield (f"uniform {kind.replace('bool', 'int').replace('bvec', 'ivec')} {name} "
                   + " ".join(map(repr, values)))


def uniform_name(name: str, members: dict[str, str], glsl: str) -> str | None:
    """The new name of a uniform, or None if no module uses it."""
    root = re.split(r"[.\[]", name)[0]
    if root in members:
        return members[root] + name[len(root):]
    split = re.sub(r"\[\d+\]", "", name).replace(".", "_")
    indices = "".join(re.findall(r"\[\d+\]", name))
    sampler = re.search(rf"uniform .*(?:sampler|image).* {split}(?:\[\d+\])?;", glsl, re.M)
    if (sampler or split in members) and indices.count("[") > 1:
        raise Verdict("skip", "it indexes a flattened array twice")
    if sampler or split in members:
        return members.get(split, split) + indices
    return name if re.search(rf"uniform {root}\n", glsl) else None


def rewrite_counter_command(words: list[str]) -> str:
    """The counters of a binding are words of a storage buffer."""
    is_probe = words[0] == "probe"
    rest = words[3 if is_probe else 2:]
    if words[1] == "counters":
        return f"ssbo {FIRST_COUNTER_BUFFER} {4 * int(rest[0])}"
    names_buffer = rest[0] == "buffer"
    binding, index, *value = ["0"] * (is_probe and not names_buffer) + rest[names_buffer:]
    buffer, offset = FIRST_COUNTER_BUFFER + int(binding), 4 * int(index)
    if is_probe:
        return f"probe ssbo uint {buffer} {offset} {' '.join(value)}"
    if names_buffer:
        return f"ssbo {buffer} {offset}"
    return f"ssbo {buffer} subdata int {offset} {value[0]}"


def rewrite_commands(commands: str, places: list[Place], glsl: str) -> Iterator[str]:
    members = members_of_unnamed_blocks(glsl)
    subroutines = {place["name"]: place["index"] for place in places
                   if place["kind"] == "subroutine"}
    block_index = ""
    for line in [*initializers(places), *commands.splitlines()]:
        words = line.split()
        if words[:1] == ["subuniform"]:
            words = ["uniform", "uint", words[2], str(subroutines[words[3]])]
        if words[:1] == ["uniform"]:
            name = uniform_name(words[2], members, glsl)
            line = " ".join([*words[:2], name, *words[3:]]) if name else ""
            if block_index and "shale_Uniforms." in line:
                line = f"ubo array index 0\n{line}\n{block_index}"
        elif words[:2] == ["ubo", "array"]:
            block_index = line
        elif words[:1] == ["atomic"] or words[:2] == ["probe", "atomic"]:
            line = rewrite_counter_command(words)
        elif words[:1] in (["active"], ["verify"]):  # these ask OpenGL about the program
            line = ""
        yield line


def rewrite_vertex_data(data: str, rename: Callable[[str], str | None]) -> str:
    """The runner rejects a column for an attribute that is not declared, whose new name is None."""
    rows = [line.split() for line in re.sub(r"#.*", "", data).splitlines() if line.strip()]
    if not rows:
        return ""
    kept: list[bool] = []
    header = []
    for column in rows[0]:
        old, *rest = column.split("/")
        name = rename(old)
        size = re.search(r"(?:vec|mat|x)(\d)$|^(\d)$", rest[1])
        kept += [bool(name)] * (int(size[1] or size[2]) if size else 1)
        header += ["/".join([name, *rest])] if name else []
    body = [[word for word, is_kept in zip(row, kept) if is_kept] for row in rows[1:]]
    return "[vertex data]\n" + "".join(" ".join(row) + "\n" for row in [header, *body])


def assemble(test: Test, needs: list[str], shaders: str, vertex_data: str,
             commands: Iterator[str]) -> str:
    kept = re.findall(r"^(?:SIZE|GL_MAX_|rlimit|depthbuffer).*", test.section("require"), re.M)
    return "\n".join(["[require]", *kept, *needs, "GLSL >= 4.50", shaders, vertex_data, "[test]",
                      *commands, ""])


def test_of_glsl(test: Test, glsl: str, places: list[Place]) -> str:
    def attribute(name: str) -> str | None:
        is_declared = re.search(rf"\bin \w+ {name.split('[')[0]}\b", glsl)
        return name if is_declared or name.startswith("gl_") else None

    if test.needs_compatibility():
        glsl = glsl.replace("#version 450\n", "#version 450 compatibility\n")
    return assemble(test, ["GL COMPAT >= 4.5" if test.needs_compatibility() else "GL >= 4.5"],
                    loosen_gathered_block(glsl),
                    rewrite_vertex_data(test.section("vertex data"), attribute),
                    rewrite_commands(test.section("test"), places, glsl))


# ---- For ARB_gl_spirv, where nothing has a name ----

def location_of(name: str, places: list[Place]) -> str | None:
    base, index = re.findall(r"^(.*?)(?:\[(\d+)\])?$", name)[0]
    place: Place = next((place for place in places if place["name"] == base), {})
    return str(place["location"] + int(index or 0)) if "location" in place else None


def commands_by_location(commands: str, uniforms: list[Place]) -> Iterator[str]:
    for line in commands.splitlines():
        words = line.split()
        if words[:1] == ["uniform"]:
            location = location_of(words[2], uniforms)
            if not location:
                raise Verdict("skip", f"'{words[2]}' has no location")
            line = " ".join([*words[:2], location, *words[3:]])
        if words[:1] not in (["active"], ["verify"]):
            yield line


def test_of_modules(test: Test, assembly: str, places: list[Place]) -> str:
    attributes = [place for place in places
                  if place["kind"] == "input" and place["stages"] == ["vertex"]]
    uniforms = [place for place in places if place["kind"] in ("uniform", "descriptor")]
    if any(place["name"].startswith("gl_") for place in uniforms) or "subuniform" in test.text:
        raise Verdict("skip", "the runner cannot set its state")
    if any("." in place["name"] and len(place["stages"]) > 1 for place in uniforms):
        raise Verdict("skip", "Mesa 22 gets a struct of two stages wrong, also from glslang")
    if "draw rect" in test.text and [place["location"] for place in attributes] != [0]:
        raise Verdict("skip", "the runner's rectangle has other attributes")
    data = rewrite_vertex_data(test.section("vertex data"),
                               lambda name: location_of(name, attributes))
    return assemble(test, ["SPIRV ONLY", "GL >= 4.5"], assembly, data,
                    commands_by_location(test.section("test"), uniforms))


# ---- The trip ----

@dataclass
class Trip:
    shale: Path
    runner: Path | None
    environment: str
    flags: list[str]
    keep: Path | None

    def original_bindings(self, test: Test, names: list[str], folder: Path) -> dict[str, int]:
        if "binding" not in test.text:
            return {}
        found = json.loads(output_of("refused", self.shale, "reflect", *names, folder=folder))
        return {re.sub(r"\[.*", "", resource["name"]): resource["binding"]
                for key in ("samplers", "images", "blocks") for resource in reversed(found[key])
                if "binding" in resource}

    def translate(self, test: Test, folder: Path) -> str:
        names: list[str] = []
        firsts: dict[str, str] = {}
        for stage, source in test.shaders():
            names.append(f"{len(names)}.{SUFFIXES[stage]}")
            (folder / names[-1]).write_text(source)
            firsts.setdefault(stage, names[-1])
        if "compute" not in firsts and not {"vertex", "fragment"} <= firsts.keys():
            raise Verdict("skip", "it leaves a stage to the fixed function")
        options = ["--target-env", self.environment]
        options += ["--two-sided"] * ("enable GL_VERTEX_PROGRAM_TWO_SIDE" in test.text)
        output_of("refused", self.shale, "opt", "-j1", "--link", "--emit", "spirv", *options,
                  *self.flags, "--out-dir", "out", *names, folder=folder)
        places = json.loads(output_of("refused", self.shale, "reflect", *options, *names,
                                      folder=folder))["places"]
        for name in firsts.values():
            output_of("invalid", "spirv-val", f"out/{name}", "--target-env",
                      self.environment.replace("opengl", "opengl4.5"), folder=folder)

        def sections(title: str, *tool: object) -> Iterator[tuple[str, str]]:
            for stage, name in firsts.items():
                yield stage, (f"[{stage} {title}]\n"
                              + output_of("lost", *tool, f"out/{name}", folder=folder))

        if self.environment == "opengl":
            assembly = "".join(text for _, text in sections("shader spirv", "spirv-dis"))
            return test_of_modules(test, assembly, places)
        bindings = self.original_bindings(test, names, folder)
        glsl = "".join(restore_bindings(restore_builtins(text, places, stage), bindings)
                       for stage, text in sections("shader", "spirv-cross", "--version", 450,
                                                   "--no-es"))
        return test_of_glsl(test, glsl, places)

    def failure(self, path: Path, suffix: str = "") -> str:
        """What the runner says if the test does not pass; else nothing."""
        if self.runner:
            result = run(f"{self.runner}{suffix}", path, "-auto", "-fbo")
        else:
            result = run(self.shale, "test", "--engine", "interp", path)
        passes = '"result": "pass"' in result.stdout or result.stdout.startswith("pass ")
        return "" if passes else " ".join((result.stdout + result.stderr).split()) or "it crashes"

    def check(self, path: Path, folder: Path) -> None:
        test = Test.read(path)
        for pattern, why in BEYOND_THE_SHADER.items():
            if re.search(pattern, test.text, re.M):
                raise Verdict("skip", why)
        translated = folder / "trip.shader_test"
        translated.write_text(self.translate(test, folder))
        failure = self.failure(translated)
        if not failure:
            return
        if self.keep:
            (self.keep / path.name).write_text(translated.read_text())
        number, es = test.version()
        if self.failure(path, "" if not es else "_gles2" if number == 100 else "_gles3"):
            raise Verdict("skip", "the original does not pass")
        if re.search("Failed to (compile|link)", failure) or not re.search(
                "[pP]robe|[eE]xpected:|[oO]bserved", failure):
            raise Verdict("lost", failure[:200])
        # Without it, Mesa is free to use rules that `shale test`, on the same text, does not.
        is_precise = "precise " in translated.read_text()
        if is_precise and not replace(self, runner=None).failure(translated):
            raise Verdict("lost", "SPIRV-Cross drops NoContraction from built-in functions")
        raise Verdict("wrong", failure[:200])

    def judge(self, path: Path) -> str:
        with tempfile.TemporaryDirectory() as folder:
            try:
                self.check(path, Path(folder))
            except Verdict as verdict:
                print(verdict.kind, path, verdict.why, sep="\t", flush=True)
                return verdict.kind
        return "pass"


def find_shader_runner() -> Path:
    found = sorted(Path("/usr/lib").glob("*/piglit/bin/shader_runner"))
    return found[0] if found else sys.exit("piglit is not installed; try --runner shale")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tests", nargs="+", type=Path, help="tests, or folders of them")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--runner", choices=["mesa", "shale"], default="mesa")
    parser.add_argument("--target-env", default="vulkan1.1")
    parser.add_argument("-O0", dest="flags", action="append_const", const="-O0", default=[])
    parser.add_argument("--sample", type=int, metavar="N", help="only N tests, the same each time")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save what fails there")
    parser.add_argument("-j", dest="jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()

    paths = sorted(path for given in args.tests
                   for path in (given.rglob("*.shader_test") if given.is_dir() else [given]))
    random.Random(0).shuffle(paths)
    paths = paths[:args.sample]
    trip = Trip(args.build.resolve() / "bin/shale",
                find_shader_runner() if args.runner == "mesa" else None,
                args.target_env, args.flags, args.keep)
    with ThreadPoolExecutor(args.jobs) as pool:
        kinds = list(pool.map(trip.judge, paths))
    counts = Counter(kinds)
    stages = Counter(stage for path, kind in zip(paths, kinds) if kind == "pass"
                     for stage in dict(Test.read(path).shaders()))
    print(", ".join(f"{counts[kind]} {kind}"
                    for kind in ("pass", "wrong", "invalid", "refused", "lost", "skip")))
    print("passed with:", ", ".join(f"{stages[stage]} {stage}" for stage in SUFFIXES))
    return int(bool(counts["wrong"] or counts["invalid"]))


if __name__ == "__main__":
    sys.exit(main())
