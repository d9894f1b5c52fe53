import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  expect: { timeout: 60_000 },
  forbidOnly: true,
  outputDir: "../../target/web-tests",
  reporter: "list",
  testDir: "tests",
  // With no graphics card, the processor draws every frame.
  timeout: 900_000,
  use: {
    launchOptions: {
      args: ["--enable-unsafe-swiftshader"],
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    },
    permissions: ["clipboard-read", "clipboard-write"],
    viewport: { width: 1200, height: 780 },
  },
  workers: 1,
});
