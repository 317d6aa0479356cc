import mesas from "../../examples/mesas.frag?raw";
import type { Draft } from "./draft.ts";
import blur from "./examples/blur.frag?raw";
import lighting from "./examples/lighting.vert?raw";
import orbs from "./examples/orbs.frag?raw";

export const FIRST_EXAMPLE: Draft = { text: mesas, stage: "fragment" };

export const EXAMPLES = new Map<string, Draft>([
  ["Mesas", FIRST_EXAMPLE],
  ["Orbs, as on Shadertoy", { text: orbs, stage: "fragment" }],
  ["A blur, for WebGL 1", { text: blur, stage: "fragment" }],
  ["Lighting, for ARB", { text: lighting, stage: "vertex" }],
]);
