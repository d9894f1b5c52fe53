import { bodies, cutter } from "./init.js";
import { fieldsOf, type Mesh, type Surface, type Triple } from "./mesh.js";
import type { BakeOptions, FractureOptions } from "./options.js";

/** A closed mesh, or the bytes of a solid from `prepare` or `brisance prepare`. */
export type Shape = Mesh | Uint8Array | ArrayBuffer;

/** A closed piece, in the model's coordinates. */
export interface Piece extends Surface {
  /** The sites that it came from: one, unless it was merged. */
  cells: Uint32Array;
  volume: number;
  centroid: Triple;
  /** The 3 × 3 tensor about the centroid, for a density of one. */
  inertia: number[];
}

/** Where two pieces touch. */
export interface Bond {
  pieces: [number, number];
  area: number;
  centroid: Triple;
  /** From the first piece to the second. */
  normal: Triple;
}

/** Where a fracture is not all that was asked for. */
export interface Shortfall {
  /** Where the pattern gave fewer sites, or fell back to another. */
  notes: string[];
  /** The rough cells that went to their neighbours, being smaller than a facet. */
  lostCells: number;
}

export interface Fracture extends Shortfall {
  pieces: Piece[];
  bonds: Bond[];
  /** Three numbers each. */
  sites: Float32Array;
  /** The same on every machine, and in the command's report. */
  digest: string;
  /** The least workspace in which a device makes this cut. */
  workspaceBytes: number;
}

function fieldsOfShape(shape: Shape): object {
  const isSolid = shape instanceof Uint8Array || shape instanceof ArrayBuffer;
  return isSolid ? { solid: shape } : fieldsOf(shape);
}

/** Checks a closed mesh and makes a solid of it, which saves that work in each fracture. */
export function prepare(mesh: Mesh): Uint8Array<ArrayBuffer> {
  return cutter().ask<{ solid: Uint8Array<ArrayBuffer> }>("prepare", fieldsOf(mesh)).solid;
}

/** Breaks a shape into pieces. */
export function fracture(shape: Shape, options: FractureOptions): Fracture {
  return cutter().ask("fracture", { ...options, ...fieldsOfShape(shape) });
}

/** Breaks a shape into an asset, which a `Body` holds together until it is hit. */
export function bake(shape: Shape, options: BakeOptions): Uint8Array<ArrayBuffer> {
  const fields = { ...options, ...fieldsOfShape(shape) };
  return bodies.ask<{ asset: Uint8Array<ArrayBuffer> }>("bake", fields).asset;
}
