// The package's methods, and what they do with bad input.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { type Failure, includeFiles, load, readSource, type Source } from "shale-glsl";
import { scratchFolder, WEB, writeFiles } from "./support.ts";

const shale = await load();

function fragment(text: string): Source {
  return { name: "a.frag", text };
}

const TINT = fragment(`uniform vec4 tint;
float twice(float x) { return x + x; }
void main() { gl_FragColor = tint * twice(0.25); }`);
const TINT_OUTPUT = shale.optimize(TINT).code;

/** The job fails as described, and the compiler works as before. */
function refuses(failure: Failure, message: RegExp, job: () => unknown): void {
  assert.throws(job, { name: "ShaleError", failure, message });
  assert.equal(shale.optimize(TINT).code, TINT_OUTPUT);
}

test("the module is under 400 KB gzipped, and needs nothing of a system", () => {
  const bytes = readFileSync(join(WEB, "dist/shale.wasm"));
  const size = gzipSync(bytes, { level: 9 }).length;
  assert.ok(size < 400_000, `it has ${size} bytes`);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
  assert.deepEqual(imports.map(({ name }) => name).sort(), ["catch", "include", "throw"]);
});

test("the package has the library's version", () => {
  assert.equal(shale.version, JSON.parse(readFileSync(join(WEB, "package.json"), "utf8")).version);
});

test("check gives each message with its place", () => {
  assert.deepEqual(shale.check(TINT), { ok: true, diagnostics: [], log: "" });
  const { ok, diagnostics, log } = shale.check(fragment("/* é */ float x = tint;"));
  assert.equal(ok, false);
  assert.deepEqual(
    diagnostics.map((each) => [each.severity, each.file, each.line, each.column, each.end_column]),
    [["error", "a.frag", 1, 20, 24]],
  );
  assert.match(log, /^a\.frag:1:20: error: .*'tint'.*\n.*é/);
});

test("check goes on after a wrong source, and links if asked", () => {
  const wrong = ["a.vert", "b.frag"].map((name) => ({ name, text: "int x = y;" }));
  assert.deepEqual(
    shale.check(wrong).diagnostics.map(({ file }) => file),
    ["a.vert", "b.frag"],
  );
  const apart = [
    { name: "a.vert", text: "varying vec2 v; void main() { v = vec2(0); gl_Position = vec4(0); }" },
    { name: "a.frag", text: "varying vec4 v; void main() { gl_FragColor = v; }" },
  ];
  assert.equal(shale.check(apart).ok, true);
  assert.equal(shale.check(apart, { link: true }).ok, false);
});

test("the options say what a source with no #version or no stage is", () => {
  const bare = fragment("precision mediump float; void main() { gl_FragColor = vec4(1.0); }");
  assert.equal(shale.check(bare).ok, false);
  for (const options of [
    { webgl: true },
    { defaultVersion: 100 },
    { defaultVersion: "100es" },
  ] as const)
    assert.equal(shale.check(bare, options).ok, true);
  refuses("argument", /like 100es/, () => shale.check(bare, { defaultVersion: 1.5 }));
  const toy = { name: "toy.glsl", text: "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }" };
  assert.match(shale.minify(toy, { shadertoy: true }).code, /iTime;.*void main\(/);
});

test("an include may part its folders with backslashes", () => {
  const folder = scratchFolder();
  writeFiles(folder, { "lib/red.glsl": "const vec4 RED = vec4(1, 0, 0, 1);" });
  const source = fragment('#include "lib\\red.glsl"\nvec4 color = RED;');
  assert.equal(shale.check(source, { include: includeFiles([folder]) }).ok, true);
});

test("warnings can be switched off, or made errors", () => {
  const source = fragment("void main() { float spare; gl_FragColor = vec4(1.0); }");
  assert.equal(shale.optimize(source).diagnostics[0]?.warning, "unused-variable");
  assert.deepEqual(shale.check(source, { warnings: { all: false } }).diagnostics, []);
  assert.equal(shale.check(source, { warningsAreErrors: true }).ok, false);
});

test("optimize counts the work, and takes macros and constants", () => {
  const { code, statistics } = shale.optimize(TINT, { statistics: true });
  assert.match(code, /tint \* 0\.5/);
  assert.deepEqual([statistics?.before.arithmetic, statistics?.after.arithmetic], [5, 4]);
  assert.match(shale.optimize(TINT, { optimize: false }).code, /twice/);
  assert.match(shale.optimize(TINT, { defines: { tint: "hue" } }).code, /uniform vec4 hue/);
  const specialize = { tint: [2, 4, 6, 8] };
  assert.match(shale.optimize(TINT, { specialize }).code, /vec4\(1\.0, 2\.0, 3\.0, 4\.0\)/);
});

test("translate tells what has moved", () => {
  const { code, moves } = shale.translate(TINT, { to: "300es" });
  assert.match(code, /^#version 300 es\n/);
  assert.match(moves ?? "", /gl_FragColor/);
  refuses("argument", /unknown target 'hlsl'.*metal/, () =>
    shale.translate(TINT, { to: "hlsl" as never }),
  );
});

test("Vulkan GLSL is reflected with its sets", () => {
  const source = fragment(
    "#version 450\nlayout(set = 2, binding = 1) uniform sampler2D image;\nvoid main() {}",
  );
  assert.equal(shale.check(source).ok, false);
  assert.equal(shale.reflect(source, { vulkan: true }).samplers[0]?.set, 2);
});

test("a name that tells no stage needs one", () => {
  assert.deepEqual(
    ["A.VSH", "b.comp.glsl", "c.glsl"].map((name) => shale.stageOf(name)),
    ["vertex", "compute", undefined],
  );
  refuses("argument", /stage of 'c' is not clear/, () => shale.check({ ...TINT, name: "c" }));
  assert.equal(shale.check({ ...TINT, name: "c", stage: "fragment" }).ok, true);
});

test("includes are read from files as people save them, once each", () => {
  const folder = scratchFolder();
  writeFiles(folder, {
    "a.frag":
      '\ufeff#include "near.glsl"\r\n#include <far.glsl>\r\nvoid main() { gl_FragColor = vec4(A + B); }\0',
    "near.glsl": Buffer.from('\ufeff#include "lib/../lib/far.glsl"\n#define A 1.0\n', "utf16le"),
    "lib/far.glsl": Buffer.from("#pragma once\n// caf\xe9\nconst float B = 2.0;\n", "latin1"),
  });
  const source = readSource(join(folder, "a.frag"));
  const { code } = shale.optimize(source, { include: includeFiles([join(folder, "lib")]) });
  assert.match(code, /vec4\(3\.0\)/);
  refuses("shader", /far\.glsl/, () => shale.optimize(source, { include: includeFiles() }));
});

test("an includer may throw, and may use the compiler", () => {
  const source = fragment('#include "x"\n');
  const trouble = new Error("the disk is on fire");
  const throwing = () => {
    throw trouble;
  };
  assert.throws(() => shale.check(source, { include: throwing }), trouble);
  const nesting = () => {
    assert.equal(shale.check(source).ok, false);
    return { name: "x", text: shale.minify(TINT).code };
  };
  assert.equal(shale.optimize(source, { include: nesting }).code, TINT_OUTPUT);
  const late = (async () => TINT) as never;
  refuses("argument", /at once/, () => shale.check(source, { include: late }));
});

test("wrong arguments are named", () => {
  refuses("argument", /'name' and 'text'/, () => shale.check("void main() {}" as never));
  refuses("argument", /'name' and 'text'/, () =>
    shale.draw(undefined as never, { width: 1, height: 1 }),
  );
  refuses("argument", /no source/, () => shale.check([]));
  refuses("argument", /unknown stage 'pixel'/, () =>
    shale.check({ ...TINT, stage: "pixel" as never }),
  );
  refuses("argument", /did you mean 'MaxDrawBuffers'/, () =>
    shale.check(TINT, { limits: { MaxDrawBufers: 1 } }),
  );
  refuses("argument", /unroll is -1/, () => shale.optimize(TINT, { unroll: -1 }));
  refuses("argument", /width is 0\.5/, () => shale.draw(TINT, { width: 0.5, height: 1 }));
  refuses("argument", /tnit/, () =>
    shale.draw(TINT, { width: 1, height: 1, uniforms: { tnit: 1 } }),
  );
});

test("a limit is an ordinary error, however often and however deep it is met", () => {
  const deep = fragment(`float x = ${"(".repeat(1_000_000)}`);
  refuses("shader", /nest/i, () => shale.optimize(deep));
  // Each would lose a part of C's stack if the unwinding did not give it back.
  const nested = fragment(`float x = ${"(".repeat(2000)}`);
  for (let round = 0; round < 500; round++) assert.equal(shale.check(nested).ok, false);
  refuses("shader", /MaxSourceSize/, () => shale.optimize(TINT, { limits: { MaxSourceSize: 10 } }));
});

const LONG_SUM = fragment(
  `uniform vec4 u; void main() { gl_FragColor = u${" + u".repeat(100_000)}; }`,
);

test("long flat input is not deep input", () => {
  assert.match(shale.optimize(LONG_SUM).code, /gl_FragColor/);
});

test("running out of memory is an ordinary error", () => {
  for (const MaxMemoryMegabytes of [1, 2, 4, 8, 16])
    refuses("memory", /memory/i, () =>
      shale.optimize(LONG_SUM, { limits: { MaxMemoryMegabytes } }),
    );
});

test("so is memory that the host will not give", () => {
  const script = `import { load } from "shale-glsl";
    const shale = await load();
    for (const terms of [100_000, 10_000_000, 1]) {
      const text = "uniform vec4 u; void main() { gl_FragColor = u" + " + u".repeat(terms) + "; }";
      try {
        console.log(shale.optimize({ name: "a.frag", text }).code.length > 0);
      } catch (error) {
        console.log(error.failure);
      }
    }`;
  const flags = ["--wasm-max-mem-pages=100", "--input-type=module", "--eval", script];
  const printed = execFileSync(process.execPath, flags, { cwd: WEB, encoding: "utf8" });
  assert.equal(printed, "memory\nmemory\ntrue\n");
});

test("draw takes uniforms and textures, with the top row first", () => {
  const source = fragment(`uniform sampler2D image; uniform vec2 u_resolution; uniform bool swap;
    void main() {
      vec4 texel = texture2D(image, gl_FragCoord.xy / u_resolution);
      gl_FragColor = swap ? texel.abgr : vec4(gl_FragCoord.y > 1.0);
    }`);
  const image = { width: 1, height: 2, data: Uint8ClampedArray.of(1, 2, 3, 4, 5, 6, 7, 8) };
  const draw = (swap: boolean) =>
    Array.from(
      shale.draw(source, { width: 1, height: 2, textures: { image }, uniforms: { swap } }).data,
    );
  assert.deepEqual(draw(true), [4, 3, 2, 1, 8, 7, 6, 5]);
  assert.deepEqual(draw(false), [255, 255, 255, 255, 0, 0, 0, 0]);
  const textures = { image: { ...image, height: 3 } };
  refuses("argument", /1x3x4 bytes/, () => shale.draw(source, { width: 1, height: 1, textures }));
});

test("an endless loop is stopped at its line", () => {
  const endless = fragment(`void main() {
    for (float x = 1.0; x > 0.0; x = max(x, gl_FragCoord.x)) gl_FragColor += x;
  }`);
  refuses("shader", /^a\.frag:2/, () =>
    shale.draw(endless, { width: 8, height: 8, limits: { MaxSteps: 1000 } }),
  );
});

test("a fused multiply-add is rounded once", () => {
  const source = fragment(`#version 430
    uniform vec4 v; out vec4 color;
    void main() { precise float sum = fma(v.x, v.y, v.z); color = vec4(sum == v.w); }`);
  const [above, below] = [1 + 2 ** -23, 1 - 2 ** -23];
  const subnormal = (2 ** 22 + 1) * 2 ** -149;
  // As doubles, these sums lie halfway between two floats. The exact ones lie just short of that.
  for (const v of [
    [above, below * 2 ** -24, above, above],
    [-above, below * 2 ** -24, -above, -above],
    [above * 2 ** -75, below * 2 ** -75, subnormal, subnormal],
  ])
    assert.equal(shale.draw(source, { width: 1, height: 1, uniforms: { v } }).data[0], 255, `${v}`);
});

test("a trace gives the values of one pixel, and ends on its colour", () => {
  const source = fragment(`void main() {
    float half_x = gl_FragCoord.x * 0.5;
    if (gl_FragCoord.y > 2.0) discard;
    gl_FragColor = vec4(half_x / 5.0, 1.0, 0.0, 1.0);
  }`);
  const frame = { width: 4, height: 3 };
  const { events, color } = shale.trace(source, { ...frame, x: 2, y: 0 });
  const step = events.find(({ name }) => name === "half_x");
  assert.deepEqual([step?.kind, step?.line, step?.value?.numbers], ["assignment", 2, [1.25]]);
  assert.deepEqual(color, [64, 255, 0, 255]);
  assert.equal(shale.trace(source, { ...frame, x: 2, y: 2 }).color, undefined);
  refuses("argument", /x is 4, .* 0 to 3/, () => shale.trace(source, { ...frame, x: 4, y: 0 }));
});
