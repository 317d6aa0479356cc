// The playground in Chromium, opened as a file. Screenshots go to web/build/screenshots/.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { load } from "shale-glsl";
import { openBrowser, ROOT, sees, WEB } from "./support.ts";

const shale = await load();
const browser = await openBrowser();
after(() => browser.close());

const context = await browser.newContext({
  viewport: { width: 1440, height: 900 },
  colorScheme: "dark",
  offline: true,
  permissions: ["clipboard-read", "clipboard-write"],
});
const page = await context.newPage();
const complaints: string[] = [];
page.on("pageerror", (error) => complaints.push(error.message));
page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
afterEach(() => assert.deepEqual(complaints.splice(0), []));
await page.goto(pathToFileURL(join(WEB, "build/playground/index.html")).href);

const editor = page.getByRole("textbox", { name: "Shader source" });
const picture = page.locator("#picture");

const RAMP = `uniform vec2 u_resolution;
uniform float blue;
float twice(float x) { return x + x; }
void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    float red = twice(uv.x);
    gl_FragColor = vec4(red, uv.y, blue, 1.0);
}
`;

async function paste(text: string): Promise<void> {
  await editor.press("ControlOrMeta+a");
  await editor.evaluate((content, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

/** The editor shows only some lines, so the whole text is taken as a user would: by copying. */
async function editorText(): Promise<string> {
  await editor.press("ControlOrMeta+a");
  await editor.press("ControlOrMeta+c");
  return page.evaluate(() => navigator.clipboard.readText());
}

async function settled(): Promise<void> {
  await sees(page, "#status", "No problems");
  await page.locator("#picture[aria-busy=false]:not(.stale)").waitFor();
}

/** Counted from the bottom left. */
function pixelAt(x: number, y: number): Promise<number[]> {
  return picture.evaluate(
    (canvas: HTMLCanvasElement, at) => [
      ...(canvas.getContext("2d")?.getImageData(at.x, canvas.height - 1 - at.y, 1, 1).data ?? []),
    ],
    { x, y },
  );
}

async function screenshot(name: string): Promise<void> {
  await page.screenshot({ path: join(WEB, `build/screenshots/${name}.png`), fullPage: true });
}

test("the first example is optimized, counted and drawn", async () => {
  await settled();
  const source = { name: "a.frag", text: readFileSync(join(ROOT, "examples/mesas.frag"), "utf8") };
  const { code, statistics } = shale.optimize(source, { statistics: true });
  const cells = await page.locator("#counts tbody tr:first-child td").allTextContents();
  assert.deepEqual(cells.slice(0, 2).map(Number), [
    statistics?.before.arithmetic,
    statistics?.after.arithmetic,
  ]);
  assert.notDeepEqual(await pixelAt(313, 150), await pixelAt(10, 10));
  await screenshot("first");
  await page.getByRole("button", { name: "Copy" }).click();
  await sees(page, "#copy", "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), code);
});

test("a mistake is marked as it is typed, also after letters of several bytes", async () => {
  await paste("void main() { /* ünï 🙂 */ gl_FragColor = ");
  await page.keyboard.type("tint; }");
  await sees(page, "#problems", /line 1: error .*'tint'/);
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "tint");
  await screenshot("error");
  await page.locator("#problems button").press("Enter");
  await page.keyboard.type("vec4(1.0, 0.0, 0.0, 1.0)");
  await settled();
  assert.deepEqual(await pixelAt(0, 0), [255, 0, 0, 255]);
});

test("a shader that is pasted whole sets the stage", async () => {
  await paste("attribute vec4 place; void main() { gl_Position = place; }");
  await sees(page, "#picture-note", "Only a fragment shader");
  assert.equal(await page.locator("#stage").inputValue(), "vertex");
  await paste(`/* gl_Position */ ${RAMP}`);
  await settled();
});

test("the keyboard reaches each form of output", async () => {
  await paste(RAMP);
  await settled();
  await page.getByLabel("Minify").press("Space");
  await sees(page, "#output", "void main(){");
  await page.getByLabel("Minify").press("Space");
  await page.getByLabel("GLSL version").selectOption("300es");
  await sees(page, "#output", "#version 300 es");
  await page.getByLabel("GLSL version").selectOption("");
  await page.getByRole("tab", { name: "GLSL" }).focus();
  for (const expected of ["metal_stdlib", "!!ARBfp1.0", "%"]) {
    await page.keyboard.press("ArrowRight");
    await sees(page, "#output", expected);
  }
  await page.keyboard.press("Home");
  await sees(page, "#output", "void main()");
});

test("a click traces its pixel, with the uniforms that are typed in", async () => {
  await paste(RAMP);
  await settled();
  await page.getByLabel("blue").fill("0.25");
  await settled();
  const { width, height } = (await picture.boundingBox()) ?? { width: 0, height: 0 };
  await picture.click({ position: { x: width / 4, y: height / 4 } });
  await sees(page, "#trace-note", " is (");
  const [x = 0, y = 0, ...color] =
    (await page.textContent("#trace-note"))?.match(/\d+/g)?.map(Number) ?? [];
  assert.ok(Math.abs(x - 120) <= 1 && Math.abs(y - 202) <= 1, `${x}, ${y}`);
  assert.deepEqual(color, await pixelAt(x, y));
  assert.equal(color[2], 64);

  await page.getByRole("option", { name: /^6 red = / }).click();
  await sees(page, ".cm-traced", "float red = twice(uv.x);");
  await page.keyboard.press("ArrowDown");
  await sees(page, ".cm-traced", "gl_FragColor = ");
  await picture.press("Shift+ArrowRight");
  await picture.press("Enter");
  await sees(page, "#trace-note", `Pixel ${x + 10}, ${y} is`);
});

test("each example compiles, and an undo or a reload brings back the text before it", async () => {
  await paste(RAMP);
  const menu = page.getByLabel("Example");
  for (const label of (await menu.locator("option").allTextContents()).slice(1)) {
    await menu.selectOption({ label });
    await sees(page, "#status", "No problems");
    await editor.press("ControlOrMeta+z");
    assert.equal(await editorText(), RAMP);
  }
  await page.getByLabel("Stage").selectOption("fragment");
  await settled();
  await menu.selectOption({ index: 1 });
  await settled();
  await page.reload();
  assert.equal(await editorText(), RAMP);
});

test("a shader from Shadertoy plays, and a click stops it to trace", async () => {
  await page.emulateMedia({ colorScheme: "light" });
  await page.getByLabel("Example").selectOption({ label: "Orbs, as on Shadertoy" });
  await settled();
  const before = await pixelAt(400, 135);
  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction(
    () => Number(document.querySelector<HTMLInputElement>("#time")?.value) > 0.5,
  );
  await picture.click();
  await sees(page, "#play", "Play");
  await page
    .getByRole("option", { name: /center = / })
    .first()
    .click();
  await settled();
  assert.notDeepEqual(await pixelAt(400, 135), before);
  await screenshot("trace");
  await page.setViewportSize({ width: 420, height: 800 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 420);
  await screenshot("narrow");
  await page.setViewportSize({ width: 1440, height: 900 });
});

test("markup in a shader stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  await paste(`#error ${markup}\n`);
  await sees(page, "#problems", markup);
  await page.locator(".cm-lint-marker").hover();
  await sees(page, ".cm-tooltip", markup);
  await paste(`#extension GL_EXT_debug_printf : enable
    void main() { debugPrintfEXT("${markup}"); gl_FragColor = vec4(1.0); }`);
  await settled();
  await picture.press("Enter");
  await sees(page, "#steps", markup);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("an endless loop is stopped, in the picture and in the trace", async () => {
  const endless = `void main() {
    float x = gl_FragCoord.x;
    while (x > 0.0) x = sqrt(x);
    gl_FragColor = vec4(x);
  }`;
  await paste(endless);
  await sees(page, "#picture-note", "shader:3");
  await picture.press("Enter");
  await sees(page, "#trace-note", "shader:3");
  await screenshot("endless");
  assert.equal(await editorText(), endless);
});

test("an edit ends a drawing that would take minutes", async () => {
  await paste(`void main() {
    float x = gl_FragCoord.x;
    for (int i = 0; i < 150000; i++) x = sin(x) + atan(x, gl_FragCoord.y);
    gl_FragColor = vec4(x);
  }`);
  await sees(page, "#status", "No problems");
  assert.equal(await picture.getAttribute("aria-busy"), "true");
  await paste("void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }");
  await settled();
  assert.deepEqual(await pixelAt(0, 0), [0, 255, 0, 255]);
});

test("a huge shader can be edited, and the text outlasts the page if there is room", async () => {
  const line = "    c += vec4(0.0); // A line that is here many times, to make the text large.\n";
  const huge = `void main() {\n    vec4 c = gl_FragCoord;\n${line.repeat(80_000)}    gl_FragColor = c;\n}\n`;
  await paste(huge);
  await page.keyboard.type("oops");
  await sees(page, "#problems", "line 80005");
  await sees(page, "#saved", "no room");
  assert.ok((await editorText()) === `${huge}oops`, "the text has changed");

  await paste(RAMP);
  await sees(page, "#saved", "Saved");
  await page.keyboard.type("// The last word.");
  await page.reload();
  assert.equal(await editorText(), `${RAMP}// The last word.`);
});
