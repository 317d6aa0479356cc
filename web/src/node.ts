// The package in Node, where it can also read files.

import { readFileSync, realpathSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Shale } from "./shale.ts";
import type { IncludeRequest, Includer, Source } from "./types.ts";

export * from "./api.ts";

/** Reads and compiles shale.wasm: by default the package's own. */
export async function load(
  path: string | URL = new URL("./shale.wasm", import.meta.url),
): Promise<Shale> {
  return new Shale(await WebAssembly.compile(await readFile(path)));
}

/** GLSL starts with an ASCII character, so a zero in the first two bytes also tells UTF-16. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Reads a file of UTF-8 or UTF-16, with or without a byte-order mark or NULs at its end. */
export function readSource(path: string): Source {
  const bytes = readFileSync(path);
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  let end = text.length;
  while (text[end - 1] === "\0") end--;
  return { name: path, text: text.slice(0, end) };
}

/** Where a file may be, in the order that the command looks. */
export function includePaths(request: IncludeRequest, folders: readonly string[]): string[] {
  const { path, includer, isAngled } = request;
  const inFolders = folders.map((folder) => join(folder, path));
  if (path.startsWith("/")) return [...inFolders, path];
  return isAngled ? inFolders : [join(dirname(includer), path), ...inFolders];
}

/** Only plain files are taken: a device or a pipe might never end. */
function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** An `include` that reads files: beside the includer, and then in the folders, as with `-I`. */
export function includeFiles(folders: readonly string[] = []): Includer {
  return (request) => {
    const path = includePaths(request, folders).find(isFile);
    return path === undefined ? undefined : readSource(realpathSync(path));
  };
}
