// A worker that runs one kind of job, of which only the latest matters.
//
// No shader runs on the page's own thread, so none can freeze it. A job that nobody wants any more,
// or that takes too long, is ended by ending its worker. The next starts from the compiled module.

import type { Source } from "../src/api.ts";
import type { Jobs } from "./jobs.ts";
import type { Answer, Request } from "./worker.ts";
import JobWorker from "./worker.ts?worker&inline";

/** How long a job that has been overtaken may go on, which is cheaper than a new worker. */
const GRACE_MILLISECONDS = 200;
const MOST_SECONDS = 20;

interface Order<Result> {
  request: Request;
  settle: (answer: Answer<Result> | undefined) => void;
}

export class Engine<Job extends keyof Jobs, Result = ReturnType<Jobs[Job]>> {
  readonly #module: WebAssembly.Module;
  readonly #job: Job;
  #worker: Worker | undefined;
  #running: Order<Result> | undefined;
  #waiting: Order<Result> | undefined;
  #timers: number[] = [];

  constructor(module: WebAssembly.Module, job: Job) {
    this.#module = module;
    this.#job = job;
  }

  /** Gives undefined if the job is cancelled, as it is by the next. */
  run(source: Source, options: Parameters<Jobs[Job]>[2]): Promise<Answer<Result> | undefined> {
    this.cancel();
    return new Promise((settle) => {
      this.#waiting = {
        request: { module: this.#module, job: this.#job, source, options },
        settle,
      };
      if (!this.#running) this.#startNext();
    });
  }

  cancel(): void {
    this.#waiting?.settle(undefined);
    this.#waiting = undefined;
    if (!this.#running) return;
    this.#running.settle(undefined);
    this.#abortAfter(GRACE_MILLISECONDS, "cancelled");
  }

  #startNext(): void {
    this.#running = this.#waiting;
    this.#waiting = undefined;
    if (!this.#running) return;
    this.#worker ??= new JobWorker();
    this.#worker.onmessage = ({ data }) => this.#finish(data);
    this.#worker.onerror = () => this.#abort("the compiler could not run in a worker");
    this.#worker.postMessage(this.#running.request);
    this.#abortAfter(MOST_SECONDS * 1000, `stopped after ${MOST_SECONDS} seconds`);
  }

  #finish(answer: Answer<Result>): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
    this.#running?.settle(answer);
    this.#startNext();
  }

  #abortAfter(milliseconds: number, failure: string): void {
    this.#timers.push(window.setTimeout(() => this.#abort(failure), milliseconds));
  }

  #abort(failure: string): void {
    // Its last events must not be taken for those of the next worker.
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish({ failure });
  }
}
