// Model files and repair. Their module is loaded by the first call that needs it.

import type { Shortfall } from "./fracture.js";
import { type Bounds, fieldsOf, type Mesh, type Triple, type TypedMesh } from "./mesh.js";
import type { BakeOptions, FractureOptions } from "./options.js";
import { type Handle, Module, type OnProgress, type Source } from "./wasm/module.js";

export type { OnProgress, Progress } from "./wasm/module.js";

const files = /* @__PURE__ */ new Module("initFiles");

/** Loads the module ahead of time, or from another place. The other calls do it by themselves. */
export function initFiles(
  source: Source = new URL("./files.wasm", import.meta.url),
): Promise<void> {
  return files.load(source);
}

export interface RepairOptions {
  /** Treats the surface as a wall this thick, as for a pipe or a hollow statue. */
  thickness?: number;
}

/** One word for a pattern, a roughness, a weight, a strength and the look of the cuts. */
export type Kind = "stone" | "wood" | "glass" | "brick" | "ceramic" | "unbreakable";

export interface ReadOptions extends RepairOptions {
  /** What it is made of. That also gives `cells` a default. */
  madeOf?: Kind;
  /** The same for nodes or materials, by their names. */
  named?: Record<string, Kind>;
  /** Keeps the model's own parts apart, as wood, glass and brick are anyway. */
  parts?: boolean;
  /** In place of its kinds' density. */
  density?: number;
  /** In place of its kinds' strength. */
  strength?: number;
  /** The buffers, material libraries and images that the model refers to, by path or by name. */
  files?: Record<string, Uint8Array | ArrayBuffer>;
  /** Takes only the nodes, objects or groups of these names. */
  nodes?: string[];
}

/** What repair did. */
export interface Repair {
  /** As the command prints it. */
  text: string;
  changed: boolean;
  /** Whether a part was filled that may need a `thickness` instead. */
  inDoubt: boolean;
  /** The share of the visible surface that is lost, if it is over 2%. */
  lostShare: number;
}

/** What a device needs to make a cut, as `brisance plan` prints it. */
export interface Needs {
  solidBytes: number;
  codeBytes: number;
  workspaceBytes: number;
  sitesBytes: number;
  stackBytes: number;
}

export interface Glb extends Shortfall {
  bytes: Uint8Array<ArrayBuffer>;
  digest: string;
  pieceCount: number;
  bondCount: number;
  triangleCount: number;
  needs: Needs;
}

export interface ModelFacts {
  name: string;
  /** What was left out or guessed in reading. */
  warnings: string[];
  nodes: string[];
  materialNames: string[];
  /** Where the zero of its mesh and its bounds lies. Only a model far from the origin has one. */
  origin: Triple;
  bounds: Bounds;
  triangleCount: number;
  repair: Repair;
}

/** A model that has been read and repaired. */
export class Model {
  readonly #handle: Handle;

  private constructor(
    handle: Handle,
    readonly facts: ModelFacts,
  ) {
    this.#handle = handle;
  }

  /** Reads glTF, GLB, OBJ, STL, PLY or OFF. The name's extension, or else the bytes, tell which. */
  static async read(
    name: string,
    bytes: Uint8Array | ArrayBuffer,
    { files: others = {}, named = {}, ...options }: ReadOptions = {},
    onProgress?: OnProgress,
  ): Promise<Model> {
    await initFiles();
    const referred = { paths: Object.keys(others), files: Object.values(others) };
    const kinds = { names: Object.keys(named), kinds: Object.values(named) };
    const fields = { ...options, ...referred, ...kinds, name, bytes };
    return new Model(...files.open<ModelFacts>("read", fields, onProgress));
  }

  /** Its closed mesh, which `fracture` and `bake` take. */
  mesh(): TypedMesh {
    return this.#handle.ask("mesh");
  }

  /** Its mesh with covers in blue, backs and edges of sheets in yellow, and losses in red. */
  marks(): TypedMesh {
    return this.#handle.ask("marks");
  }

  /** The GLB that `brisance fracture` writes. */
  toGlb(options: FractureOptions = {}, onProgress?: OnProgress): Glb {
    return this.#handle.ask("glb", options, onProgress);
  }

  /** The asset that `brisance bake` writes. */
  toAsset(options: BakeOptions = {}, onProgress?: OnProgress): Uint8Array<ArrayBuffer> {
    return this.#handle.ask<{ asset: Uint8Array<ArrayBuffer> }>("bake", options, onProgress).asset;
  }

  /** Frees its memory now. Otherwise the garbage collector does. */
  dispose(): void {
    this.#handle.free();
  }
}

/** Closes a mesh without changing its looks. */
export async function repair(
  mesh: Mesh,
  options: RepairOptions = {},
): Promise<{ mesh: TypedMesh; repair: Repair }> {
  await initFiles();
  return files.ask("repair", { ...options, ...fieldsOf(mesh) });
}

/** An asset as the text of the C header `NAME.h`. */
export async function cHeader(name: string, asset: Uint8Array | ArrayBuffer): Promise<string> {
  await initFiles();
  return files.ask<{ text: string }>("header", { name, asset }).text;
}
