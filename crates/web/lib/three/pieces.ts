import * as THREE from "three";
import type { Repair, RepairOptions } from "../files.js";
import { type Bond, fracture as fractureMesh } from "../fracture.js";
import type { FractureOptions } from "../options.js";
import { geometryOf, type Looks, meshOf, shadowsOf, withInside } from "./geometry.js";

/** A loose piece, with its pivot at its centre of mass. */
export type PieceMesh = THREE.Mesh<THREE.BufferGeometry, THREE.Material[]> & {
  /** The inertia is the 3 × 3 tensor for a density of one. Bonds name pieces by their indices. */
  userData: { volume: number; inertia: number[]; bonds: Bond[] };
};

/** Breaks the meshes in and under an object into pieces that stand where it does in the world. */
export function fracture(
  object: THREE.Object3D,
  { inside, ...options }: FractureOptions & Looks,
): PieceMesh[] {
  const { mesh, materials } = meshOf(object);
  const { pieces, bonds } = fractureMesh(mesh, options);
  const all = withInside(materials, inside);
  const shadows = shadowsOf(object);
  const meshes = pieces.map((piece) => {
    const { centroid, volume, inertia } = piece;
    const geometry = geometryOf(piece, materials.length);
    geometry.translate(-centroid[0], -centroid[1], -centroid[2]);
    const userData = { volume, inertia, bonds: [] as Bond[] };
    const made = Object.assign(new THREE.Mesh(geometry, all), shadows, { userData });
    made.position.fromArray(centroid);
    return made;
  });
  for (const bond of bonds) {
    for (const end of bond.pieces) meshes[end]?.userData.bonds.push(bond);
  }
  return meshes;
}

/** Makes one closed mesh of an object that is not one. The first call loads the module for files. */
export async function repair(
  object: THREE.Object3D,
  options?: RepairOptions,
): Promise<THREE.Mesh<THREE.BufferGeometry, THREE.Material[]> & { userData: { repair: Repair } }> {
  const { mesh, materials } = meshOf(object);
  const repaired = await (await import("../files.js")).repair(mesh, options);
  const made = new THREE.Mesh(geometryOf(repaired.mesh), materials);
  return Object.assign(made, shadowsOf(object), { userData: { repair: repaired.repair } });
}
