// Pasted text has no file's name and no options, so its words must tell what it is.

import type { CompileOptions, Stage } from "../src/api.ts";

/** The first that fits counts: the stages after the vertex shader write gl_Position too. */
const SIGNS: [Stage, RegExp][] = [
  ["compute", /\blocal_size_x\b/],
  ["geometry", /\bEmit(Stream)?Vertex\b/],
  ["tess_control", /\bgl_out\b/],
  ["tess_evaluation", /\bgl_TessCoord\b/],
  ["vertex", /\bgl_Position\b/],
];

const VULKAN_LAYOUT = /\blayout\s*\([^()]*\b(set\s*=|push_constant|constant_id)/;

export function guessStage(text: string): Stage {
  const code = text.replace(/\/\/[^\n]*|\/\*.*?(\*\/|$)/gs, "");
  return SIGNS.find(([, sign]) => sign.test(code))?.[0] ?? "fragment";
}

export function guessDialect(text: string): CompileOptions {
  // Shaders for WebGL 1 seldom have a #version, but give themselves away.
  const defaultVersion = /\bprecision (low|medium|high)p\b/.test(text) ? 100 : 110;
  return { defaultVersion, vulkan: VULKAN_LAYOUT.test(text) };
}
