// A ShalePipeline of run.h: a fragment shader with its inputs, in the interpreter.

import { ShaleError, statusError, whole } from "./error.ts";
import { components, type Program } from "./program.ts";
import type { Scope } from "./scope.ts";
import type { DrawOptions, Picture, UniformValue } from "./types.ts";

const ENGINE_INTERPRETER = 1;
const DATA_DOUBLE = 1;
const PIXEL_RGBA8 = 0;
const PIXEL_SIZE = 4;
const MOST_SIDE = 16384;

/** The library's first row is the bottom, and a picture's is the top. */
function flipped(pixels: Uint8Array | Uint8ClampedArray, width: number): Picture["data"] {
  const result = new Uint8ClampedArray(pixels.length);
  const pitch = width * PIXEL_SIZE;
  for (let at = 0; at < pixels.length; at += pitch)
    result.set(pixels.subarray(at, at + pitch), pixels.length - pitch - at);
  return result;
}

/** Calls shale_KIND_new(), and gives a handle that is freed with the scope. */
function open(scope: Scope, kind: "device" | "pipeline", ...values: number[]): number {
  const { runtime } = scope;
  const result = scope.array([0]);
  const status = runtime.call(`shale_${kind}_new`, ...values, result);
  if (status)
    throw statusError(status, scope.readString(runtime.call("shale_status_text", status)));
  const handle = scope.word(result);
  scope.defer(() => runtime.call(`shale_${kind}_free`, handle));
  return handle;
}

export function openDevice(scope: Scope, options: { exact?: boolean }): number {
  const settings = scope.struct({
    engine: ENGINE_INTERPRETER,
    threads: 1,
    padding: 0,
    step_limit_low: 0,
    step_limit_high: 0,
    allocate: 0,
    release: 0,
    allocator_user: 0,
    is_exact: options.exact ? 1 : 0,
  });
  return open(scope, "device", settings);
}

export class Pipeline {
  readonly width: number;
  readonly height: number;
  readonly #handle: number;
  readonly #program: Program;
  readonly #scope: Scope;

  /** The program is linked. */
  static open(program: Program, options: DrawOptions): Pipeline {
    const device = openDevice(program.scope, options);
    return new Pipeline(program, open(program.scope, "pipeline", device, program.handle), options);
  }

  /** Gives the inputs to a pipeline that is already open. */
  constructor(program: Program, handle: number, options: DrawOptions) {
    this.#program = program;
    this.#scope = program.scope;
    this.#handle = handle;
    this.width = whole("width", options.width, 1, MOST_SIDE);
    this.height = whole("height", options.height, 1, MOST_SIDE);

    this.#setUsualUniforms(options.time ?? 0);
    for (const [name, picture] of Object.entries(options.textures ?? {}))
      this.#setTexture(name, picture);
    for (const [name, value] of Object.entries(options.uniforms ?? {}))
      this.insist(this.#setUniform(name, value));
  }

  draw(): Picture {
    return {
      width: this.width,
      height: this.height,
      data: flipped(this.#drawFrame(0), this.width),
    };
  }

  /** Takes the address of a ShaleRect of one pixel. */
  drawPixel(scissors: number): number[] {
    const [x, y] = [this.#scope.word(scissors, 0), this.#scope.word(scissors, 1)];
    const state = this.#scope.struct({
      viewports: 0,
      scissors,
      viewport_count: 0,
      scissor_count: 1,
    });
    const at = (y * this.width + x) * PIXEL_SIZE;
    return [...this.#drawFrame(state).subarray(at, at + PIXEL_SIZE)];
  }

  insist(status: number): void {
    if (!status) return;
    const reason = this.#scope.runtime.call("shale_pipeline_error", this.#handle);
    throw statusError(status, this.#scope.readString(reason), this.#program.report());
  }

  #drawFrame(state: number): Uint8Array {
    const scope = this.#scope;
    const length = this.width * this.height * PIXEL_SIZE;
    const address = scope.allocate(length);
    // A ShaleSurface, with one layer, one sample and no gaps.
    const color = scope.array([address, PIXEL_RGBA8, this.width, this.height, 0, 0, 0, 0]);
    this.insist(
      scope.runtime.call("shale_draw_frame", this.#handle, scope.struct({ color }), state),
    );
    return scope.bytes({ address, length });
  }

  /** Returns a status. */
  #setUniform(name: string, value: UniformValue): number {
    const scope = this.#scope;
    const numbers = Float64Array.from(components(value));
    const values = [scope.string(name), DATA_DOUBLE, scope.copyBytes(numbers), numbers.length];
    return scope.runtime.call("shale_set_uniform", this.#handle, ...values);
  }

  /** Sets a uniform if it is declared, with perhaps fewer components: `vec2 iResolution`. */
  #offer(name: string, numbers: number[]): void {
    if (numbers.length && this.#setUniform(name, numbers)) this.#offer(name, numbers.slice(0, -1));
  }

  #setUsualUniforms(time: number): void {
    for (const name of ["iTime", "iGlobalTime", "u_time"]) this.#offer(name, [time]);
    for (const name of ["iResolution", "u_resolution"])
      this.#offer(name, [this.width, this.height, 1]);
    this.#offer("iTimeDelta", [1 / 60]);
    this.#offer("iFrameRate", [60]);
    this.#offer("iSampleRate", [44100]);
  }

  #setTexture(name: string, picture: Picture): void {
    const scope = this.#scope;
    const width = whole(`the width of '${name}'`, picture.width, 1, MOST_SIDE);
    const height = whole(`the height of '${name}'`, picture.height, 1, MOST_SIDE);
    if (picture.data?.length !== width * height * PIXEL_SIZE)
      throw new ShaleError("argument", `the data of '${name}' is not ${width}x${height}x4 bytes`);
    const texels = scope.copyBytes(flipped(picture.data, width));
    const texture = scope.struct({ texels, format: PIXEL_RGBA8, width, height });
    this.insist(
      scope.runtime.call("shale_set_texture", this.#handle, scope.string(name), texture, 0),
    );

    const channel = /^iChannel([0-3])$/.exec(name)?.[1];
    if (channel) this.#offer(`iChannelResolution[${channel}]`, [width, height, 1]);
  }
}
