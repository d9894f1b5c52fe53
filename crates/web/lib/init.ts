import { Module, type Source } from "./wasm/module.js";

const small = /* @__PURE__ */ new Module("init");
export const bodies = /* @__PURE__ */ new Module("initBodies");

/** The module for bodies cuts too, so a game needs only one of them. */
export function cutter(): Module {
  return bodies.isLoaded ? bodies : small;
}

/** Loads the cutter, for `prepare` and `fracture`. Await it once in each thread. */
export function init(source: Source = new URL("./cutter.wasm", import.meta.url)): Promise<void> {
  return small.load(source);
}

/** In place of `init`, loads a larger module that also bakes, shoots and settles bodies. */
export function initBodies(
  source: Source = new URL("./bodies.wasm", import.meta.url),
): Promise<void> {
  return bodies.load(source);
}
