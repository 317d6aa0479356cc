// The picture: drawing it, playing it, and choosing a pixel of it.

import type { DrawOptions, Picture, Source } from "../src/api.ts";
import { byId, clamp, shortened } from "./dom.ts";
import { Engine } from "./engine.ts";
import type { Inputs } from "./inputs.ts";

const WIDTH = 480;
const HEIGHT = 270;
/** A coarse picture has a pixel for this many each way. All divide the width and the height. */
const COARSEST = 6;
const COARSENESS = [1, 2, 3, COARSEST];
const FRAME_MILLISECONDS = 60;

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/** As in gl_FragCoord, from the bottom left. */
export interface Pixel {
  x: number;
  y: number;
}

export class Preview {
  readonly #canvas = byId("picture", HTMLCanvasElement);
  readonly #note = byId("picture-note", HTMLParagraphElement);
  readonly #play = byId("play", HTMLButtonElement);
  readonly #time = byId("time", HTMLInputElement);
  readonly #engine: Engine<"draw">;
  readonly #inputs: Inputs;
  #source: Source | undefined;
  #pixel: Pixel = { x: WIDTH / 2, y: HEIGHT / 2 };
  #isPlaying = false;
  /** What a whole picture would take, by the last that was drawn. */
  #milliseconds = Number.POSITIVE_INFINITY;
  /** Counts the calls of redraw(), so that an earlier one can tell that it is no longer wanted. */
  #generation = 0;

  onPick: (pixel: Pixel) => void = () => {};
  /** A still picture is about to be drawn with other inputs. */
  onStill: () => void = () => {};

  constructor(module: WebAssembly.Module, inputs: Inputs) {
    this.#engine = new Engine(module, "draw");
    this.#inputs = inputs;
    this.#play.onclick = () => this.#setPlaying(!this.#isPlaying);
    this.#time.onfocus = () => this.#setPlaying(false);
    this.#time.oninput = () => this.redraw();
    this.#canvas.onclick = (event) => this.#onClick(event);
    this.#canvas.onkeydown = (event) => this.#onKey(event);
    this.#canvas.onfocus = () => this.#mark(this.#pixel.x, this.#pixel.y);
  }

  /** Those of the whole picture, as it is now. */
  get options(): DrawOptions {
    return this.#optionsAt(1);
  }

  show(source: Source): void {
    this.#source = source;
    this.redraw();
  }

  /** Stops drawing. The last picture stays, dimmed. */
  suspend(reason: string): void {
    this.#source = undefined;
    this.#generation++;
    this.#engine.cancel();
    this.#setNote(reason);
  }

  /** Coarse pictures while playing, or first if a whole one is slow; then a whole one. */
  async redraw(): Promise<void> {
    const generation = ++this.#generation;
    if (!this.#isPlaying) this.onStill();
    for (let isFirst = true; generation === this.#generation; isFirst = false) {
      const started = performance.now();
      const coarseness = isFirst || this.#isPlaying ? this.#quickCoarseness() : 1;
      if (!(await this.#draw(coarseness)) || (!this.#isPlaying && coarseness === 1)) return;
      if (!this.#isPlaying) continue;
      await new Promise(requestAnimationFrame);
      if (generation !== this.#generation) return;
      this.#time.value = (this.#seconds + (performance.now() - started) / 1000).toFixed(3);
    }
  }

  get #seconds(): number {
    return this.#time.valueAsNumber || 0;
  }

  #optionsAt(coarseness: number): DrawOptions {
    return this.#inputs.options(WIDTH / coarseness, HEIGHT / coarseness, this.#seconds);
  }

  #quickCoarseness(): number {
    return (
      COARSENESS.find((each) => this.#milliseconds / each ** 2 < FRAME_MILLISECONDS) ?? COARSEST
    );
  }

  /** False if there is no new picture. */
  async #draw(coarseness: number): Promise<boolean> {
    if (!this.#source) return false;
    const started = performance.now();
    this.#canvas.ariaBusy = "true";
    const answer = await this.#engine.run(this.#source, this.#optionsAt(coarseness));
    if (!answer) return false;
    if ("failure" in answer) {
      this.#setNote(answer.failure);
      return false;
    }
    this.#milliseconds = (performance.now() - started) * coarseness ** 2;
    this.#paint(answer.result);
    this.#setNote("");
    this.#canvas.ariaBusy = String(coarseness > 1);
    return true;
  }

  /** Opaque, as `shale run` draws it: many shaders leave anything in alpha. */
  #paint({ width, height, data }: Picture): void {
    for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
    Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext("2d")?.putImageData(new ImageData(data, width, height), 0, 0);
  }

  #setNote(text: string): void {
    this.#note.textContent = shortened(text);
    this.#note.hidden = !text;
    this.#canvas.classList.toggle("stale", text !== "");
    this.#canvas.ariaBusy = "false";
  }

  #setPlaying(isPlaying: boolean): void {
    if (isPlaying === this.#isPlaying) return;
    this.#isPlaying = isPlaying;
    this.#play.textContent = isPlaying ? "Pause" : "Play";
    this.redraw();
  }

  #mark(x: number, y: number): void {
    this.#pixel = { x: clamp(x, 0, WIDTH - 1), y: clamp(y, 0, HEIGHT - 1) };
    const marker = byId("marker", HTMLDivElement);
    marker.hidden = false;
    marker.style.left = `${(100 * (this.#pixel.x + 0.5)) / WIDTH}%`;
    marker.style.bottom = `${(100 * (this.#pixel.y + 0.5)) / HEIGHT}%`;
    const place = `${this.#pixel.x}, ${this.#pixel.y}`;
    byId("pixel", HTMLSpanElement).textContent = `Pixel ${place} of ${WIDTH} × ${HEIGHT}`;
  }

  #pick(): void {
    this.#setPlaying(false);
    this.onPick(this.#pixel);
  }

  #onClick({ clientX, clientY }: MouseEvent): void {
    const box = this.#canvas.getBoundingClientRect();
    const x = Math.floor(((clientX - box.left) / box.width) * WIDTH);
    const fromTop = Math.floor(((clientY - box.top) / box.height) * HEIGHT);
    this.#mark(x, HEIGHT - 1 - fromTop);
    this.#pick();
  }

  #onKey(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const stride = event.shiftKey ? 10 : 1;
    if (arrow) this.#mark(this.#pixel.x + arrow[0] * stride, this.#pixel.y + arrow[1] * stride);
    else if (event.key === "Enter" || event.key === " ") this.#pick();
    else return;
    event.preventDefault();
  }
}
