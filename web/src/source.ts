// What a caller says of a source, checked and put in C's terms: its stage, version and includes.

import { choose, ShaleError } from "./error.ts";
import type { Scope } from "./scope.ts";
import { type CompileOptions, type Includer, type Source, STAGES } from "./types.ts";

export function stageFromName(scope: Scope, name: string): number | undefined {
  const stage = scope.array([0]);
  const isTold = scope.runtime.call("shale_stage_from_path", scope.string(name), stage);
  return isTold ? scope.word(stage) : undefined;
}

export function insistOnSource(source: Source): void {
  if (typeof source?.name !== "string" || typeof source.text !== "string")
    throw new ShaleError("argument", "a source is an object with the strings 'name' and 'text'");
}

export function stageOf(scope: Scope, source: Source, { shadertoy }: CompileOptions): number {
  insistOnSource(source);
  if (source.stage !== undefined) return choose("stage", source.stage, STAGES);
  const stage = stageFromName(scope, source.name);
  if (stage !== undefined) return stage;
  if (shadertoy) return STAGES.indexOf("fragment");
  throw new ShaleError("argument", `the stage of '${source.name}' is not clear; give its 'stage'`);
}

/** Fills in a ShaleInclude. */
export function answerInclude(scope: Scope, address: number, includer: Includer): boolean {
  const found = includer({
    path: scope.readString(scope.word(address, 1)),
    includer: scope.readString(scope.word(address, 2)),
    isAngled: (scope.word(address, 3) & 0xff) !== 0,
  });
  if (!found) return false;
  if (typeof found.name !== "string" || typeof found.text !== "string")
    throw new ShaleError("argument", "'include' must give { name, text } at once, or undefined");
  const name = scope.string(found.name);
  const text = scope.copyText(found.text);
  scope.setWords(address, 4, [name, text.address, text.length]);
  return true;
}

/** 0 leaves it to the library. No number is both a desktop and an ES version. */
export function defaultVersionOf({ defaultVersion }: CompileOptions): number {
  if (!defaultVersion) return 0;
  const digits = /^(\d{3})(es)?$/.exec(String(defaultVersion))?.[1];
  if (digits) return Number(digits);
  throw new ShaleError(
    "argument",
    `defaultVersion is ${defaultVersion}; use one like 100es or 330`,
  );
}
