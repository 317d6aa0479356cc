// One classic script that holds the worker and the module, so that the page also runs from a file.

import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../build/playground",
    emptyOutDir: true,
    license: { fileName: "licenses.md" },
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    lib: {
      entry: "main.ts",
      name: "playground",
      formats: ["iife"],
      fileName: () => "playground.js",
      cssFileName: "playground",
    },
  },
});
