// The package gives the same bytes as the native command.
//
// SHALE names that command. SHADERS may name a folder of shaders to use in place of the project's.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load, type Output, readSource, ShaleError, type Source } from "shale-glsl";
import { ROOT, scratchFolder, writeFiles } from "./support.ts";

const COMMAND = process.env.SHALE ?? join(ROOT, "build/bin/shale");
const FOLDER = process.env.SHADERS ?? ROOT;
const PARTS = process.env.SHADERS ? ["."] : ["bench", "examples", "tests", "web/playground"];

const shale = await load();

function native(...words: string[]) {
  const result = spawnSync(COMMAND, words, { cwd: FOLDER, maxBuffer: 1 << 30 });
  assert.ifError(result.error);
  return result;
}

function sourceAt(name: string): Source {
  return { ...readSource(join(FOLDER, name)), name };
}

const SOURCES = PARTS.flatMap((part) =>
  readdirSync(join(FOLDER, part), { recursive: true, encoding: "utf8" })
    .filter((path) => shale.stageOf(path))
    .map((path) => sourceAt(join(part, path))),
);

const JOBS: Record<string, (source: Source) => Output> = {
  "-O1": (source) => shale.optimize(source),
  "-O0": (source) => shale.optimize(source, { optimize: false }),
  "--exact --unroll 2": (source) => shale.optimize(source, { exact: true, unroll: 2 }),
  "--minify": (source) => shale.minify(source),
  "--to 100es": (source) => shale.translate(source, { to: "100es" }),
  "--to 330 --minify": (source) => shale.translate(source, { to: "330", minify: true }),
  "--to 450vulkan": (source) => shale.translate(source, { to: "450vulkan" }),
  "--emit metal --entry go": (source) => shale.translate(source, { to: "metal", entry: "go" }),
  "--emit arb": (source) => shale.translate(source, { to: "arb" }),
  "--emit vec4": (source) => shale.translate(source, { to: "vec4" }),
  "--emit ir": (source) => shale.translate(source, { to: "ir" }),
};

/** Undefined if the shader is refused. */
function bytesFrom(job: () => Output): Buffer | undefined {
  try {
    return Buffer.from(job().code);
  } catch (error) {
    if (error instanceof ShaleError) return undefined;
    throw error;
  }
}

for (const [flags, job] of Object.entries(JOBS)) {
  test(`opt ${flags}`, (context) => {
    const out = scratchFolder();
    native("opt", "-w", "--out-dir", out, ...flags.split(" "), ...SOURCES.map(({ name }) => name));
    const printed = SOURCES.filter(({ name }) => existsSync(join(out, name)));
    const differing = SOURCES.filter((source) => {
      const bytes = bytesFrom(() => job(source));
      if (!printed.includes(source)) return bytes !== undefined;
      return !bytes?.equals(readFileSync(join(out, source.name)));
    });
    context.diagnostic(`${printed.length} of ${SOURCES.length} shaders are printed`);
    assert.ok(printed.length >= 3);
    assert.deepEqual(
      differing.map(({ name }) => name),
      [],
    );
  });
}

test("messages", () => {
  const { stderr } = native("check", "--webgl", "-j1", ...SOURCES.map(({ name }) => name));
  const log = SOURCES.map((source) => shale.check(source, { webgl: true }).log).join("");
  assert.match(log, /error: /);
  // The command adds notes about its own options.
  assert.equal(log, stderr.toString().replace(/^shale: note: .*\n/gm, ""));
});

test("reflect", () => {
  const path = join(ROOT, "tests/metal/shaders/buffers.comp");
  assert.deepEqual(
    shale.reflect(readSource(path)),
    JSON.parse(`${native("reflect", path).stdout}`),
  );
});

const MATHS = `void mainImage(out vec4 color, vec2 at) {
  vec2 p = at / iResolution.xy + iTime;
  vec4 v = vec4(sin(p.x * 99.0), pow(p.x, p.y), atan(p.y, p.x), log(p.y) * dFdx(p.x * p.y));
  ivec4 n = ivec4(floor(v * 1e4)) + ivec4(min(v, p.xyxy) * 1e10) + ivec4(ceil(max(v, 0.5) * 9.0));
  color = fract(v * 65536.0 + sqrt(abs(trunc(v * 50.0)) + roundEven(p.x * 9.0)));
  color.a = float((n.x * n.y ^ n.z >> (n.w & 7)) & 255) / 255.0;
}`;

test("pictures", () => {
  const folder = scratchFolder();
  writeFiles(folder, { "maths.frag": MATHS });
  for (const path of [join(ROOT, "examples/mesas.frag"), join(folder, "maths.frag")]) {
    const { stdout } = native("run", path, ..."--size 96x54 --start 1.5 --alpha -o -".split(" "));
    const { data } = shale.draw(readSource(path), { width: 96, height: 54, time: 1.5 });
    assert.ok(new Set(data).size > 8, `${path} is blank`);
    assert.ok(stdout.equals(Buffer.from(data.buffer)), `${path} differs`);
  }
});
