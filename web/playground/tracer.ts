// The trace of one pixel: a list of steps, of which the chosen one is shown in the editor.

import type { Source, Trace, TraceEvent, TraceOptions } from "../src/api.ts";
import { byId, clamp, element, shortened } from "./dom.ts";
import { type Editor, FILE_NAME } from "./editor.ts";
import { Engine } from "./engine.ts";

const FAULTS = ["not-finite", "domain", "index", "unset"];
const VALUES = ["input", "output", "argument", "assignment", "return", "print"];
/** Without these, an output would look like its last assignment over again. */
const PREFIXES: Partial<Record<TraceEvent["kind"], string>> = { input: "in ", output: "out " };
const MOST_INDENT = 12;
const PAGE_STEPS = 10;

function lineOf({ file, line }: TraceEvent): number | undefined {
  return file === FILE_NAME ? line : undefined;
}

/** Leaves out the heading, and the bare lines of the `main` that a Shadertoy shader is given. */
function isWorthShowing({ kind, file, text }: TraceEvent): boolean {
  return kind !== "start" && (file === FILE_NAME || Boolean(text));
}

function stepRow(event: TraceEvent, index: number): HTMLElement {
  const kind = FAULTS.includes(event.kind) ? "error" : VALUES.includes(event.kind) ? "" : "control";
  const line = element("span", "line", String(lineOf(event) ?? ""));
  const text = (PREFIXES[event.kind] ?? "") + shortened(event.text || event.source || "");
  const row = element("div", "", line, element("span", kind, text));
  row.id = `step-${index}`;
  row.role = "option";
  row.style.setProperty("--depth", String(Math.min(event.depth ?? 0, MOST_INDENT)));
  return row;
}

function summary({ x, y }: TraceOptions, { color, stopped }: Trace): (Node | string)[] {
  if (stopped) return [`Pixel ${x}, ${y}: `, element("span", "error", shortened(stopped))];
  if (!color) return [`Pixel ${x}, ${y} is not drawn.`];
  const swatch = element("span", "swatch");
  swatch.style.background = `rgb(${color.slice(0, 3).join(" ")})`;
  return [swatch, `Pixel ${x}, ${y} is (${color.join(", ")}). Arrow keys go through the steps.`];
}

export class Tracer {
  readonly #note = byId("trace-note", HTMLParagraphElement);
  readonly #list = byId("steps", HTMLDivElement);
  readonly #engine: Engine<"trace">;
  readonly #editor: Editor;
  #events: TraceEvent[] = [];
  #chosen = -1;

  constructor(module: WebAssembly.Module, editor: Editor) {
    this.#engine = new Engine(module, "trace");
    this.#editor = editor;
    this.#list.onkeydown = (event) => this.#onKey(event);
    this.clear();
  }

  clear(note = "Click a pixel of the picture to see each line that it runs."): void {
    this.#engine.cancel();
    this.#show([note], []);
  }

  async trace(source: Source, options: TraceOptions): Promise<void> {
    this.#note.textContent = "Tracing…";
    const answer = await this.#engine.run(source, options);
    if (!answer) return;
    if ("failure" in answer) this.clear(shortened(answer.failure));
    else this.#show(summary(options, answer.result), answer.result.events.filter(isWorthShowing));
  }

  #show(note: (Node | string)[], events: TraceEvent[]): void {
    this.#note.replaceChildren(...note);
    this.#events = events;
    this.#chosen = -1;
    const rows = events.map(stepRow);
    for (const [index, row] of rows.entries()) row.onclick = () => this.#choose(index);
    this.#list.replaceChildren(...rows);
    this.#list.hidden = !rows.length;
    this.#list.removeAttribute("aria-activedescendant");
    this.#editor.showStep();
  }

  #choose(index: number): void {
    this.#list.children[this.#chosen]?.removeAttribute("aria-selected");
    this.#chosen = clamp(index, 0, this.#events.length - 1);
    const row = this.#list.children[this.#chosen];
    const event = this.#events[this.#chosen];
    if (!row || !event) return;
    row.ariaSelected = "true";
    row.scrollIntoView({ block: "nearest" });
    this.#list.setAttribute("aria-activedescendant", row.id);
    this.#editor.showStep(lineOf(event), shortened(event.text ?? "", 120));
  }

  #onKey(event: KeyboardEvent): void {
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_STEPS,
      PageUp: -PAGE_STEPS,
      End: Number.POSITIVE_INFINITY,
      Home: Number.NEGATIVE_INFINITY,
    };
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    this.#choose(this.#chosen + move);
  }
}
