// The package's jobs. Each takes the same steps as the subcommand that does it, so both give the
// same bytes.

import { ShaleError } from "./error.ts";
import { Pipeline } from "./pipeline.ts";
import { Program } from "./program.ts";
import type { Reflection } from "./reflection.ts";
import { Runtime } from "./runtime.ts";
import { Scope } from "./scope.ts";
import { insistOnSource, stageFromName } from "./source.ts";
import { type Trace, type TraceOptions, tracePixel } from "./trace.ts";
import type {
  CheckOptions,
  CompileOptions,
  DrawOptions,
  OptimizeOptions,
  Output,
  OutputOptions,
  Picture,
  Source,
  Stage,
  TranslateOptions,
  Verdict,
} from "./types.ts";
import { STAGES } from "./types.ts";

/** WebAssembly's memory never shrinks, so an instance that has grown past this is dropped. */
const MOST_IDLE_BYTES = 128 << 20;

/** The compiler. Its methods return when they are done, and keep nothing from call to call. */
export class Shale {
  readonly #module: WebAssembly.Module;
  #runtime: Runtime | undefined;

  /** Takes shale.wasm, compiled. `load()` does this for you. */
  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Of the library, such as "0.1.0". */
  get version(): string {
    return this.#inScope((scope) => scope.readString(scope.runtime.call("shale_version")));
  }

  /** The stage that a file's name tells, if any. */
  stageOf(name: string): Stage | undefined {
    return this.#inScope((scope) => STAGES[stageFromName(scope, name) ?? -1]);
  }

  /** Validates. Here a wrong shader is a result, where the other methods throw a ShaleError. */
  check(sources: Source | readonly Source[], options: CheckOptions = {}): Verdict {
    try {
      return this.#compile(sources, options, (program) => {
        if (options.link) program.link();
        return { ok: true, ...program.report() };
      });
    } catch (error) {
      if (!(error instanceof ShaleError && error.failure === "shader")) throw error;
      return { ok: false, diagnostics: error.diagnostics, log: error.log };
    }
  }

  /** GLSL of the same version that computes the same with less work. */
  optimize(source: Source, options: OutputOptions = {}): Output {
    return this.#print(source, options);
  }

  /** Optimizes for size, with short names and no spare characters. The interface stays. */
  minify(source: Source, options: OutputOptions = {}): Output {
    return this.#print(source, { ...options, minify: true });
  }

  /** Optimizes, and prints another version of GLSL or another language. */
  translate(source: Source, options: TranslateOptions): Output {
    if (typeof options?.to !== "string")
      throw new ShaleError("argument", "give 'to', such as '300es' or 'metal'");
    return this.#print(source, options);
  }

  /** Links the sources as one program, which may lack stages, and describes its interface. */
  reflect(sources: Source | readonly Source[], options: OptimizeOptions = {}): Reflection {
    return this.#compile(sources, options, (program) => {
      program.link();
      program.optimize(options);
      return program.reflect();
    });
  }

  /** Runs a fragment shader for each pixel of a picture. One from Shadertoy runs as pasted. */
  draw(source: Source, options: DrawOptions): Picture {
    return this.#linkFragment(source, options, (program) => {
      program.optimize({ ...options, forRunning: true });
      return Pipeline.open(program, options).draw();
    });
  }

  /** Gives each line that one pixel runs, with the values. The source runs as it is written. */
  trace(source: Source, options: TraceOptions): Trace {
    return this.#linkFragment(source, options, (program) => tracePixel(program, options));
  }

  #print(source: Source, options: Partial<TranslateOptions>): Output {
    return this.#compile([source], options, (program) => {
      // Vulkan wants a location for everything, and only a whole link assigns those.
      const needsLocations = options.to?.endsWith("vulkan") && !options.vulkan;
      program.link(needsLocations ? { separable: true } : { stagesApart: true });
      const before = options.statistics && program.statistics();
      program.optimize(options);
      const output: Output = Object.assign(program.emit(options), program.report());
      if (before) output.statistics = { before, after: program.statistics() };
      return output;
    });
  }

  #linkFragment<Result>(
    source: Source,
    options: CompileOptions,
    job: (program: Program) => Result,
  ): Result {
    insistOnSource(source);
    const stage = source.stage ?? this.stageOf(source.name) ?? "fragment";
    if (stage !== "fragment")
      throw new ShaleError("argument", `'${source.name}' is not a fragment shader`);
    return this.#compile({ ...source, stage }, { shadertoy: true, ...options }, (program) => {
      program.link();
      return job(program);
    });
  }

  #compile<Result>(
    sources: Source | readonly Source[],
    options: CompileOptions,
    job: (program: Program) => Result,
  ): Result {
    return this.#inScope((scope) => {
      const program = new Program(scope, options);
      program.compile(Array.isArray(sources) ? sources : [sources]);
      return job(program);
    });
  }

  #inScope<Result>(job: (scope: Scope) => Result): Result {
    const runtime = this.#runtime ?? new Runtime(this.#module);
    const scope = new Scope(runtime);
    try {
      return job(scope);
    } finally {
      scope.close();
      const isSpent = runtime.isBroken || runtime.bytes.length > MOST_IDLE_BYTES;
      this.#runtime = isSpent ? undefined : runtime;
    }
  }
}
