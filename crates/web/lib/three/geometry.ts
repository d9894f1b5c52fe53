// Between the objects of three.js and flat arrays.

import * as THREE from "three";
import { BrisanceError } from "../error.js";
import { INTERIOR, type Mesh, type TypedMesh } from "../mesh.js";

const UV_NAMES = ["uv", "uv1", "uv2", "uv3"];

/** One mesh, and the materials that its triangles' numbers stand for. */
export interface Dressed {
  mesh: Mesh;
  materials: THREE.Material[];
}

/** An attribute of all the parts, end to end. A part or a component that is missing is `blank`. */
function joined(parts: THREE.BufferGeometry[], name: string, blank: number[]): Float32Array {
  const total = parts.reduce((sum, part) => sum + part.getAttribute("position").count, 0);
  const values = new Float32Array(total * blank.length);
  let at = 0;
  for (const part of parts) {
    const attribute = part.attributes[name];
    const { count } = part.getAttribute("position");
    for (let vertex = 0; vertex < count; vertex++) {
      blank.forEach((value, k) => {
        values[at++] =
          attribute && k < attribute.itemSize ? attribute.getComponent(vertex, k) : value;
      });
    }
  }
  return values;
}

/** three.js's spheres and the like are open by a hair, where sin(2π) has come out as 2e-16. */
function closeSeams(positions: Float32Array): void {
  const hair = 1e-12 * positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  positions.forEach((value, at) => {
    if (Math.abs(value) < hair) positions[at] = 0;
  });
}

/** A copy in the world's coordinates, and in floats, since a quantized one could not hold them. */
function placed({ geometry, matrixWorld }: THREE.Mesh): THREE.BufferGeometry {
  const copy = new THREE.BufferGeometry();
  Object.assign(copy.attributes, geometry.attributes);
  for (const [name, size] of Object.entries({ position: 3, normal: 3, tangent: 4 })) {
    if (!geometry.hasAttribute(name)) continue;
    const values = joined([geometry], name, Array(size).fill(0));
    if (name === "position") closeSeams(values);
    if (name === "tangent" && matrixWorld.determinant() < 0) {
      for (let at = 3; at < values.length; at += 4) values[at] = -(values[at] ?? 0);
    }
    copy.setAttribute(name, new THREE.BufferAttribute(values, size));
  }
  return copy.applyMatrix4(matrixWorld);
}

/** Visits the triangles that three.js draws, with their corners anticlockwise in the world. */
function eachTriangle(
  { geometry, material, matrixWorld }: THREE.Mesh,
  visit: (corners: number[], material: THREE.Material) => void,
): void {
  const { index, drawRange } = geometry;
  const length = (index ?? geometry.getAttribute("position")).count;
  const order = matrixWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: length }];
  for (const group of groups as THREE.GeometryGroup[]) {
    const own = Array.isArray(material) ? material[group.materialIndex ?? 0] : material;
    const end = Math.min(group.start + group.count, drawRange.start + drawRange.count, length);
    for (let at = Math.max(group.start, drawRange.start); own && at + 3 <= end; at += 3) {
      const corners = order.map((k) => (index ? index.getX(at + k) : at + k));
      visit(corners, own);
    }
  }
}

/** All the meshes in and under an object as one, where they stand in the world. */
export function meshOf(object: THREE.Object3D): Dressed {
  object.updateWorldMatrix(true, true);
  const parts: THREE.BufferGeometry[] = [];
  const materials: THREE.Material[] = [];
  const indices: number[] = [];
  const numbers: number[] = [];
  let first = 0;
  for (const part of object.getObjectsByProperty("isMesh", true) as THREE.Mesh[]) {
    if ("isInstancedMesh" in part || "isBatchedMesh" in part) {
      throw new BrisanceError("an instanced mesh cannot be broken: make a Mesh of one instance");
    }
    if (!part.geometry.hasAttribute("position")) continue;
    eachTriangle(part, (corners, material) => {
      if (!materials.includes(material)) materials.push(material);
      numbers.push(materials.indexOf(material));
      for (const corner of corners) indices.push(first + corner);
    });
    parts.push(placed(part));
    first += part.geometry.getAttribute("position").count;
  }
  if (indices.length === 0) throw new BrisanceError("the object has no mesh with a triangle");

  const has = (name: string) => parts.some((part) => part.hasAttribute(name));
  const optional = (name: string, blank: number[]) =>
    has(name) ? joined(parts, name, blank) : undefined;
  const uvNames = UV_NAMES.slice(0, UV_NAMES.findLastIndex(has) + 1);
  const mesh = {
    positions: joined(parts, "position", [0, 0, 0]),
    indices: Uint32Array.from(indices),
    normals: optional("normal", [0, 0, 0]),
    tangents: optional("tangent", [0, 0, 0, 1]),
    colours: optional("color", [1, 1, 1, 1]),
    uvs: uvNames.map((name) => joined(parts, name, [0, 0])),
    materials: Uint32Array.from(numbers),
  };
  return { mesh, materials };
}

/** A geometry with one group for each material. Cut faces have the index `interior`. */
export function geometryOf(mesh: TypedMesh, interior = 0): THREE.BufferGeometry {
  const geometry = new THREE.BufferGeometry();
  const set = (name: string | undefined, values: Float32Array | undefined, size: number) => {
    if (name && values) geometry.setAttribute(name, new THREE.BufferAttribute(values, size));
  };
  set("position", mesh.positions, 3);
  set("normal", mesh.normals, 3);
  set("tangent", mesh.tangents, 4);
  set("color", mesh.colours, 4);
  for (const [index, uvs] of mesh.uvs.entries()) set(UV_NAMES[index], uvs, 2);

  const byMaterial = new Map<number, number[]>();
  mesh.indices.forEach((vertex, corner) => {
    const material = mesh.materials?.[Math.floor(corner / 3)] ?? 0;
    const corners = byMaterial.get(material);
    if (corners) corners.push(vertex);
    else byMaterial.set(material, [vertex]);
  });
  const indices = new Uint32Array(mesh.indices.length);
  let start = 0;
  for (const [material, corners] of byMaterial) {
    indices.set(corners, start);
    geometry.addGroup(start, corners.length, material === INTERIOR ? interior : material);
    start += corners.length;
  }
  return geometry.setIndex(new THREE.BufferAttribute(indices, 1));
}

/** How the meshes that are made of an object look. */
export interface Looks {
  /** The material of cut faces. By default the first of the others. */
  inside?: THREE.Material;
}

/** The list that a piece's geometry indexes: the model's materials, and then that of cut faces. */
export function withInside(materials: THREE.Material[], inside?: THREE.Material): THREE.Material[] {
  return [...materials, inside ?? materials[0] ?? new THREE.MeshStandardMaterial()];
}

/** Whether any mesh of an object casts shadows, and whether any receives them. */
export function shadowsOf(object: THREE.Object3D): { castShadow: boolean; receiveShadow: boolean } {
  const any = (property: string) => object.getObjectByProperty(property, true) !== undefined;
  return { castShadow: any("castShadow"), receiveShadow: any("receiveShadow") };
}
