// The tabs with the compiler's output, and the table of counts.

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Target } from "../src/api.ts";
import { codeView } from "./code.ts";
import { byId, element } from "./dom.ts";
import type { Compiled, Counts, OutputChoice } from "./jobs.ts";

const TABS = ["GLSL", "Metal", "ARB", "IR", "Trace"] as const;
type Tab = (typeof TABS)[number];

const TARGETS: Partial<Record<Tab, Target>> = { Metal: "metal", ARB: "arb", IR: "ir" };
const VERSIONS = ["100es", "300es", "310es", "120", "150", "330", "460"];
const COUNTS: [keyof Counts, string][] = [
  ["arithmetic", "arithmetic"],
  ["lookups", "lookups"],
  ["branches", "branches"],
  ["live_values", "live values"],
  ["bytes", "bytes"],
];

/** A longer line is not wrapped, since that takes time for all of it. */
const MOST_WRAPPED = 100_000;

const compact = new Intl.NumberFormat("en", { notation: "compact" });

function countCell(count: number): HTMLElement {
  return element("td", "", count < 100_000 ? String(count) : compact.format(count));
}

function countRow(label: string, before: number, after: number): HTMLElement {
  const percent = before ? Math.round((100 * (after - before)) / before) : 0;
  const change = percent < 0 ? element("td", "less", `−${-percent}%`) : element("td", "more");
  if (percent > 0) change.append(`+${compact.format(percent)}%`);
  return element("tr", "", element("th", "", label), countCell(before), countCell(after), change);
}

export class Results {
  readonly #panel = byId("output", HTMLDivElement);
  readonly #counts = byId("counts", HTMLTableElement);
  readonly #version = byId("version", HTMLSelectElement);
  readonly #minify = byId("minify", HTMLInputElement);
  readonly #copy = byId("copy", HTMLButtonElement);
  readonly #view = new EditorView({ parent: this.#panel });
  readonly #buttons = TABS.map((tab) => element("button", "", tab));
  readonly #onChoice: () => void;
  /** The tab whose output is held, which stays while the trace is shown. */
  #format: Tab = "GLSL";

  constructor(onChoice: () => void) {
    this.#onChoice = onChoice;
    this.#version.append(...VERSIONS.map((version) => new Option(version)));
    this.#version.onchange = this.#minify.onchange = onChoice;
    this.#copy.onclick = () => this.#copyOutput();
    for (const [index, tab] of TABS.entries()) this.#setUpTab(tab, index);
    byId("tabs", HTMLDivElement).append(...this.#buttons);
    this.select(this.#format);
  }

  get choice(): OutputChoice {
    if (this.#format !== "GLSL") return { to: TARGETS[this.#format], minify: false };
    return { to: (this.#version.value as Target) || undefined, minify: this.#minify.checked };
  }

  select(tab: Tab): void {
    for (const [index, button] of this.#buttons.entries()) {
      button.ariaSelected = String(TABS[index] === tab);
      button.tabIndex = TABS[index] === tab ? 0 : -1;
    }
    this.#panel.hidden = this.#copy.hidden = tab === "Trace";
    byId("trace", HTMLDivElement).hidden = tab !== "Trace";
    byId("glsl-options", HTMLSpanElement).hidden = tab !== "GLSL";
    if (tab === "Trace" || tab === this.#format) return;
    this.#format = tab;
    this.#onChoice();
  }

  /** With no result, the last one stays, dimmed. */
  show(result: Compiled["result"]): void {
    for (const part of [this.#panel, this.#counts]) part.classList.toggle("stale", !result);
    if (!result) return;
    const { text, isRefused, before, after } = result;
    const wraps = (isRefused || this.choice.minify) && text.length < MOST_WRAPPED;
    const extensions = [
      codeView("Output"),
      EditorState.readOnly.of(true),
      wraps ? EditorView.lineWrapping : [],
    ];
    const { scrollTop } = this.#view.scrollDOM;
    this.#view.setState(EditorState.create({ doc: text, extensions }));
    this.#view.scrollDOM.scrollTop = scrollTop;
    this.#panel.classList.toggle("error", isRefused);
    const rows = COUNTS.map(([key, label]) => countRow(label, before[key], after[key]));
    this.#counts.tBodies[0]?.replaceChildren(...rows);
  }

  #setUpTab(tab: Tab, index: number): void {
    const button = this.#buttons[index] as HTMLButtonElement;
    button.role = "tab";
    button.setAttribute("aria-controls", tab === "Trace" ? "trace" : "output");
    button.onclick = () => this.select(tab);
    button.onkeydown = (event) => {
      const moves = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
      if (!(event.key in moves)) return;
      event.preventDefault();
      const next = this.#buttons.at(moves[event.key as keyof typeof moves] % TABS.length);
      next?.focus();
      next?.click();
    };
  }

  async #copyOutput(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.#view.state.doc.toString());
      this.#copy.textContent = "Copied";
    } catch {
      this.#copy.textContent = "Not allowed";
    }
    setTimeout(() => this.#copy.replaceChildren("Copy"), 1500);
  }
}
