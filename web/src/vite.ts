// A Vite plugin: a shader file is imported as its optimized text.

import { resolve } from "node:path";
import { normalizePath, type Plugin, type ResolvedConfig } from "vite";
import { ShaleError } from "./error.ts";
import { includeFiles, includePaths, readSource } from "./files.ts";
import { load } from "./node.ts";
import type { Shale } from "./shale.ts";
import type { Includer, Output, OutputOptions, Source, Stage, Target } from "./types.ts";

export interface PluginOptions extends Omit<OutputOptions, "include" | "statistics"> {
  /** Where `#include` looks after the includer's own folder; relative to Vite's root. */
  includeFolders?: string[];
  /** By default, in a build unless Vite's `build.minify` is off. */
  minify?: boolean;
  /** A version of GLSL to translate to, such as "300es". */
  to?: Extract<Target, `${number}${string}`>;
  /** Gives the stage of a file whose suffix tells none, such as `vertex.glsl`. */
  stage?: (path: string) => Stage | undefined;
}

/** What is known of a shader since it was last compiled. */
interface Seen {
  /** Itself and each place where an include was looked for, since a file may appear there. */
  paths: Set<string>;
  hasFailed: boolean;
}

/** These imports are Vite's own. */
const ASSET_QUERY = /[?&](raw|url|inline)\b/;

function pathOf(id: string): string {
  return id.replace(/\?.*/s, "");
}

/** The error as Vite's overlay and terminal show it: at the first mistake, with all in the frame. */
function overlayError(error: ShaleError, id: string) {
  const first = error.diagnostics.find(({ severity }) => severity === "error");
  const { file = id, line, column = 0, message } = first ?? { message: error.message };
  const place = line === undefined ? {} : { loc: { file, line, column } };
  return { message, id: file, frame: error.log.trimEnd(), stack: "", ...place };
}

export default function shalePlugin(options: PluginOptions = {}): Plugin {
  const seen = new Map<string, Seen>();
  let shale: Shale;
  let config: ResolvedConfig;
  let watchInDev: ((paths: string[]) => void) | undefined;

  function stageOf(path: string): Stage | undefined {
    return options.stage?.(path) ?? shale.stageOf(path);
  }

  function isShader(id: string): boolean {
    if (id.startsWith("\0") || ASSET_QUERY.test(id)) return false;
    return /\.glsl$/i.test(pathOf(id)) || shale.stageOf(pathOf(id)) !== undefined;
  }

  function recordingIncluder(paths: Set<string>): Includer {
    const folders = (options.includeFolders ?? []).map((folder) => resolve(config.root, folder));
    const find = includeFiles(folders);
    return (request) => {
      const found = find(request);
      for (const path of includePaths(request, folders)) paths.add(normalizePath(path));
      if (found) paths.add(normalizePath(found.name));
      return found;
    };
  }

  function compile(source: Source, include: Includer): Output {
    if (!source.stage && !options.shadertoy) {
      const advice = "name it *.vert.glsl or *.frag.glsl, or give the plugin's 'stage' option";
      throw new ShaleError("argument", `the stage of '${source.name}' is not clear; ${advice}`);
    }
    const { to, minify = config.command === "build" && config.build.minify !== false } = options;
    // In a browser, a shader with no #version is GLSL ES 1.00.
    const settings = { defaultVersion: 100, ...options, minify, include };
    if (to) return shale.translate(source, { ...settings, to });
    return minify ? shale.minify(source, settings) : shale.optimize(source, settings);
  }

  return {
    name: "shale",
    enforce: "pre",

    // Before version 8, Vite loses the way to shale.wasm when it pre-bundles a page's copy of this.
    config: () => ({ optimizeDeps: { exclude: ["shale-glsl"] } }),

    async configResolved(resolved) {
      config = resolved;
      shale = await load();
    },

    configureServer(server) {
      watchInDev = (paths) => server.watcher.add(paths);
    },

    // A bundler reads only UTF-8. The dev server reads for itself, since it decides what it serves.
    load(id) {
      return config.command === "build" && isShader(id) ? readSource(pathOf(id)).text : undefined;
    },

    transform(code, id) {
      if (!isShader(id)) return undefined;
      const name = pathOf(id);
      const isUtf16 = code.includes("\0");
      const text = isUtf16 ? readSource(name).text : code;
      const record = { paths: new Set([name]), hasFailed: true };
      seen.set(id, record);
      try {
        const output = compile(
          { name, text, stage: stageOf(name) },
          recordingIncluder(record.paths),
        );
        record.hasFailed = false;
        if (output.log) this.warn(output.log.trimEnd());
        const module = `export default ${JSON.stringify(output.code)};\n`;
        return { code: module, map: { mappings: "" }, moduleType: "js" };
      } catch (error) {
        if (!(error instanceof ShaleError)) throw error;
        return this.error(overlayError(error, name));
      } finally {
        if (watchInDev) watchInDev([...record.paths]);
        else for (const path of record.paths) this.addWatchFile(path);
      }
    },

    // Vite's own graph would lose the includes of a shader that fails, and those that are missing.
    hotUpdate({ file, modules }) {
      const { moduleGraph, hot } = this.environment;
      const affected = [...seen].filter(([, { paths }]) => paths.has(file));
      const shaders = affected.flatMap(([id]) => moduleGraph.getModuleById(id) ?? []);
      if (!affected.some(([, { hasFailed }]) => hasFailed))
        return [...new Set([...modules, ...shaders])];

      // A page whose import has failed holds no module that could accept an update.
      for (const shader of shaders) moduleGraph.invalidateModule(shader);
      hot.send({ type: "full-reload" });
      return [];
    },
  };
}
