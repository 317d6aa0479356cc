// The package's arguments and results. Those that the command prints as JSON keep its keys.

/** In the order of ShaleStage. */
export const STAGES = [
  "vertex",
  "tess_control",
  "tess_evaluation",
  "geometry",
  "fragment",
  "compute",
] as const;

export type Stage = (typeof STAGES)[number];

export interface Source {
  /** For messages. Its suffix, as in `water.frag`, tells the stage. */
  name: string;
  text: string;
  /** Needed only if the name tells none. */
  stage?: Stage | undefined;
}

/** An `#include` line. */
export interface IncludeRequest {
  /** As written, without its quotes or angle brackets. */
  path: string;
  /** The name of the file that holds the line. */
  includer: string;
  isAngled: boolean;
}

/** Gives undefined if there is no such file. The same file must always get the same name. */
export type Includer = (request: IncludeRequest) => Omit<Source, "stage"> | undefined;

export interface CompileOptions {
  /** Macros, as `-D` defines them. */
  defines?: Record<string, string | number>;
  /** Without this, `#include` is an error. */
  include?: Includer;
  /** For a source with no `#version`, as in "100es" or 330. The default is 110, or 100es for `webgl`. */
  defaultVersion?: number | `${number}` | `${number}es`;
  /** Adds the rules of WebGL 1 or 2. */
  webgl?: boolean;
  /** The source is Vulkan GLSL. */
  vulkan?: boolean;
  /** Only warns about what glsl-optimizer let pass. */
  lenient?: boolean;
  /** Gives a fragment shader with `mainImage` and no `main` what Shadertoy would. */
  shadertoy?: boolean;
  /** Switches warnings, or `all`, on or off, in order. */
  warnings?: Record<string, boolean>;
  warningsAreErrors?: boolean;
  /** As `shale list limits` names them, such as MaxMemoryMegabytes and MaxSteps. */
  limits?: Record<string, number>;
}

export interface CheckOptions extends CompileOptions {
  /** Also links the sources as one program. Otherwise each stands alone, and needs no `main`. */
  link?: boolean;
}

export interface OptimizeOptions extends CompileOptions {
  /** False is `-O0`. */
  optimize?: boolean;
  /** Changes no bit of any result. */
  exact?: boolean;
  /** The most rounds of a loop that is unrolled. */
  unroll?: number;
  /** Makes uniforms constants. */
  specialize?: Record<string, UniformValue>;
}

export interface OutputOptions extends OptimizeOptions {
  /** Keeps the uniforms that nothing reads. */
  keepUniforms?: boolean;
  /** Also counts the work before and after optimizing. */
  statistics?: boolean;
}

/** A version of GLSL, such as `300es` or `330`, or another language. */
export type Target = `${number}${string}` | "metal" | "arb" | "vec4" | "ir";

export interface TranslateOptions extends OutputOptions {
  to: Target;
  /** For GLSL. */
  minify?: boolean;
  /** Makes uniform blocks loose uniforms, even if the version has blocks. */
  flattenBlocks?: boolean;
  /** The name of Metal's entry point. */
  entry?: string;
}

/** A scalar, or the components of a vector, a matrix by columns, or an array. */
export type UniformValue = number | boolean | ArrayLike<number>;

/** Bytes of red, green, blue and alpha, with the top row first. An ImageData is one. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

export interface DrawOptions extends OptimizeOptions {
  width: number;
  height: number;
  /** In seconds, for `iTime`, `iGlobalTime` and `u_time`. */
  time?: number;
  uniforms?: Record<string, UniformValue>;
  /** For 2D samplers, which filter them linearly and repeat them. */
  textures?: Record<string, Picture>;
}

/** Lines and columns count from 1, columns in bytes of UTF-8. The range stops before its end. */
export interface Message {
  severity: "error" | "warning" | "note";
  message: string;
  /** The name of a warning. */
  warning?: string;
  file?: string;
  line?: number;
  column?: number;
  end_line?: number;
  end_column?: number;
}

export interface Diagnostic extends Message {
  notes: Message[];
}

export interface Report {
  diagnostics: Diagnostic[];
  /** The same as text, with the lines of source. */
  log: string;
}

export interface Verdict extends Report {
  ok: boolean;
}

/** The work of one invocation that takes every branch, as `shale stats` counts it. */
export interface Statistics {
  arithmetic: number;
  lookups: number;
  branches: number;
  live_values: number;
}

export interface Output extends Report {
  code: string;
  /** In another version of GLSL, what the host must find under other names, as `--moves` writes it. */
  moves?: string;
  /** If they were asked for. */
  statistics?: { before: Statistics; after: Statistics };
}
