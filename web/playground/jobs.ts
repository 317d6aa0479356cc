// What the page asks of the compiler. These run in a worker.

import type {
  Diagnostic,
  DrawOptions,
  Output,
  Picture,
  Resource,
  Shale,
  Source,
  Statistics,
  Target,
  Trace,
  TraceOptions,
} from "../src/api.ts";
import { ShaleError } from "../src/api.ts";
import { guessDialect } from "./guess.ts";

export interface OutputChoice {
  /** Undefined for GLSL of the source's version. */
  to: Target | undefined;
  minify: boolean;
}

export type Counts = Statistics & { bytes: number };

export interface Compiled {
  diagnostics: Diagnostic[];
  /** Only if the shader is right. */
  result?: {
    /** The output, or why the shader cannot be given in that form. */
    text: string;
    isRefused: boolean;
    before: Counts;
    after: Counts;
    uniforms: Resource[];
    samplers: Resource[];
  };
}

/** So few steps end an endless loop in a moment, and are more than any picture needs. */
const LIMITS = { MaxSteps: 200_000, MaxMemoryMegabytes: 512 };

function settingsFor({ text }: Source) {
  return { ...guessDialect(text), shadertoy: true, limits: LIMITS };
}

function attempt<Result>(job: () => Result): Result | ShaleError {
  try {
    return job();
  } catch (error) {
    if (error instanceof ShaleError) return error;
    throw error;
  }
}

function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** Some failures, such as running out of memory, come with no diagnostic. */
function diagnosticsOf(error: ShaleError): Diagnostic[] {
  if (error.failure === "shader") return error.diagnostics;
  return [...error.diagnostics, { severity: "error", message: error.message, notes: [] }];
}

function compile(shale: Shale, source: Source, { to, minify }: OutputChoice): Compiled {
  const settings = { ...settingsFor(source), statistics: true };
  const glsl = attempt(() => shale[minify ? "minify" : "optimize"](source, settings));
  if (glsl instanceof ShaleError) return { diagnostics: diagnosticsOf(glsl) };
  const reflection = attempt(() => shale.reflect(source, { ...settings, optimize: false }));
  if (reflection instanceof ShaleError) return { diagnostics: diagnosticsOf(reflection) };

  const output = to ? attempt(() => shale.translate(source, { ...settings, to, minify })) : glsl;
  const isRefused = output instanceof ShaleError;
  const { code, statistics } = (isRefused ? glsl : output) as Required<Output>;
  const result = {
    text: isRefused ? output.message : code,
    isRefused,
    before: { ...statistics.before, bytes: byteLength(source.text) },
    after: { ...statistics.after, bytes: byteLength(code) },
    uniforms: reflection.uniforms.filter(({ used, built_in }) => used && !built_in),
    samplers: reflection.samplers.filter(({ used }) => used),
  };
  return { diagnostics: glsl.diagnostics, result };
}

function draw(shale: Shale, source: Source, options: DrawOptions): Picture {
  return shale.draw(source, { ...settingsFor(source), ...options });
}

function trace(shale: Shale, source: Source, options: TraceOptions): Trace {
  return shale.trace(source, { ...settingsFor(source), ...options });
}

export const JOBS = { compile, draw, trace };
export type Jobs = typeof JOBS;
