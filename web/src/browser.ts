// The package in a page or a worker.

import { Shale } from "./shale.ts";

export * from "./api.ts";

/** Fetches and compiles shale.wasm: by default the package's own, which bundlers find and copy. */
export async function load(
  url: string | URL = new URL("./shale.wasm", import.meta.url),
): Promise<Shale> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  // Not compileStreaming(), which refuses a server that does not know the file's type.
  return new Shale(await WebAssembly.compile(await response.arrayBuffer()));
}
