export * from "./body.js";
export * from "./error.js";
export * from "./fracture.js";
export { init, initBodies } from "./init.js";
export type { Bounds, Mesh, Surface, Triple, TypedMesh, Vector } from "./mesh.js";
export { INTERIOR } from "./mesh.js";
export type * from "./options.js";
export type { Source } from "./wasm/module.js";
