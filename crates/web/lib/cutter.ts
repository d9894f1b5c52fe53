import { Module, type Source } from "./wasm/module.js";

export const cutter = /* @__PURE__ */ new Module();

/** Loads the cutter. Await it once in each thread; all that follows is synchronous. */
export function init(source: Source = new URL("./cutter.wasm", import.meta.url)): Promise<void> {
  return cutter.load(source);
}
