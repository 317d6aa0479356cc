// Runs one job for each message, and answers with its result or with why it failed.

import { Shale, ShaleError, type Source } from "../src/api.ts";
import { JOBS, type Jobs } from "./jobs.ts";

export interface Request {
  module: WebAssembly.Module;
  job: keyof Jobs;
  source: Source;
  options: unknown;
}

export type Answer<Result> = { result: Result } | { failure: string };

let shale: Shale | undefined;

function answer({ module, job, source, options }: Request): Answer<unknown> {
  try {
    shale ??= new Shale(module);
    return { result: JOBS[job](shale, source, options as never) };
  } catch (error) {
    return { failure: error instanceof ShaleError ? error.message : `shale has a bug: ${error}` };
  }
}

self.onmessage = (event: MessageEvent<Request>) => self.postMessage(answer(event.data));
