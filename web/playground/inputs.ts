// What a shader is drawn with: the clock and the size, a box for each other uniform, and a test
// card for each sampler.

import type { DrawOptions, Picture, Resource } from "../src/api.ts";
import { byId, element, shortened } from "./dom.ts";

const MOST_BOXES = 32;
const MOST_TEXTURES = 16;

const TIME = /^(i|iGlobal|u_?)?time$/i;
const RESOLUTION = /^(i|u_?)?resolution$/i;
/** The package sets these. */
const FROM_SHADERTOY = /^i(TimeDelta|FrameRate|SampleRate|ChannelResolution)$/;

function testCard(size = 128): Picture {
  const data = new Uint8ClampedArray(size * size * 4);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const light = ((x ^ y) & 16 ? 255 : 150) / size;
      data.set([x * light, (size - y) * light, (size - x / 2) * light, 255], (y * size + x) * 4);
    }
  }
  return { width: size, height: size, data };
}

function isTime({ name, type }: Resource): boolean {
  return type === "float" && TIME.test(name);
}

function isResolution({ name, type }: Resource): boolean {
  return /^vec[23]$/.test(type) && RESOLUTION.test(name);
}

/** None if the box is empty or holds anything else. */
function numbersIn(box: HTMLInputElement): number[] {
  const words = box.value.split(/[\s,]+/).filter(Boolean);
  const numbers = words.map((word) => (word === "true" ? 1 : word === "false" ? 0 : Number(word)));
  return numbers.some(Number.isNaN) ? [] : numbers;
}

export class Inputs {
  readonly #fieldset = byId("uniforms", HTMLFieldSetElement);
  readonly #card = testCard();
  /** By type and name. A box keeps its value while its uniform is edited out and in again. */
  readonly #boxes = new Map<string, HTMLInputElement>();
  readonly #onChange: () => void;
  #uniforms: Resource[] = [];
  #samplers: Resource[] = [];

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  declare(uniforms: Resource[], samplers: Resource[]): void {
    this.#uniforms = uniforms;
    this.#samplers = samplers.filter(({ type }) => type === "sampler2D").slice(0, MOST_TEXTURES);
    const rows = uniforms
      .filter((each) => !isTime(each) && !isResolution(each) && !FROM_SHADERTOY.test(each.name))
      .slice(0, MOST_BOXES)
      .map((each) => element("label", "", shortened(each.name, 40), this.#boxFor(each)));
    this.#fieldset.hidden = !rows.length;
    this.#fieldset.lastElementChild?.replaceChildren(...rows);
  }

  options(width: number, height: number, time: number): DrawOptions {
    const values = this.#uniforms.map((uniform): [string, number[]] => {
      const { name, type } = uniform;
      if (isTime(uniform)) return [name, [time]];
      if (isResolution(uniform)) return [name, [width, height, 1].slice(0, Number(type.at(-1)))];
      const box = this.#boxes.get(`${type} ${name}`);
      return [name, box ? numbersIn(box) : []];
    });
    const uniforms = Object.fromEntries(values.filter(([, numbers]) => numbers.length));
    const textures = Object.fromEntries(this.#samplers.map(({ name }) => [name, this.#card]));
    return { width, height, uniforms, textures };
  }

  #boxFor({ name, type, array_size }: Resource): HTMLInputElement {
    const box = this.#boxes.get(`${type} ${name}`) ?? element("input");
    this.#boxes.set(`${type} ${name}`, box);
    box.placeholder = array_size ? `${type}[${array_size}]` : type;
    box.oninput = () => {
      box.ariaInvalid = String(box.value.trim() !== "" && !numbersIn(box).length);
      this.#onChange();
    };
    return box;
  }
}
