import { defineConfig } from "vite";

export default defineConfig({
  // So that the page can be served from any folder.
  base: "./",
  build: {
    assetsInlineLimit: 0,
    // Rapier has its WebAssembly inside its script.
    chunkSizeWarningLimit: 5000,
    emptyOutDir: true,
    license: { fileName: "licences.md" },
    outDir: "../../../target/web",
  },
  logLevel: "warn",
  preview: { host: "127.0.0.1" },
  worker: { format: "es" },
});
