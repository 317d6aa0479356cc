// The playground: joins the parts of the page. An edit leads to a compilation, and that to a
// picture and a trace.

import "./style.css";
import wasm from "../dist/shale.wasm?url";
import { type Source, STAGES, type Stage } from "../src/api.ts";
import { byId } from "./dom.ts";
import { loadDraft, saveDraft } from "./draft.ts";
import { Editor, FILE_NAME } from "./editor.ts";
import { Engine } from "./engine.ts";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";
import { guessStage } from "./guess.ts";
import { Inputs } from "./inputs.ts";
import type { Compiled } from "./jobs.ts";
import { type Pixel, Preview } from "./preview.ts";
import { Results } from "./results.ts";
import { Tracer } from "./tracer.ts";

const PAUSE_MILLISECONDS = 120;

const status = byId("status", HTMLParagraphElement);

function showStatus(text: string, className = ""): void {
  Object.assign(status, { textContent: text, className });
}

function showVerdict({ diagnostics }: Compiled): void {
  for (const kind of ["error", "warning"]) {
    const count = diagnostics.filter(({ severity }) => severity === kind).length;
    if (!count) continue;
    showStatus(`${count} ${kind}${count > 1 ? "s" : ""}`, kind);
    return;
  }
  showStatus("No problems");
}

class Playground {
  readonly #stage = byId("stage", HTMLSelectElement);
  readonly #examples = byId("example", HTMLSelectElement);
  readonly #results = new Results(() => this.#compile());
  readonly #inputs = new Inputs(() => this.#preview.redraw());
  readonly #compiler: Engine<"compile">;
  readonly #editor: Editor;
  readonly #preview: Preview;
  readonly #tracer: Tracer;
  #pause: number | undefined;
  /** The source in the picture. */
  #drawn: Source | undefined;
  #traced: Pixel | undefined;

  constructor(module: WebAssembly.Module) {
    const draft = loadDraft() ?? FIRST_EXAMPLE;
    this.#compiler = new Engine(module, "compile");
    this.#editor = new Editor(draft.text, (isPastedWhole) => {
      if (isPastedWhole) this.#stage.value = guessStage(this.#editor.text);
      this.#onEdit();
    });
    this.#tracer = new Tracer(module, this.#editor);
    this.#preview = new Preview(module, this.#inputs);
    this.#preview.onStill = () => this.#trace();
    this.#preview.onPick = (pixel) => {
      this.#traced = pixel;
      this.#results.select("Trace");
      this.#trace();
    };

    this.#stage.append(...STAGES.map((stage) => new Option(stage.replace("_", " "), stage)));
    this.#stage.value = draft.stage;
    this.#stage.onchange = () => this.#onEdit();
    this.#setUpExamples();
    addEventListener("pagehide", () => this.#pause !== undefined && this.#save());
    this.#compile();
  }

  get #source(): Source & { stage: Stage } {
    return { name: FILE_NAME, text: this.#editor.text, stage: this.#stage.value as Stage };
  }

  #setUpExamples(): void {
    const menu = this.#examples;
    menu.append(...[...EXAMPLES.keys()].map((name) => new Option(name)));
    menu.onchange = () => {
      const example = EXAMPLES.get(menu.value);
      if (!example) return;
      this.#stage.value = example.stage;
      this.#editor.replace(example.text);
    };
  }

  /** An example does not take the place of the user's own text until it has been edited. */
  #save(): void {
    const { text, stage } = this.#source;
    if (text === EXAMPLES.get(this.#examples.value)?.text) return;
    this.#examples.value = "";
    saveDraft({ text, stage });
  }

  #onEdit(): void {
    // An answer about the old text would put its marks in the wrong places.
    this.#compiler.cancel();
    showStatus("Compiling…");
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => {
      this.#pause = undefined;
      this.#save();
      this.#compile();
    }, PAUSE_MILLISECONDS);
  }

  async #compile(): Promise<void> {
    const source = this.#source;
    showStatus("Compiling…");
    const answer = await this.#compiler.run(source, this.#results.choice);
    if (!answer) return;
    const compiled: Compiled =
      "failure" in answer
        ? { diagnostics: [{ severity: "error", message: answer.failure, notes: [] }] }
        : answer.result;
    this.#editor.showProblems(compiled.diagnostics);
    this.#results.show(compiled.result);
    this.#draw(source, compiled);
    showVerdict(compiled);
  }

  #draw(source: Source, { result }: Compiled): void {
    if (!result || source.stage !== "fragment") {
      const reason = result ? "Only a fragment shader has a picture." : "The shader has errors.";
      this.#drawn = undefined;
      this.#inputs.declare([], []);
      this.#preview.suspend(reason);
      this.#tracer.clear(reason);
    } else if (source.text !== this.#drawn?.text) {
      if (!this.#drawn) this.#tracer.clear();
      this.#drawn = source;
      this.#inputs.declare(result.uniforms, result.samplers);
      this.#preview.show(source);
    }
  }

  #trace(): void {
    if (this.#drawn && this.#traced)
      this.#tracer.trace(this.#drawn, { ...this.#preview.options, ...this.#traced });
  }
}

async function start(): Promise<void> {
  const response = await fetch(wasm);
  new Playground(await WebAssembly.compile(await response.arrayBuffer()));
}

start().catch((error) => showStatus(`The compiler cannot start: ${error}`, "error"));
