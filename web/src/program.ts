// A ShaleProgram of shale.h: one compilation, step by step. A step that fails throws a ShaleError.

import { ShaleError, statusError, whole } from "./error.ts";
import type { Reflection } from "./reflection.ts";
import type { Scope } from "./scope.ts";
import { answerInclude, defaultVersionOf, stageOf } from "./source.ts";
import type {
  CompileOptions,
  Diagnostic,
  OptimizeOptions,
  Output,
  Report,
  Source,
  Statistics,
  TranslateOptions,
  UniformValue,
} from "./types.ts";

const ERROR_SHADER = 1;
const COMPILE = { warningsAreErrors: 1 << 0, webgl: 1 << 2, lenient: 1 << 3, vulkan: 1 << 4 };
const LINK = { separable: 1 << 0, stagesApart: 1 << 2 };
const OPTIMIZE = { exact: 1 << 0, minify: 1 << 1, forRunning: 1 << 2 };
const EMIT = { minify: 1 << 0, keepUniforms: 1 << 1, flattenBlocks: 1 << 3 };
export const RENDER = { full: 0, json: 2 };
const FORMATS = new Map(Object.entries({ ir: 1, vec4: 4, arb: 5, metal: 6 }));
const MOST_WORD = 2 ** 32 - 1;

/** The flags whose options are on. */
function flags<Name extends string>(
  bits: Record<Name, number>,
  options: { [Key in NoInfer<Name>]?: boolean },
): number {
  return (Object.keys(bits) as Name[]).reduce(
    (all, name) => all | (options[name] ? bits[name] : 0),
    0,
  );
}

export function components(value: UniformValue): number[] {
  return typeof value === "object" ? Array.from(value, Number) : [Number(value)];
}

export class Program {
  readonly scope: Scope;
  readonly handle: number;
  readonly #options: CompileOptions;
  /** Of the latest source. */
  #stage = 0;

  /** The program is freed with the scope. */
  constructor(scope: Scope, options: CompileOptions) {
    const { runtime } = scope;
    this.scope = scope;
    this.#options = options;
    this.handle = runtime.call("shale_program_new", 0);
    if (!this.handle) throw new ShaleError("memory", "out of memory");
    scope.defer(() => runtime.call("shale_program_free", this.handle));

    for (const [name, value] of Object.entries(options.limits ?? {})) {
      const limit = BigInt(whole(name, value, -(2 ** 53), 2 ** 53));
      this.#step("shale_set_limit", scope.string(name), limit);
    }
    for (const [name, isOn] of Object.entries(options.warnings ?? {}))
      this.#step("shale_set_warning", scope.string(name), isOn ? 1 : 0);
  }

  /** Goes on after a wrong source, for the messages of the others. */
  compile(sources: readonly Source[]): void {
    if (!sources.length) throw new ShaleError("argument", "there is no source");
    let worst = 0;
    for (const source of sources) {
      const status = this.#compileOne(this.#sourceStruct(source));
      if (status !== ERROR_SHADER) this.insist(status);
      worst ||= status;
    }
    this.insist(worst);
  }

  link(options: { separable?: boolean; stagesApart?: boolean } = {}): void {
    this.#step("shale_link", this.scope.struct({ padding: 0, low: flags(LINK, options), high: 0 }));
  }

  optimize(options: OptimizeOptions & { minify?: boolean; forRunning?: boolean }): void {
    const { scope } = this;
    for (const [name, value] of Object.entries(options.specialize ?? {})) {
      const text = typeof value === "object" ? components(value).join(", ") : String(value);
      this.#step("shale_specialize", scope.string(name), scope.string(text));
    }
    if (options.optimize === false) return;
    const unroll_limit = whole("unroll", options.unroll ?? 0, 0, MOST_WORD);
    this.#step("shale_optimize", scope.struct({ flags: flags(OPTIMIZE, options), unroll_limit }));
  }

  /** Prints the stage of the latest source. */
  emit(options: Partial<TranslateOptions>): Pick<Output, "code" | "moves"> {
    const { scope } = this;
    const { to } = options;
    const format = FORMATS.get(to ?? "") ?? 0;
    const version = format ? 0 : scope.string(to);
    if (version && !scope.runtime.call("shale_is_version", version)) {
      const choices = `a version such as 300es or 330, or ${[...FORMATS.keys()].join(", ")}`;
      throw new ShaleError("argument", `unknown target '${to}'; use ${choices}`);
    }
    const moves = version && scope.newText();
    const entry = scope.string(options.entry);
    const settings = scope.struct({
      flags: flags(EMIT, options),
      format,
      renames: 0,
      entry,
      version,
      moves,
    });
    const text = scope.newText();
    this.#step("shale_emit", this.#stage, settings, text);
    const code = scope.readText(text);
    return moves ? { code, moves: scope.readText(moves) } : { code };
  }

  /** Of the stage of the latest source. */
  statistics(): Statistics {
    const { scope } = this;
    const size = 40;
    const result = scope.allocate(size);
    scope.setWords(result, 0, [size]);
    this.#step("shale_get_statistics", this.#stage, result);
    const count = (index: number) =>
      scope.word(result, index) + scope.word(result, index + 1) * 2 ** 32;
    return { arithmetic: count(2), lookups: count(4), branches: count(6), live_values: count(8) };
  }

  reflect(): Reflection {
    const text = this.scope.newText();
    this.#step("shale_reflect_json", text);
    return JSON.parse(this.scope.readText(text));
  }

  report(): Report {
    if (!this.scope.runtime.call("shale_diagnostic_count", this.handle))
      return { diagnostics: [], log: "" };
    const diagnostics = this.scope.readJsonLines<Diagnostic>(this.#render(RENDER.json));
    return { diagnostics, log: this.scope.readText(this.#render(RENDER.full)) };
  }

  /** Throws unless the status, of a call on this program, is SHALE_OK. */
  insist(status: number): void {
    if (!status) return;
    const reason = this.scope.readString(this.scope.runtime.call("shale_last_error", this.handle));
    const report = this.report();
    const message = (status === ERROR_SHADER && report.log.trimEnd()) || reason;
    throw statusError(status, message, report);
  }

  /** Gives a ShaleText, which is empty if there is no memory even for this. */
  #render(style: number): number {
    const { scope } = this;
    const text = scope.newText();
    const settings = scope.struct({ flags: 0, style });
    scope.runtime.call("shale_render_diagnostics", this.handle, settings, text);
    return text;
  }

  #sourceStruct(source: Source): number {
    const { scope } = this;
    const stage = stageOf(scope, source, this.#options);
    const name = scope.string(source.name);
    const { address, length } = scope.copyText(source.text);
    const given = scope.struct({ stage, name, address, length });
    this.#stage = stage;
    if (!this.#options.shadertoy) return given;

    const wrapped = scope.newText();
    this.#step("shale_wrap_shadertoy", given, 0, wrapped);
    return scope.struct({ stage, name, ...scope.spanOf(wrapped) });
  }

  #compileOne(source: number): number {
    const { scope } = this;
    const { runtime } = scope;
    const { defines = {}, include } = this.#options;
    const macros = Object.entries(defines).map(([name, text]) => scope.string(`${name}=${text}`));
    const settings = scope.struct({
      flags: flags(COMPILE, this.#options),
      default_version: defaultVersionOf(this.#options),
      defines: scope.array(macros),
      define_count: macros.length,
      include: include ? runtime.call("web_include_callback") : 0,
    });

    // What the includer throws waits here until C has returned.
    const thrown: unknown[] = [];
    const outerHandler = runtime.includeHandler;
    runtime.includeHandler = (address) => {
      try {
        return include !== undefined && !thrown.length && answerInclude(scope, address, include);
      } catch (error) {
        thrown.push(error);
        return false;
      }
    };
    const status = runtime.call("shale_compile", this.handle, source, settings);
    runtime.includeHandler = outerHandler;
    if (thrown.length) throw thrown[0];
    return status;
  }

  #step(name: `shale_${string}`, ...values: (number | bigint)[]): void {
    this.insist(this.scope.runtime.call(name, this.handle, ...values));
  }
}
