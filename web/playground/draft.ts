// The text is kept in the browser's storage, so that it outlasts the page.

import { STAGES, type Stage } from "../src/api.ts";
import { byId } from "./dom.ts";

const KEY = "shale-playground";
const VERSION = 1;

export interface Draft {
  text: string;
  stage: Stage;
}

let isUnsaved = false;

addEventListener("beforeunload", (event) => {
  if (isUnsaved) event.preventDefault();
});

export function loadDraft(): Draft | undefined {
  try {
    const { version, text, stage } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    const isWhole = version === VERSION && typeof text === "string" && STAGES.includes(stage);
    return isWhole ? { text, stage } : undefined;
  } catch {
    return undefined;
  }
}

/** If the storage is full or forbidden, the page says so, and asks before it is closed. */
export function saveDraft(draft: Draft): void {
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...draft }));
    isUnsaved = false;
  } catch {
    isUnsaved = true;
  }
  const note = byId("saved", HTMLSpanElement);
  note.className = isUnsaved ? "warning" : "";
  note.textContent = isUnsaved
    ? "This browser has no room to save the text"
    : "Saved in this browser";
}
