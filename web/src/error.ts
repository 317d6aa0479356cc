import type { Diagnostic, Report } from "./types.ts";

/** ShaleStatus, from 1. */
const FAILURES = ["shader", "argument", "order", "memory", "unsupported", "cancelled"] as const;

export type Failure = (typeof FAILURES)[number];

/** Why a call gave no result. For a wrong shader, the message is what the command would print. */
export class ShaleError extends Error implements Report {
  override readonly name = "ShaleError";
  readonly failure: Failure;
  readonly diagnostics: Diagnostic[];
  readonly log: string;

  constructor(failure: Failure, message: string, report?: Report) {
    super(message);
    this.failure = failure;
    this.diagnostics = report?.diagnostics ?? [];
    this.log = report?.log ?? "";
  }
}

/** For a ShaleStatus other than SHALE_OK. */
export function statusError(status: number, message: string, report?: Report): ShaleError {
  return new ShaleError(FAILURES[status - 1] ?? "unsupported", message, report);
}

/** The place of a word in a list. Callers in plain JavaScript may pass anything. */
export function choose(noun: string, word: string, choices: readonly string[]): number {
  const index = choices.indexOf(word);
  if (index >= 0) return index;
  throw new ShaleError("argument", `unknown ${noun} '${word}'; use ${choices.join(", ")}`);
}

/** A whole number from `least` to `most`, which C would otherwise get wrapped or rounded. */
export function whole(name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new ShaleError(
    "argument",
    `${name} is ${value}, not a whole number from ${least} to ${most}`,
  );
}
