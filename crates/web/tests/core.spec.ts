import { mkdirSync, readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "@playwright/test";
import type { FractureOptions, TypedMesh } from "brisance";
import { Body, BrisanceError, bake, fracture, INTERIOR, initBodies, prepare } from "brisance";
import { cHeader, Model, repair } from "brisance/files";
import { bytesOf, contentsOfGlb, example, inRepository, shell, sum, volumeOf } from "./kit";

const read = (name: string, others: string[] = []) =>
  Model.read(name, bytesOf(example(name)), {
    files: Object.fromEntries(others.map((other) => [other, bytesOf(example(other))])),
  });

/** Runs the command, and gives the file that it writes. */
function written(line: string, name: string): Buffer {
  const folder = test.info().outputDir;
  mkdirSync(folder, { recursive: true });
  shell(`brisance ${line} ${name}`, folder);
  return readFileSync(`${folder}/${name}`);
}

let gateway: TypedMesh;
let asset: Uint8Array;

test.beforeAll(async () => {
  await initBodies();
  gateway = (await read("gateway.obj")).mesh();
  asset = bake(gateway, { cells: 40, anchorBelow: 0, density: 2400 });
});

const CUTS: [string, FractureOptions][] = [
  ["", {}],
  ["--pattern even --seed 18446744073709551615", { pattern: "even", seed: 2n ** 64n - 1n }],
  ["--impact 0,0.2,0.1 --radius 0.05", { impact: { x: 0, y: 0.2, z: 0.1 }, radius: 0.05 }],
  ["--pattern radial --spokes 7 --jitter 0.2", { pattern: "radial", spokes: 7, jitter: 0.2 }],
  ["--pattern planar --normal 0,1,1", { pattern: "planar", normal: [0, 1, 1] }],
  ["--pattern bricks --proportions 3,1,2", { pattern: "bricks", proportions: [3, 1, 2] }],
  ["--pattern masonry", { pattern: "masonry" }],
  ["--rough 1.5 --rough-detail 4 --seed 3", { rough: 1.5, roughDetail: 4, seed: 3 }],
  ["--grain 0,1,0.2", { grain: [0, 1, 0.2] }],
  ["--min-size 0.3 --interior-scale 4", { minSize: 0.3, interiorScale: 4 }],
];

for (const [flags, given] of CUTS) {
  test(`the digest and the GLB are the command's, with ${flags || "no flags"}`, async () => {
    const model = await read("vase.obj", ["vase.mtl", "vase.png"]);
    const options = { cells: 30, ...given };
    const line = `fracture ${example("vase.obj")} --cells 30 ${flags}`;
    const glb = written(`${line} --report report.json -o`, "vase.glb");
    const report = JSON.parse(readFileSync(test.info().outputPath("report.json"), "utf8"));
    const { digest, pieces, bonds } = fracture(model.mesh(), options);
    expect(digest).toBe(report.digest);
    expect([pieces.length, bonds.length]).toEqual([report.fragments.length, report.bonds.length]);
    expect(contentsOfGlb(model.toGlb(options).bytes)).toEqual(contentsOfGlb(glb));
  });
}

test("so are the assets of what a model is made of", async () => {
  const path = example("gateway.obj");
  for (const madeOf of ["stone", "wood", "glass", "brick", "ceramic"] as const) {
    const model = await Model.read("gateway.obj", bytesOf(path), { madeOf, density: 900 });
    const line = `bake ${path} --made-of ${madeOf} --density 900 -o`;
    expect(written(line, "a.brisance").equals(model.toAsset()), madeOf).toBe(true);
    expect(() => model.toAsset({ density: 5 })).toThrow(/give others to `Model.read`/);
  }
  const named = { nothing: "glass" } as const;
  await expect(Model.read("a.obj", bytesOf(path), { named })).rejects.toThrow(
    /no node or material/,
  );
});

test("a solid, an asset and its header are the command's", async () => {
  const path = example("gateway.obj");
  const solid = prepare(gateway);
  expect(written(`prepare ${path} -o`, "a.solid").equals(solid)).toBe(true);
  expect(fracture(solid, { cells: 9 })).toEqual(fracture(gateway, { cells: 9 }));

  const line = `bake ${path} --cells 40 --anchor-below 0 --density 2400 -o`;
  expect(written(line, "a.brisance").equals(asset)).toBe(true);
  expect(await cHeader("my gate", asset)).toBe(String(written(line, "my-gate.h")));
  const boxed = `bake ${path} --cells 9 --anchor-box 2,3,1,1.9,0,-1 --compact --strength 50 -o`;
  const options = { cells: 9, anchorBoxes: [[2, 3, 1, 1.9, 0, -1]], compact: true, strength: 50 };
  expect(written(boxed, "b.brisance").equals(bake(gateway, options))).toBe(true);
});

test("the meshes of the pieces enclose their volumes, which are the model's", () => {
  const { pieces } = fracture(gateway, { cells: 2000 });
  const errors = pieces.map((piece) => Math.abs(volumeOf(piece) - piece.volume));
  expect(Math.max(...errors)).toBeLessThan(1e-6);
  expect(sum(pieces.map((piece) => piece.volume))).toBeCloseTo(volumeOf(gateway), 3);
  expect(pieces.every((piece) => piece.materials.includes(INTERIOR))).toBe(true);
});

test("bad input is an exception that names it, and the next call works", () => {
  const open = { ...gateway, indices: gateway.indices.subarray(3), materials: undefined };
  const faults: [() => unknown, RegExp][] = [
    [() => fracture(open, { cells: 4 }), /the mesh is not closed at the edge/],
    [() => fracture({ positions: [0, 1] }, { cells: 4 }), /invalid positions/],
    [() => fracture({ ...gateway, indices: [0, 1, -2] }, { cells: 4 }), /invalid indices/],
    [() => fracture(gateway, {}), /give `cells`/],
    [() => fracture(gateway, { cells: 2.5 }), /invalid cells/],
    [() => fracture(gateway, { cells: 4, seed: -1 }), /invalid seed/],
    [() => fracture(gateway, { cells: 4, spokes: 5 }), /`spokes` is not an option here/],
    [() => fracture(gateway, { cells: 4, sead: 5 } as FractureOptions), /`sead` is not an option/],
    [() => fracture(gateway, { sites: [0, Number.NaN, 0] }), /site 0 has a coordinate/],
    [() => fracture(gateway, { cells: 4, rough: 9 }), /rough/],
    [() => bake(gateway, { cells: 4, density: -1 }), /density/],
    [() => new Body(asset.subarray(0, 500)), /cut short/],
    [() => new Body(asset).shoot([0, 0, 0], -1), /radius/],
    [() => new Body(asset).surface(999), /no such group/],
  ];
  for (const [call, message] of faults) {
    expect(call).toThrow(message);
    expect(call).toThrow(BrisanceError);
  }
  expect(fracture(gateway, { cells: 4 }).sites).toHaveLength(12);
});

test("a cut that is too large for the memory harms no body", () => {
  const body = new Body(asset);
  const sites = new Float32Array(3 * 4_000_000);
  expect(() => fracture(gateway, { sites })).toThrow(/lack of memory/);
  expect(body.shoot([1.5, 1, 0], 0.3).broken).toBeGreaterThan(0);
  expect(fracture(gateway, { cells: 4 }).sites).toHaveLength(12);
});

test("shots always cut, however many, and a saved body goes on alike", () => {
  const body = new Body(asset);
  const mass = sum(body.groups().map((group) => group.mass));
  for (let shot = 0; shot < 36; shot++) {
    const point = [shot % 2 ? 1.4 : -1.4, 2.6 - 0.06 * shot, 0.1] as const;
    const { newFragments } = body.shoot(point, 0.2, { everywhere: true, pieces: 12, seed: shot });
    expect(newFragments.length).toBeGreaterThan(0);
    body.surface(0);
  }
  const saved = body.save();
  expect(saved.length, "it has outgrown its first pool").toBeGreaterThan(1 << 18);
  expect(sum(body.groups().map((group) => group.mass)) / mass).toBeCloseTo(1, 3);

  const copy = new Body(asset);
  copy.restore(saved);
  for (const each of [body, copy]) each.slash([0, 2.4, 0], [0, 1, 0], { everywhere: true });
  expect(copy.checksum()).toBe(body.checksum());
  const drawn = (each: Body) => each.groups().map(({ id }) => each.surface(id).indices.length);
  expect(drawn(body), "what was drawn before does not show").toEqual(drawn(copy));
  body.reset();
  expect(body.checksum()).toBe(new Body(asset).checksum());
});

test("what cannot bear its load falls", () => {
  const body = new Body(asset);
  expect(body.settle()).toMatchObject({ broken: 0, groups: [], converged: true });
  const { fragment = 0, point = [0, 0, 0] } = body.pick([0, 2.5, 5], [0, 0, -1]) ?? {};
  expect(point[2]).toBeCloseTo(0.2);
  const { groups } = body.settle({ forces: [{ fragment, point, impulse: [0, 0, -1e5] }] });
  expect(groups.some((group) => !group.anchored)).toBe(true);

  body.reset();
  body.hit([-2, 0.5, 0], 0.1, { to: [1.6, 0.5, 0] });
  expect(body.settle().broken).toBeGreaterThan(0);
});

test("a body is freed when it is collected, or at once by dispose", async () => {
  const body = new Body(asset);
  body.dispose();
  body.dispose();
  expect(() => body.groups()).toThrow(/has been freed/);

  setFlagsFromString("--expose-gc");
  const large = bake(gateway, { cells: 500 });
  const before = process.memoryUsage().rss;
  const rounds = Math.ceil(400e6 / (20 * large.length));
  for (let round = 0; round < rounds; round++) {
    for (let count = 0; count < 20; count++) new Body(large);
    runInNewContext("gc()");
    await pause(1);
  }
  expect(process.memoryUsage().rss - before).toBeLessThan(200e6);
});

test("repair closes a mesh, and a file that is no model is refused", async () => {
  const open = { positions: gateway.positions, indices: gateway.indices.subarray(3) };
  const repaired = await repair(open);
  expect(repaired.repair.text).toContain("filled 1 hole");
  expect(volumeOf(repaired.mesh)).toBeCloseTo(volumeOf(gateway), 4);
  await expect(Model.read("a.glb", new Uint8Array(99))).rejects.toThrow(/^a\.glb: /);
});

test("compressed glTF is read, and a listener that throws loses no model", async () => {
  const samples = inRepository("crates/brisance-host/tests/models/exported/samples");
  const open = (name: string) => Model.read(name, bytesOf(`${samples}/${name}`));
  const plain = await open("plain.glb");
  for (const name of ["draco.glb", "meshopt-ext.glb"]) {
    expect(volumeOf((await open(name)).mesh()) / volumeOf(plain.mesh())).toBeCloseTo(1, 1);
  }
  const listener = () => {
    throw new Error("mine");
  };
  expect(() => plain.toGlb({ cells: 3 }, listener)).toThrow("mine");
  const stages = new Set<string>();
  plain.toGlb({ cells: 3 }, ({ stage }) => stages.add(stage));
  expect([...stages]).toEqual(["scattering", "cutting", "writing"]);
});
