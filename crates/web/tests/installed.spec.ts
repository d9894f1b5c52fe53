// The packed package, in a project outside the checkout.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { build } from "vite";
import manifest from "../package.json" with { type: "json" };
import { inRepository, serve, test, variable } from "./kit";

let project: string;

const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, { cwd: project, encoding: "utf8" }).trim();

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "game"));
  cpSync(inRepository("crates/web/tests/game"), project, { recursive: true });
  writeFileSync(join(project, "package.json"), "{}");
  const wanted = (["three", "@types/three"] as const).map(
    (name) => `${name}@${manifest.devDependencies[name]}`,
  );
  run("npm", "install", "--prefer-offline", "--no-audit", variable("BRISANCE_PACKAGE"), ...wanted);
});

test.afterAll(() => rmSync(project, { recursive: true }));

/** Builds the page with this script, and gives what it logs and the files that it fetched. */
async function inBrowser(page: Page, script: string): Promise<[string, string[]]> {
  const html = readFileSync(inRepository("crates/web/tests/game/index.html"), "utf8");
  writeFileSync(join(project, "index.html"), html.replace("main.mjs", script));
  await build({ root: project, configFile: false, logLevel: "error" });
  const [address, server] = await serve(join(project, "dist"));
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url().slice(address.length)));
  const [line] = await Promise.all([page.waitForEvent("console"), page.goto(address)]);
  await server.close();
  return [line.text(), fetched.map((path) => join(project, "dist", path || "index.html"))];
}

test("a game that only cuts gets Node's result in a Vite build, in 150 KB", async ({ page }) => {
  const [line, files] = await inBrowser(page, "main.mjs");
  expect(line).toMatch(/^7 pieces, [0-9a-f]{16}$/);
  expect(line).toBe(run("node", "main.mjs"));
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
  console.log(`It downloads ${bytes} bytes, gzipped.`);
  expect(files.filter((file) => file.endsWith(".wasm"))).toHaveLength(1);
  expect(bytes).toBeLessThanOrEqual(150_000);
});

test("so does one that repairs and shoots a mesh of three.js", async ({ page }) => {
  const [line] = await inBrowser(page, "wall.mjs");
  expect(Number.parseInt(line, 10)).toBeGreaterThan(2);
  expect(line).toBe(run("node", "wall.mjs"));
});

test("its types hold in a project of its users'", () => {
  const checker = inRepository("crates/web/node_modules/.bin/tsc");
  const flags = "--checkJs --noEmit --strict --skipLibCheck --module nodenext".split(" ");
  expect(run(checker, ...flags, "main.mjs", "wall.mjs")).toBe("");
});
