// All that the package exports, but for load(), which differs between Node and browsers.

export { type Failure, ShaleError } from "./error.ts";
export type * from "./reflection.ts";
export { Shale } from "./shale.ts";
export type { Trace, TraceEvent, TraceOptions } from "./trace.ts";
export * from "./types.ts";
