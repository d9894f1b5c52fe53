export { init, initBodies } from "../init.js";
export * from "./breakable.js";
export { type Dressed, geometryOf, type Looks, meshOf } from "./geometry.js";
export * from "./pieces.js";
