// The trace of one pixel, by a ShaleDebugger of debug.h.

import { ShaleError, whole } from "./error.ts";
import { openDevice, Pipeline } from "./pipeline.ts";
import { type Program, RENDER } from "./program.ts";
import { type DrawOptions, STAGES } from "./types.ts";

export interface TraceOptions
  extends Omit<DrawOptions, "optimize" | "exact" | "unroll" | "specialize"> {
  /** The whole parts of gl_FragCoord, which usually counts from the bottom left. */
  x: number;
  y: number;
  /** A longer trace leaves out the middle rounds of loops, then the insides of calls. 1000 by default. */
  mostLines?: number;
}

/** A ShaleEvent, as `--diagnostics json` prints it. */
export interface TraceEvent {
  kind:
    | "start"
    | "input"
    | "output"
    | "argument"
    | "assignment"
    | "statement"
    | "condition"
    | "enter"
    | "return"
    | "round"
    | "loop-end"
    | "discard"
    | "gap"
    | "print"
    | "not-finite"
    | "domain"
    | "index"
    | "unset";
  file?: string;
  line: number;
  column: number;
  /** Of calls; 0 in `main`. */
  depth: number;
  /** The text of the line. */
  source?: string;
  /** For people, as in "uv = (0.5, 0.25)". */
  text?: string;
  name?: string;
  /** NaN and the infinities are strings. */
  value?: { type: string; text: string; numbers: (number | string)[] };
  count?: number;
}

export interface Trace {
  events: TraceEvent[];
  /** The bytes that `{ exact: true, optimize: false }` draws there, if the pixel is drawn. */
  color?: number[];
  /** Why the shader did not get to its end, as at the step limit. */
  stopped?: string;
}

const NOTES_TRACE = 1 << 1;

/** The program is linked, and not optimized. */
export function tracePixel(program: Program, options: TraceOptions): Trace {
  const { scope } = program;
  const { runtime } = scope;
  const device = openDevice(scope, { ...options, exact: true });
  const most_lines = whole("mostLines", options.mostLines ?? 0, 0, 2 ** 31);
  const settings = scope.struct({ notes: NOTES_TRACE, width: 0, height: 0, most_lines });
  const result = scope.array([0]);
  program.insist(runtime.call("shale_debugger_new", device, program.handle, settings, result));
  const handle = scope.word(result);
  scope.defer(() => runtime.call("shale_debugger_free", handle));

  const pipeline = new Pipeline(program, runtime.call("shale_debugger_pipeline", handle), options);
  const x = whole("x", options.x, 0, pipeline.width - 1);
  const y = whole("y", options.y, 0, pipeline.height - 1);
  pipeline.insist(
    runtime.call("shale_debugger_follow", handle, STAGES.indexOf("fragment"), x, y, 0),
  );
  // A struct is returned through a first, hidden parameter.
  const pixel = scope.array([0, 0, 0, 0]);
  runtime.call("shale_debugger_followed_pixel", pixel, handle, pipeline.height);
  const ending = drawOrStop(pipeline, pixel);

  const text = scope.newText();
  const style = scope.struct({ flags: 0, style: RENDER.json });
  pipeline.insist(runtime.call("shale_debugger_report", handle, NOTES_TRACE, style, text));
  const events = scope.readJsonLines<TraceEvent>(text);
  return events.some(({ kind }) => kind === "discard") && ending.color
    ? { events }
    : { events, ...ending };
}

function drawOrStop(pipeline: Pipeline, pixel: number): Omit<Trace, "events"> {
  try {
    return { color: pipeline.drawPixel(pixel) };
  } catch (error) {
    if (error instanceof ShaleError && error.failure === "shader")
      return { stopped: error.message };
    throw error;
  }
}
