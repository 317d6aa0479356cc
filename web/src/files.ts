// Shaders and their includes on a disk, found and decoded as the command does it. For Node alone.

import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { IncludeRequest, Includer, Source } from "./types.ts";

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
  const isRooted = path.startsWith("/");
  const beside = isRooted || isAngled ? [] : [dirname(includer)];
  // A shader from Windows may part its folders with backslashes.
  const spellings = [...new Set([path, path.replaceAll("\\", "/")])];
  return [...beside, ...folders, ...(isRooted ? ["/"] : [])].flatMap((folder) =>
    spellings.map((spelling) => join(folder, spelling)),
  );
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
