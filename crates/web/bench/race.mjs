// The package's and three-pinata's side of `cargo xtask bench`: see `crates/bench/src/main.rs`.
// Each goes from a mesh of three.js and some sites to a mesh for each piece.

import { readFileSync } from "node:fs";
import { DestructibleMesh, FractureOptions } from "@dgreenheck/three-pinata";
import { fracture, init } from "brisance/three";
import * as THREE from "three";

const [task, folder] = process.argv.slice(2);

/** @param {string} name */
const read = (name) => new Uint8Array(readFileSync(`${folder}/${name}`)).buffer;

const geometry = new THREE.BufferGeometry();
geometry.setAttribute("position", new THREE.Float32BufferAttribute(read("positions.f32"), 3));
geometry.setIndex(new THREE.Uint32BufferAttribute(read("triangles.u32"), 1));
geometry.computeVertexNormals();
const sites = new Float64Array(read("sites.f64"));
const seedPoints = Array.from({ length: sites.length / 3 }, (_, index) =>
  new THREE.Vector3().fromArray(sites, 3 * index),
);

/** @returns {THREE.Mesh[]} */
function cut() {
  if (task === "brisance") return fracture(new THREE.Mesh(geometry), { sites });
  const voronoiOptions = { mode: /** @type {const} */ ("3D"), seedPoints };
  const options = new FractureOptions({ fractureMethod: "voronoi", voronoiOptions });
  return new DestructibleMesh(geometry).fracture(options);
}

/** @param {THREE.Mesh} piece */
function volumeOf({ geometry }) {
  const corners = geometry.toNonIndexed().getAttribute("position");
  const { a, b, c } = new THREE.Triangle();
  let volume = 0;
  for (let at = 0; at < corners.count; at += 3) {
    b.fromBufferAttribute(corners, at + 1).cross(c.fromBufferAttribute(corners, at + 2));
    volume += a.fromBufferAttribute(corners, at).dot(b) / 6;
  }
  return volume;
}

/**
 * A cell is convex, so it holds the mean of its piece's vertices.
 * @param {THREE.Mesh} piece
 */
function cellOf({ geometry, position }) {
  const points = geometry.getAttribute("position");
  const mean = new THREE.Vector3();
  for (let at = 0; at < points.count; at++) {
    mean.add(new THREE.Vector3().fromBufferAttribute(points, at));
  }
  mean.divideScalar(points.count).add(position);
  const distances = seedPoints.map((site) => site.distanceTo(mean));
  return distances.indexOf(Math.min(...distances));
}

await init();
// At least two runs and a second of the processor's time, so that both are compiled as in a game.
const began = process.cpuUsage();
let seconds = Infinity;
let pieces = cut();
do {
  const start = process.cpuUsage();
  pieces = cut();
  const { user, system } = process.cpuUsage(start);
  seconds = Math.min(seconds, (user + system) / 1e6);
} while (process.cpuUsage(began).user < 1e6);

const volumes = seedPoints.map(() => 0);
for (const piece of pieces) {
  const cell = cellOf(piece);
  volumes[cell] = (volumes[cell] ?? 0) + volumeOf(piece);
}
console.log(JSON.stringify({ seconds, volumes }));
