// What the tests share. `cargo xtask test web` sets the variables that they read.

import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import type { TypedMesh } from "brisance";
import { Triangle, Vector3 } from "three";
import { type PreviewServer, preview } from "vite";

export const inRepository = (path: string) =>
  fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const example = (name: string) => inRepository(`examples/models/${name}`);

export const bytesOf = (path: string) => new Uint8Array(readFileSync(path));

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run \`cargo xtask test web\``);
  return value;
}

/** Runs a line of the shell that calls `brisance`, and gives what it prints. */
export function shell(line: string, cwd: string): string {
  const script = `brisance() { "${variable("BRISANCE")}" "$@"; }; ${line}`;
  return execFileSync("sh", ["-c", script], { cwd, encoding: "utf8", stdio: "pipe" });
}

/** Serves a folder on a free port of the loopback address. */
export async function serve(outDir: string): Promise<[string, PreviewServer]> {
  const where = { host: "127.0.0.1", port: 0 };
  const server = await preview({ configFile: false, build: { outDir }, preview: where });
  return [server.resolvedUrls?.local[0] ?? "", server];
}

export function volumeOf({ positions, indices }: Pick<TypedMesh, "positions" | "indices">): number {
  const corner = (at: number) => new Vector3().fromArray(positions, 3 * (indices[at] ?? 0));
  let volume = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const { a, b, c } = new Triangle(corner(at), corner(at + 1), corner(at + 2));
    volume += a.dot(b.cross(c)) / 6;
  }
  return volume;
}

/** The command that the tests build may spell a material's `f32` in fewer digits. */
export function contentsOfGlb(bytes: Uint8Array): object {
  const glb = Buffer.from(bytes);
  const end = 20 + glb.readUInt32LE(12);
  const json = JSON.parse(String(glb.subarray(20, end)));
  const narrow = (_: string, value: unknown) =>
    typeof value === "number" ? Math.fround(value) : value;
  const materials = JSON.stringify(json.materials, narrow);
  return { ...json, materials, buffer: hash("sha256", glb.subarray(end)) };
}

export const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** A test whose page must log no error, and ask nothing of any other host. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (request) => {
      const isOurs = /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url());
      if (!isOurs || request.method() !== "GET") faults.push(`it asked ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});
