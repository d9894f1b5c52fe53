import * as THREE from "three";
import {
  type BlowOptions,
  Body,
  type Change,
  type Force,
  type Group,
  type HitOptions,
  type Hull,
  type LoadOptions,
  type Settled,
  type ShotOptions,
} from "../body.js";
import { BrisanceError } from "../error.js";
import { bake } from "../fracture.js";
import type { Vector } from "../mesh.js";
import type { BakeOptions } from "../options.js";
import { geometryOf, type Looks, meshOf, shadowsOf, withInside } from "./geometry.js";
import { principal } from "./inertia.js";

/** An asset that was baked beforehand, with a material for each of its `materialNames`. */
export interface Baked {
  asset: Uint8Array | ArrayBuffer;
  materials: THREE.Material[];
}

/** A mesh that has gone, and those that stand in its place. */
export interface Split {
  from: GroupMesh;
  into: GroupMesh[];
}

/** A force in the world's coordinates, on a fragment of `mesh`. */
export type WorldForce = Force & { mesh: GroupMesh };

export interface WorldLoadOptions extends LoadOptions {
  forces?: WorldForce[];
}

/** What moves as one. Its geometry stays in the asset's coordinates: move it as a rigid body. */
export class GroupMesh extends THREE.Mesh<THREE.BufferGeometry, THREE.Material[]> {
  readonly #body: Body;
  /** The fragment of each vertex. */
  readonly fragments: Uint32Array;

  constructor(
    body: Body,
    readonly group: Group,
    materials: THREE.Material[],
  ) {
    const surface = body.surface(group.id);
    super(geometryOf(surface, materials.length - 1), materials);
    this.#body = body;
    this.fragments = surface.fragments;
    this.geometry.computeBoundingSphere();
  }

  /** Each is for `ColliderDesc.convexMesh(hull.positions, hull.indices)`, with a density of 0. */
  hulls(): Hull[] {
    return this.#body.hulls(this.group.id);
  }

  /** The arguments of Rapier's `setAdditionalMassProperties`. */
  massProperties(): [
    mass: number,
    centre: THREE.Vector3,
    moments: THREE.Vector3,
    frame: THREE.Quaternion,
  ] {
    const { moments, frame } = principal(this.group.inertia);
    return [this.group.mass, new THREE.Vector3(...this.group.centroid), moments, frame];
  }
}

function vectorOf(vector: Vector): THREE.Vector3 {
  return "x" in vector ? new THREE.Vector3().copy(vector) : new THREE.Vector3(...vector);
}

function localDirection(object: THREE.Object3D, direction: Vector): THREE.Vector3 {
  const toLocal = object.getWorldQuaternion(new THREE.Quaternion()).invert();
  return vectorOf(direction).applyQuaternion(toLocal);
}

/**
 * An object that holds together until it is hit. Its children are its groups. The points and
 * lengths that its methods take are the world's, and reach groups wherever they have moved.
 */
export class Breakable extends THREE.Group {
  /** For saving and the like. After changing it yourself, call `rebuild`. */
  readonly body: Body;
  readonly #materials: THREE.Material[];
  readonly #shadows: object;
  readonly #meshes = new Map<number, GroupMesh>();

  /** Bakes the meshes in and under `object` as they stand in the world. Add it to the scene. */
  constructor(object: THREE.Object3D, options: BakeOptions & Looks);
  constructor(baked: Baked, options?: Looks);
  constructor(source: THREE.Object3D | Baked, { inside, ...options }: BakeOptions & Looks = {}) {
    super();
    if ("asset" in source) {
      this.body = new Body(source.asset);
      const needed = Math.max(1, this.body.materialNames.length);
      if (source.materials.length < needed) {
        throw new BrisanceError(`the asset needs ${needed} materials: give one for each`);
      }
      this.#materials = withInside(source.materials, inside);
      this.#shadows = { castShadow: true, receiveShadow: true };
    } else {
      const { mesh, materials } = meshOf(source);
      this.body = new Body(bake(mesh, options));
      this.#materials = withInside(materials, inside);
      this.#shadows = shadowsOf(source);
    }
    this.rebuild();
  }

  /** A mesh for each group. */
  get meshes(): GroupMesh[] {
    return [...this.#meshes.values()];
  }

  /** Cuts a hole of about the sphere's size, and frees its pieces. */
  shoot(point: Vector, radius: number, options: ShotOptions = {}): Split[] {
    return this.#within(point, radius, (at, reach, group) =>
      this.body.shoot(at, reach, { ...options, group }),
    );
  }

  /** Damages the bonds in a sphere. It cuts nothing. */
  hit(point: Vector, radius: number, options: HitOptions = {}): Split[] {
    return this.#within(point, radius, (at, reach, group) => {
      const falloff = options.falloff && (options.falloff * reach) / radius;
      return this.body.hit(at, reach, { ...options, falloff, group });
    });
  }

  /** Cuts cleanly along an endless plane. */
  slash(point: Vector, normal: Vector, options: BlowOptions = {}): Split[] {
    return this.meshes.flatMap((mesh) => {
      const at = mesh.worldToLocal(vectorOf(point));
      const scoped = { ...options, group: mesh.group.id };
      return this.#apply(this.body.slash(at, localDirection(mesh, normal), scoped));
    });
  }

  /** Breaks the bonds that cannot bear their load, until what is left stands. */
  settle(options: WorldLoadOptions = {}): Settled & { splits: Split[] } {
    const gravity = localDirection(this, options.gravity ?? [0, -9.81, 0]);
    const forces = options.forces?.map(({ mesh, ...given }): Force => {
      const { fragment } = given;
      if ("spin" in given) return { fragment, spin: localDirection(mesh, given.spin) };
      const point = mesh.worldToLocal(vectorOf(given.point));
      if ("force" in given) return { fragment, point, force: localDirection(mesh, given.force) };
      return { fragment, point, impulse: localDirection(mesh, given.impulse) };
    });
    const settled = this.body.settle({ ...options, gravity, forces });
    return { ...settled, splits: this.#apply(settled) };
  }

  /** Removes debris for good, and frees its memory. */
  release(mesh: GroupMesh): void {
    if (this.#meshes.get(mesh.group.id) !== mesh) return;
    this.body.release(mesh.group.id);
    this.#drop(mesh);
  }

  /** Makes it whole again. */
  reset(): void {
    this.body.reset();
    this.rebuild();
  }

  /** Replaces the meshes by those of the body as it is now, each in its first place. */
  rebuild(): void {
    for (const mesh of this.meshes) this.#drop(mesh);
    for (const group of this.body.groups()) this.#make(group);
  }

  /** Frees the geometries and the body. The materials stay yours. */
  dispose(): void {
    for (const mesh of this.meshes) this.#drop(mesh);
    this.body.dispose();
  }

  #within(
    point: Vector,
    radius: number,
    strike: (point: THREE.Vector3, radius: number, group: number) => Change,
  ): Split[] {
    return this.meshes.flatMap((mesh) => {
      const at = mesh.worldToLocal(vectorOf(point));
      const reach = radius / mesh.matrixWorld.getMaxScaleOnAxis();
      // A radius that is negative or not a number goes on, to be refused.
      const gap = mesh.geometry.boundingSphere?.distanceToPoint(at) ?? 0;
      return reach >= 0 && gap > reach ? [] : this.#apply(strike(at, reach, mesh.group.id));
    });
  }

  #apply({ groups }: Change): Split[] {
    const parents = new Set(groups.flatMap((group) => this.#meshes.get(group.parent) ?? []));
    for (const parent of parents) this.#drop(parent);
    return [...parents].map((from) => {
      const into = groups.filter((group) => group.parent === from.group.id).map(this.#make, this);
      for (const mesh of into) {
        mesh.position.copy(from.position);
        mesh.quaternion.copy(from.quaternion);
        mesh.scale.copy(from.scale);
        mesh.updateWorldMatrix(true, false);
      }
      return { from, into };
    });
  }

  #make(group: Group): GroupMesh {
    const mesh = Object.assign(new GroupMesh(this.body, group, this.#materials), this.#shadows);
    this.#meshes.set(group.id, mesh);
    this.add(mesh);
    return mesh;
  }

  #drop(mesh: GroupMesh): void {
    this.#meshes.delete(mesh.group.id);
    mesh.removeFromParent();
    mesh.geometry.dispose();
  }
}
