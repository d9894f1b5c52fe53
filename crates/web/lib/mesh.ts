export type Triple = [x: number, y: number, z: number];

/** A point or a direction: an array, or a vector of three.js or Rapier. */
export type Vector = Readonly<Triple> | { x: number; y: number; z: number };

export interface Bounds {
  min: Triple;
  max: Triple;
}

/** The material of a cut face. */
export const INTERIOR = 0xffff_ffff;

/** A triangle mesh, as flat arrays. Vertices in one place count as one, so seams do no harm. */
export interface Mesh {
  /** Three numbers a vertex. */
  positions: ArrayLike<number>;
  /** Three a triangle, anticlockwise from outside. Without them, each three vertices are one. */
  indices?: ArrayLike<number>;
  normals?: ArrayLike<number>;
  /** Four numbers a vertex, as in glTF. */
  tangents?: ArrayLike<number>;
  /** Linear red, green, blue and alpha. */
  colours?: ArrayLike<number>;
  /** A list of UV sets, each of two numbers a vertex. */
  uvs?: ArrayLike<number>[];
  /** A number for each triangle, which its pieces keep. */
  materials?: ArrayLike<number>;
}

/** A mesh that Brisance made. The arrays are yours, to keep or to transfer. */
export interface TypedMesh extends Mesh {
  positions: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
  normals?: Float32Array<ArrayBuffer>;
  tangents?: Float32Array<ArrayBuffer>;
  colours?: Float32Array<ArrayBuffer>;
  uvs: Float32Array<ArrayBuffer>[];
  materials?: Uint32Array<ArrayBuffer>;
}

/** A mesh to draw. It has at least one UV set, and its cut faces have the material `INTERIOR`. */
export interface Surface extends TypedMesh {
  materials: Uint32Array<ArrayBuffer>;
}

/** @internal The fields that a module takes, of an object that may have others. */
export function fieldsOf(mesh: Mesh): Mesh {
  const { positions, normals, tangents, colours, uvs } = mesh;
  // A module would take a `Uint8Array` for a file's bytes.
  const [indices, materials] = [mesh.indices, mesh.materials].map((numbers) =>
    numbers instanceof Uint8Array ? Uint32Array.from(numbers) : numbers,
  );
  return { positions, indices, normals, tangents, colours, uvs, materials };
}
