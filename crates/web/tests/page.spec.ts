// The playground. Each test leaves its screenshots in `target/web-tests`.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import type { PreviewServer } from "vite";
import { contentsOfGlb, example, inRepository, serve, shell, test } from "./kit";

/** A box with one end missing, in millimetres and away from the origin. */
const OPEN_BOX = `v 100 50 0\nv 180 50 0\nv 100 110 0\nv 180 110 0
v 100 50 50\nv 180 50 50\nv 100 110 50\nv 180 110 50
f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\n`;

let address: string;
let server: PreviewServer;

test.beforeAll(async () => {
  [address, server] = await serve(inRepository("target/web"));
});
test.afterAll(() => server.close());

/** Compiling its shaders takes seconds, so each test does many jobs with one page. */
test.beforeEach(async ({ page }) => {
  mkdirSync(test.info().outputDir, { recursive: true });
  // The processor draws each frame, so time stands still but for those that `run` asks for.
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto(address);
  await expect(page.locator("#status")).toHaveText("100% anchored, 0 loose pieces");
});

const idle = (page: Page) => expect(page.locator("#stage")).toHaveAttribute("aria-busy", "false");

/** Lets tenths of a second pass, in a frame each. */
async function run(page: Page, tenths: number): Promise<void> {
  for (let frame = 0; frame < tenths; frame++) await page.clock.fastForward(100);
}

/** What the stage shows once its work is done. */
async function look(page: Page, name: string): Promise<Buffer> {
  await idle(page);
  await run(page, 1);
  return page.screenshot({ path: test.info().outputPath(`${name}.png`) });
}

/** The share of the canvas in which a colour is over twice as strong as the others. */
async function shareOf(page: Page, colour: "red" | "blue"): Promise<number> {
  await run(page, 1);
  const picture = await page.screenshot({ clip: { x: 0, y: 80, width: 840, height: 580 } });
  return page.evaluate(
    async ([bytes, channel]) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(100, 100).getContext("2d");
      context?.drawImage(image, 0, 0, 100, 100);
      const { data = [] } = context?.getImageData(0, 0, 100, 100) ?? {};
      const isStrong = (at: number) =>
        (data[at + channel] ?? 0) > 60 + (data[at + 2 - channel] ?? 0);
      return Array.from({ length: 1e4 }, (_, at) => 4 * at).filter(isStrong).length / 1e4;
    },
    [[...picture], colour === "red" ? 0 : 2] as const,
  );
}

async function standing(page: Page): Promise<number> {
  return Number.parseInt((await page.locator("#status").textContent()) ?? "", 10);
}

async function drop(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([text], name));
      return dropped;
    },
    [name, text] as const,
  );
  await page.dispatchEvent("#stage", "drop", { dataTransfer });
}

/** Downloads a format, and runs the copied command in a folder that has the model. */
async function expectDownloadOfCommand(page: Page, format: string): Promise<void> {
  await idle(page);
  await page.getByLabel(format, { exact: true }).check();
  await page.getByRole("button", { name: "Copy the command" }).click();
  await idle(page);
  const folder = test.info().outputDir;
  shell(await page.evaluate(() => navigator.clipboard.readText()), folder);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const written = readFileSync(`${folder}/${download.suggestedFilename()}`);
  const downloaded = readFileSync(await download.path());
  if (format === "GLB") expect(contentsOfGlb(downloaded)).toEqual(contentsOfGlb(written));
  else expect(downloaded.equals(written), format).toBe(true);
}

async function shootAndReset(page: Page): Promise<void> {
  await look(page, "opened");
  await page.mouse.click(560, 330);
  await expect(page.locator("#status")).toHaveText(/^9\d% anchored, \d+ loose pieces$/);
  await run(page, 4);
  await page.getByLabel("Stress").check();
  await look(page, "stress");
  expect(await shareOf(page, "blue")).toBeGreaterThan(0.01);
  await page.getByLabel("Stress").uncheck();
  expect(await shareOf(page, "blue")).toBeLessThan(0.001);

  // It takes one leg away, and the other cannot bear the rest.
  await page.getByLabel("Shot").fill("0.8");
  await page.mouse.click(575, 510);
  expect(await standing(page), "more has fallen than was shot away").toBeLessThan(50);
  await run(page, 2);
  const falling = await look(page, "falling");
  await run(page, 8);
  expect(falling.equals(await look(page, "fallen"))).toBe(false);
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(page.locator("#status")).toHaveText("100% anchored, 0 loose pieces");
}

async function changeAndDownload(page: Page): Promise<void> {
  await page.getByLabel("Example").selectOption("Vase");
  await expect(page.locator("#name")).toHaveText("vase");
  await idle(page);
  const digests = new Set([await page.locator("#result").textContent()]);
  const changes = [
    () => page.getByLabel("Made of").selectOption("stone"),
    () => page.getByLabel("Roughness").fill("0.5"),
    () => page.getByLabel("Count").fill("25"),
    () => page.getByLabel("Seed").fill("7"),
    () => page.getByLabel("Pattern").selectOption("impact"),
  ];
  for (const change of changes) {
    await change();
    await idle(page);
    digests.add(await page.locator("#result").textContent());
  }
  expect(digests.size).toBe(changes.length + 1);
  await expect(page.getByLabel("Pieces")).toBeChecked();

  const together = await look(page, "pieces");
  await page.getByLabel("Pull apart").fill("0.8");
  const apart = await look(page, "apart");
  await page.mouse.move(400, 400);
  await page.mouse.down();
  await page.mouse.move(520, 440);
  await page.mouse.up();
  const turned = await look(page, "turned");
  expect([together.equals(apart), apart.equals(turned)]).toEqual([false, false]);

  const folder = test.info().outputDir;
  cpSync(example(""), `${folder}/examples/models`, { recursive: true });
  for (const format of ["GLB", "Asset", "C header"]) await expectDownloadOfCommand(page, format);

  await page.getByLabel("Made of").selectOption("");
  await page.getByLabel("Roughness").fill("1");
  await idle(page);
  const flags = "--cells 25 --seed 7 --pattern impact --rough 1 --json";
  const plan = JSON.parse(shell(`brisance plan ${example("vase.obj")} ${flags}`, folder));
  const kib = (bytes: number) => `${Math.ceil(bytes / 1024)} KiB`;
  const ram = plan.workspace_bytes + plan.sites_bytes + plan.stack_bytes;
  await expect(page.locator("#ram")).toHaveText(kib(ram));
  await expect(page.locator("#flash")).toHaveText(kib(plan.solid_bytes + plan.code_bytes));
  await expect(page.locator("#boards")).toContainText("✗ microbit");
  await expect(page.locator("#boards")).toContainText("✓ gamecube");
}

async function dropModels(page: Page): Promise<void> {
  const name = "<b>it's a $box.obj";
  await drop(page, name, OPEN_BOX);
  await expect(page.locator("#account")).toContainText("filled 1 hole");
  await expect(page.locator("#name")).toHaveText("<b>it's a $box");
  await look(page, "repair");
  expect(await shareOf(page, "blue")).toBeGreaterThan(0.01);

  await drop(page, "my box's.obj", OPEN_BOX);
  await expect(page.locator("#name")).toHaveText("my box's");
  const bad = { name: "notes.glb", mimeType: "text/plain", buffer: Buffer.from("no model") };
  await page.getByLabel("Open a file").setInputFiles(bad);
  await expect(page.getByRole("alert")).toContainText("notes.glb");
  await look(page, "bad-file");
  await page.getByRole("button", { name: "Dismiss" }).click();

  writeFileSync(test.info().outputPath("my box's.obj"), OPEN_BOX);
  await expectDownloadOfCommand(page, "Asset");
  await page.getByLabel("Play").check();
  await expect(page.locator("#status")).toHaveText("100% anchored, 0 loose pieces");
  await page.mouse.click(420, 380);
  await expect(page.locator("#status")).toHaveText(/[1-9]\d* loose pieces/);

  const formats = {
    "a.stl": readFileSync(test.info().outputPath(stlOf(example("block.obj")))),
    "b.ply": readFileSync(inRepository("crates/brisance-host/tests/models/samples/white.ply")),
    "c.glb": readFileSync(inRepository("crates/brisance-host/tests/models/samples/leaf.glb")),
  };
  for (const [name, buffer] of Object.entries(formats)) {
    await page.getByLabel("Open a file").setInputFiles({ name, mimeType: "", buffer });
    await expect(page.locator("#command")).toContainText(` ${name} `);
    await idle(page);
    await expect(page.getByRole("alert")).toBeHidden();
  }
}

function stlOf(model: string): string {
  shell(`brisance fracture ${model} --cells 1 -o whole.stl`, test.info().outputDir);
  return "whole.stl";
}

async function useKeyboard(page: Page): Promise<void> {
  const press = async (keys: string) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await page.getByLabel("Play").focus();
  await press("Shift+Tab");
  await expect(page.locator("#canvas")).toBeFocused();
  const before = await look(page, "focused");
  await press("ArrowLeft +");
  expect(before.equals(await look(page, "orbited"))).toBe(false);
  await press("d d Space");
  expect(await standing(page)).toBeLessThan(100);
  await press("Tab ArrowLeft");
  await expect(page.getByLabel("Pieces")).toBeChecked();
  await page.getByLabel("Seed").press("ArrowRight");
  await expect(page.locator("#command")).toContainText("--seed 1");
}

test("each job of the page works, with no error", async ({ page }) => {
  await test.step("the example is shot, collapses, shows its stress and resets", () =>
    shootAndReset(page));
  await test.step("it works by keyboard", () => useKeyboard(page));
  await test.step("the pieces follow the settings, and the downloads are the command's", () =>
    changeAndDownload(page));
  await test.step("a dropped model shows its covers, and stays after a bad file", () =>
    dropModels(page));
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true });

  test("it fits the screen, and a tap shoots", async ({ page }) => {
    await page.touchscreen.tap(240, 210);
    await expect(page.locator("#status")).toHaveText(/[1-9]\d* loose pieces/);
    await run(page, 2);
    await look(page, "phone");
    await page.getByRole("button", { name: "Download" }).scrollIntoViewIfNeeded();
    await expect(page.getByRole("button", { name: "Download" })).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  });
});
