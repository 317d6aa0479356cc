// Times the package beside the native library, from text to optimized text.
//
//     node build/bench/compile.js BENCH_NATIVE FOLDER
//
// The two take turns, and each shader is given its best time on each side. The package's time is
// that of optimize() as a caller sees it, with the copying of strings.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { load, readSource, type Source } from "shale-glsl";

const TURNS = 3;
/** As in bench/native.c. */
const ROUNDS = 3;
const FILES_AT_ONCE = 100;

const [native, folder] = process.argv.slice(2);
if (!native || !folder) {
  console.error("usage: compile.js BENCH_NATIVE FOLDER");
  process.exit(2);
}

function timed(job: () => unknown): number {
  const start = performance.now();
  job();
  return performance.now() - start;
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

interface Shader {
  source: Source;
  /** In milliseconds; NaN if the shader is refused. */
  native: number;
  web: number;
}

const loading = performance.now();
const shale = await load();
const loadTime = performance.now() - loading;

function takeTurn(shaders: Shader[], program: string): void {
  const paths = shaders.map(({ source }) => source.name);
  const times = execFileSync(program, paths, { encoding: "utf8" }).split("\n");
  for (const [index, shader] of shaders.entries()) {
    shader.native = Math.min(shader.native, Number(times[index]));
    for (let round = 0; round < ROUNDS && !Number.isNaN(shader.native); round++) {
      const time = timed(() => shale.optimize(shader.source));
      shader.web = Math.min(shader.web, time);
    }
  }
}

const all = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((path) => shale.stageOf(path))
  .sort()
  .map((path) => ({ source: readSource(join(folder, path)), native: Infinity, web: Infinity }));
for (let turn = 0; turn < TURNS; turn++) {
  for (let first = 0; first < all.length; first += FILES_AT_ONCE)
    takeTurn(all.slice(first, first + FILES_AT_ONCE), native);
}

const shaders = all.filter((shader) => !Number.isNaN(shader.native));
const wasm = readFileSync(new URL(import.meta.resolve("shale-glsl/shale.wasm")));
console.log(`shale.wasm: ${wasm.length} bytes, ${gzipSync(wasm, { level: 9 }).length} gzipped`);
console.log(`load(): ${loadTime.toFixed(1)} ms, in Node ${process.versions.node}`);
console.log(`${shaders.length} shaders; ${all.length - shaders.length} more are refused`);
for (const [label, combine] of Object.entries({ total: sum, median })) {
  const nativeTime = combine(shaders.map((shader) => shader.native));
  const webTime = combine(shaders.map((shader) => shader.web));
  const times = `native ${nativeTime.toFixed(3)} ms, WebAssembly ${webTime.toFixed(3)} ms`;
  console.log(`${label}: ${times}, ${(webTime / nativeTime).toFixed(2)} times`);
}
