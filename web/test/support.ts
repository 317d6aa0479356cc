// What the tests share: where things are, scratch folders, and the browser.

import assert from "node:assert/strict";
import {
  accessSync,
  constants,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";

/** The tests run from web/build/test/. */
export const WEB = fileURLToPath(new URL("../..", import.meta.url));
export const ROOT = join(WEB, "..");

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Removed when the test, or the file of tests, is over. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "shale-")));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The browser that CHROMIUM names, or the `chromium` on the PATH. */
export async function openBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(canRun);
  assert.ok(executablePath, "there is no chromium on the PATH; install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Waits until the page shows the text there. */
export async function sees(page: Page, selector: string, text: string | RegExp): Promise<void> {
  try {
    await page.locator(selector).filter({ hasText: text }).first().waitFor();
  } catch {
    await page.screenshot({ path: join(WEB, "build/screenshots/failure.png") });
    assert.fail(
      `${selector} has ${JSON.stringify(await page.locator(selector).allTextContents())}, not ${text}`,
    );
  }
}
