import { bodies } from "./init.js";
import type { Bounds, Surface, Triple, Vector } from "./mesh.js";
import type { Handle } from "./wasm/module.js";

/** Fragments that whole bonds connect: one rigid body of a physics engine. */
export interface Group {
  /** Its lowest fragment. After a split, the id may name another piece. */
  id: number;
  /** In a `Change`, the id of the group that it was part of. Otherwise its own. */
  parent: number;
  /** Whether an anchor holds it. If none does, it should fall. */
  anchored: boolean;
  fragments: Uint32Array;
  mass: number;
  volume: number;
  centroid: Triple;
  /** The 3 × 3 tensor about the centroid. */
  inertia: number[];
}

/** A convex shape that stands for a fragment, or for part of one. */
export interface Hull {
  fragment: number;
  positions: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
}

/** What shows of a group: no face that another of its fragments lies against. */
export interface GroupSurface extends Surface {
  /** The fragment of each vertex. */
  fragments: Uint32Array<ArrayBuffer>;
}

/** Where a ray or a blow meets the body. */
export interface Landing {
  fragment: number;
  distance: number;
  point: Triple;
  normal: Triple;
}

export interface Change {
  /** The groups that came apart or were cut, which replace their parents. */
  groups: Group[];
  /** The fragments that a shot made. Each may have the index of one that it replaced. */
  newFragments: Uint32Array;
  /** How many bonds and anchors broke. */
  broken: number;
}

export interface Outcome extends Change {
  /** A miss and a slash have none. */
  landing?: Landing;
}

export interface Settled extends Change {
  /** For each fragment, the greatest tension or compression in its bonds. */
  stresses: Float32Array;
  peakStress: number;
  /** The greatest share of its strength that a bond still uses. */
  peakRatio: number;
  strength?: number;
  /** False if a solve was given up, which broke nothing. */
  converged: boolean;
}

/** What a blow or a ray may meet. By default, what is still in place. */
export interface Scope {
  /** One group. If it has moved, bring the points into its coordinates. */
  group?: number;
  /** Every fragment, where it used to be. */
  everywhere?: boolean;
}

export interface BlowOptions {
  /** What it takes from each bond, of which a mean one has 1. By default they all break. */
  damage?: number;
}

export interface HitOptions extends BlowOptions {
  /** The damage falls from this radius to nothing at the hit's. */
  falloff?: number;
}

export interface ShotOptions extends BlowOptions {
  /** The cells in the hole, from 1 to 256. By default 5. */
  pieces?: number;
  seed?: number | bigint;
}

/** A steady `force` or an `impulse` at a point of a fragment, or the `spin` of its group. */
export type Force = { fragment: number } & (
  | { point: Vector; force: Vector }
  | { point: Vector; impulse: Vector }
  | { spin: Vector }
);

export interface LoadOptions {
  /** By default 9.81 along −Y. */
  gravity?: Vector;
  forces?: Force[];
  /** By default the asset's. With `Infinity`, stresses are found and nothing breaks. */
  strength?: number;
  /** How long an impulse lasts: your physics' fixed step. By default 0.02. */
  contactTime?: number;
}

function numbersOf(vector: Vector): Readonly<Triple> {
  return "x" in vector ? [vector.x, vector.y, vector.z] : vector;
}

/** One instance of an asset. All its points are in the asset's coordinates. */
export class Body {
  readonly bounds: Bounds;
  /** By the numbers that triangles have. */
  readonly materialNames: string[];
  readonly #handle: Handle;

  /** Takes the bytes from `bake` or `brisance bake`. */
  constructor(asset: Uint8Array | ArrayBuffer) {
    const [handle, facts] = bodies.open<Pick<Body, "bounds" | "materialNames">>("open", { asset });
    this.#handle = handle;
    this.bounds = facts.bounds;
    this.materialNames = facts.materialNames;
  }

  groups(): Group[] {
    return this.#handle.ask<{ groups: Group[] }>("groups").groups;
  }

  /** What to draw of a group. It holds until a `Change` lists the group. */
  surface(group: number): GroupSurface {
    return this.#handle.ask("surface", { group });
  }

  /** The colliders of a group. */
  hulls(group: number): Hull[] {
    return this.#handle.ask<{ hulls: Hull[] }>("hulls", { group }).hulls;
  }

  /** Where a ray first enters the body. */
  pick(origin: Vector, direction: Vector, scope: Scope = {}): Landing | undefined {
    return this.#handle.ask<{ pick?: Landing }>("pick", { ...scope, origin, direction }).pick;
  }

  /** Damages the bonds in a sphere, or with `to` in a capsule. It cuts nothing. */
  hit(point: Vector, radius: number, options: HitOptions & Scope & { to?: Vector } = {}): Outcome {
    return this.#handle.ask("hit", { ...options, point, radius });
  }

  /** Cuts a hole of about the sphere's size, and frees its pieces. */
  shoot(point: Vector, radius: number, options: ShotOptions & Scope = {}): Outcome {
    return this.#handle.ask("shoot", { ...options, point, radius });
  }

  /** Cuts cleanly along an endless plane. */
  slash(point: Vector, normal: Vector, options: BlowOptions & Scope = {}): Outcome {
    return this.#handle.ask("slash", { ...options, point, normal });
  }

  /** Breaks the bonds that cannot bear their load, until what is left stands. */
  settle({ forces: given = [], ...options }: LoadOptions = {}): Settled {
    const [forces, impulses, spins]: [number[][], number[][], number[][]] = [[], [], []];
    for (const each of given) {
      const start = [each.fragment, ...("point" in each ? numbersOf(each.point) : [0, 0, 0])];
      if ("force" in each) forces.push([...start, ...numbersOf(each.force)]);
      else if ("impulse" in each) impulses.push([...start, ...numbersOf(each.impulse)]);
      else spins.push([...start, ...numbersOf(each.spin)]);
    }
    return this.#handle.ask("settle", { ...options, forces, impulses, spins });
  }

  /** Takes a group out of the body, once its debris has faded. */
  release(group: number): void {
    this.#handle.ask("release", { group });
  }

  /** Makes it whole again. List its `groups` anew. */
  reset(): void {
    this.#handle.ask("reset");
  }

  /** Its state, in the form that Rust and C restore too. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#handle.ask<{ saved: Uint8Array<ArrayBuffer> }>("save").saved;
  }

  /** Takes up a saved state. List its `groups` anew. */
  restore(saved: Uint8Array | ArrayBuffer): void {
    this.#handle.ask("restore", { saved });
  }

  /** Equal on two machines if their bodies are. */
  checksum(): number {
    return this.#handle.ask<{ checksum: number }>("checksum").checksum;
  }

  /** Frees its memory now. Otherwise the garbage collector does. */
  dispose(): void {
    this.#handle.free();
  }
}
