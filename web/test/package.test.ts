// The package as its users get it: packed, installed in a project of their own, and used from Node,
// from TypeScript, in a Vite build and in Vite's dev server.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { build, createServer, preview } from "vite";
import { openBrowser, scratchFolder, sees, WEB, writeFiles } from "./support.ts";

const WAVE = "float wave(float position) { return sin(position * RATE); }\n";

const PROJECT = {
  "package.json": JSON.stringify({ private: true, type: "module" }),
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      strict: true,
      noEmit: true,
      module: "preserve",
      target: "es2022",
      types: ["shale-glsl/client"],
    },
    files: ["main.ts"],
  }),
  "vite.config.js": `import shale from "shale-glsl/vite";
    const stage = (path) => (path.endsWith("vertex.glsl") ? "vertex" : undefined);
    export default {
      logLevel: "silent",
      build: { target: "es2022" },
      plugins: [shale({ includeFolders: ["lib"], defines: { RATE: "3.0" }, stage })],
    };`,
  "index.html": `<pre id="water"></pre><pre id="vertex"></pre><pre id="live"></pre>
    <script type="module" src="main.ts"></script>`,
  "main.ts": `import { load, type Output } from "shale-glsl";
    import vertex from "./vertex.glsl";
    import water from "./water.frag";
    const output: Output = (await load()).translate({ name: "a.frag", text: water }, { to: "metal", defaultVersion: 100 });
    for (const [id, text] of Object.entries({ water, vertex, live: output.code }))
      document.getElementById(id)!.textContent = text;`,
  "water.frag": `precision mediump float;
    #include <wave.glsl>
    varying float across; // A comment.
    void main() { gl_FragColor = vec4(wave(across)); }`,
  "vertex.glsl": Buffer.from("\ufeffvoid main() { gl_Position = vec4(1.0 + 2.0); }", "utf16le"),
  "lib/wave.glsl": WAVE,
};

const root = scratchFolder();
writeFiles(root, PROJECT);

function npm(cwd: string, ...words: string[]): string {
  return execFileSync("npm", [...words, "--silent"], { cwd, encoding: "utf8" }).trim();
}

const archive = npm(WEB, "pack", "--pack-destination", root);
npm(root, "install", "--offline", "--no-audit", `./${archive}`);
symlinkSync(join(WEB, "node_modules/vite"), join(root, "node_modules/vite"));

const browser = await openBrowser();
after(() => browser.close());

async function open(server: { resolvedUrls: { local: string[] } | null }): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls?.local[0] ?? "");
  return page;
}

test("Node runs the example of the README", () => {
  const readme = readFileSync(join(root, "node_modules/shale-glsl/README.md"), "utf8");
  const [, code = "", expected] = /```js\n(.*?\/\/ (.*?)\n)```/s.exec(readme) ?? [];
  writeFiles(root, { "example.js": code });
  const printed = execFileSync(process.execPath, ["example.js"], { cwd: root, encoding: "utf8" });
  assert.equal(printed.trim(), expected);
});

test("TypeScript finds the types of the package and of shaders", () => {
  const { status, stdout } = spawnSync(join(WEB, "node_modules/.bin/tsc"), { cwd: root });
  assert.deepEqual([status, `${stdout}`], [0, ""]);
});

test("a build minifies shaders, and bundles the compiler for a page", async () => {
  await build({ root });
  assert.ok(readdirSync(join(root, "dist/assets")).some((name) => name.endsWith(".wasm")));
  const server = await preview({ root, preview: { host: "127.0.0.1", port: 0 } });
  after(() => server.close());
  const page = await open(server);
  await sees(page, "#live", "metal_stdlib");
  await sees(page, "#water", "{gl_FragColor=vec4(sin(across*3.));}");
  await sees(page, "#vertex", "gl_Position=vec4(3");
  await page.close();
});

test("a build fails at the line of a mistake", async () => {
  writeFiles(root, { "lib/wave.glsl": `\n${WAVE.replace("sin(", "sine(")}` });
  after(() => writeFiles(root, { "lib/wave.glsl": WAVE }));
  await assert.rejects(build({ root }), /wave\.glsl:2:37.*'sine'/s);
});

test("the dev server follows includes, and shows mistakes in the overlay", async () => {
  const server = await createServer({ root, server: { host: "127.0.0.1", port: 0 } });
  after(() => server.close());
  const page = await open(await server.listen());
  const overlay = page.locator("vite-error-overlay");
  await sees(page, "#water", "sin(across * 3.0)");
  await sees(page, "#vertex", "vec4(3.0)");

  writeFiles(root, { "lib/wave.glsl": WAVE.replace("sin(", "cos(") });
  await sees(page, "#water", "cos(across * 3.0)");

  writeFiles(root, { "lib/wave.glsl": WAVE.replace("sin(", "/* <b>bold</b> */ sine(") });
  await sees(page, "vite-error-overlay .message-body", "'sine'");
  await sees(page, "vite-error-overlay .file", "lib/wave.glsl:1:55");
  await sees(page, "vite-error-overlay .frame", "<b>bold</b>");
  await page.screenshot({ path: join(WEB, "build/screenshots/overlay.png") });

  writeFiles(root, { "lib/wave.glsl": '#include "later.glsl"\n' });
  await sees(page, "vite-error-overlay .message-body", "later.glsl");
  writeFiles(root, { "lib/later.glsl": WAVE.replace("sin(", "tan(") });
  await sees(page, "#water", "tan(across * 3.0)");
  assert.equal(await overlay.count(), 0);
  await page.close();
});
