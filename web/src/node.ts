// The package in Node, where it can also read files.

import { readFile } from "node:fs/promises";
import { Shale } from "./shale.ts";

export * from "./api.ts";
export { includeFiles, readSource } from "./files.ts";

/** Reads and compiles shale.wasm: by default the package's own. */
export async function load(
  path: string | URL = new URL("./shale.wasm", import.meta.url),
): Promise<Shale> {
  return new Shale(await WebAssembly.compile(await readFile(path)));
}
