// Fractures models, and has Khronos's validator, three.js and Blender read the results.
//
//     npm ci --prefix tests/outside
//     pip install -r tests/outside/requirements.txt
//     node tests/outside/check.mjs BRISANCE [MODEL...]
//
// With no MODEL it takes the example vase, in every form that the command writes. Blender is a
// module of the Python that PYTHON names, or of python3.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { validateBytes } from "gltf-validator";
import { checkInThree } from "./three.mjs";

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

const VASE = beside("../../examples/models/vase.obj");
const FORMS = [
  ["glb"],
  ["gltf"],
  ["obj"],
  ["glb", "--engine", "godot"],
  ["glb", "--engine", "unreal"],
  ["glb", "--interior-uv", "0.5,0.1", "--pattern", "impact", "--min-size", "0.5"],
];

/**
 * The validator's errors and warnings.
 * @param {Uint8Array} bytes
 */
async function validate(bytes) {
  const { messages } = (await validateBytes(bytes)).issues;
  /** @param {number} severity */
  const listed = (severity) =>
    messages.filter((m) => m.severity === severity).map((m) => `${m.code} at ${m.pointer}`);
  return { errors: listed(0), warnings: listed(1) };
}

/**
 * @param {string} brisance
 * @param {string[]} models
 * @param {string} folder
 */
async function check(brisance, models, folder) {
  const runs = models.length
    ? models.map((model) => [model, "glb"])
    : FORMS.map((form) => [VASE, ...form]);
  const outputs = [];
  let warnings = 0;
  for (const [model, extension, ...flags] of runs) {
    const stem = join(folder, `${outputs.length}`);
    const [output, report] = [`${stem}.${extension}`, `${stem}.json`];
    const files = ["-o", output, "--report", report];
    execFileSync(brisance, ["fracture", model, "--cells", "20", ...flags, ...files], {
      stdio: "pipe",
    });
    outputs.push(output);
    if (extension === "obj") continue;
    const [bytes, run] = [readFileSync(output), [model, extension, ...flags].join(" ")];
    const found = await validate(bytes);
    assert.deepEqual(found.errors, [], run);
    warnings += found.warnings.length;
    await checkInThree(bytes, JSON.parse(readFileSync(report, "utf8")), run);
  }

  const broken = { asset: { version: "2.0" }, nodes: [{ mesh: 0 }] };
  const control = await validate(Buffer.from(JSON.stringify(broken)));
  assert.notDeepEqual(control.errors, [], "the validator passes a broken file");

  execFileSync(process.env.PYTHON ?? "python3", [beside("in_blender.py"), ...outputs], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  console.log(`${runs.length} files load; the validator has 0 errors and ${warnings} warnings`);
}

const [brisance, ...models] = process.argv.slice(2);
assert(brisance, "usage: node check.mjs BRISANCE [MODEL...]");
const folder = mkdtempSync(join(tmpdir(), "brisance-"));
try {
  await check(brisance, models, folder);
} finally {
  rmSync(folder, { recursive: true });
}
