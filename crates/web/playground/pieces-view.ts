// The GLB that would be downloaded, as three.js's own loader shows it.

import type { Bounds } from "brisance";
import * as THREE from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { View } from "./stage";

/** Reads the GLBs of one model. Its textures are decoded once, and not at each turn of a slider. */
export class GlbReader {
  readonly #textures = new Map<number, Promise<THREE.Texture>>();
  readonly #loader = new GLTFLoader().register((parser) => ({
    name: "texture cache",
    loadTexture: (index: number) => {
      const texture = this.#textures.get(index) ?? parser.loadTexture(index);
      this.#textures.set(index, texture);
      return texture;
    },
  }));

  read(bytes: Uint8Array<ArrayBuffer>): Promise<GLTF> {
    return this.#loader.parseAsync(bytes.buffer, "");
  }

  dispose(): void {
    for (const texture of this.#textures.values()) texture.then((loaded) => loaded?.dispose());
  }
}

function meshesOf({ scene }: GLTF) {
  type Plain = THREE.Mesh<THREE.BufferGeometry, THREE.Material>;
  return scene.getObjectsByProperty("isMesh", true) as Plain[];
}

/** Its materials in the file's order, as the loader has fitted them to the meshes' attributes. */
export async function materialsOf(gltf: GLTF): Promise<THREE.Material[]> {
  const materials: THREE.Material[] = await gltf.parser.getDependencies("material");
  for (const { material } of meshesOf(gltf)) {
    const index = gltf.parser.associations.get(material)?.materials;
    if (index !== undefined) materials[index] = material;
  }
  return materials;
}

export class PiecesView implements View {
  readonly object = new THREE.Group();
  readonly #gltf: GLTF;
  /** The middle of the model's base, from which the pieces spread. */
  readonly #base: THREE.Vector3;
  readonly #homes = new Map<THREE.Object3D, THREE.Vector3>();

  constructor(gltf: GLTF, { min, max }: Bounds) {
    this.#gltf = gltf;
    this.#base = new THREE.Vector3((min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2);
    gltf.scene.traverse((node) => {
      node.castShadow = true;
      node.receiveShadow = true;
      if ("fragment" in node.userData) {
        this.#homes.set(node, node.getWorldPosition(new THREE.Vector3()).sub(this.#base));
      }
    });
    this.object.position.copy(this.#base);
    for (const piece of this.#homes.keys()) this.object.add(piece);
  }

  /** From 0, whole, to 1. It shrinks as it spreads, to stay in view. */
  pullApart(share: number): void {
    for (const [piece, home] of this.#homes) piece.position.copy(home).multiplyScalar(1 + share);
    this.object.scale.setScalar(1 / (1 + 0.7 * share));
  }

  dispose(): void {
    this.#gltf.scene.add(this.object);
    for (const { geometry, material } of meshesOf(this.#gltf)) {
      geometry.dispose();
      material.dispose();
    }
  }
}
