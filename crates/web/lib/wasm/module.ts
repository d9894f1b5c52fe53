// Loads a WebAssembly module, and asks it things.

import { fetchBytes } from "#fetch";
import { BrisanceError } from "../error.js";
import { decode, encode } from "./message.js";

/** Where a module is, if it is not beside the package's code: its address, or the module itself. */
export type Source = URL | BufferSource | WebAssembly.Module;

const STAGES = ["reading", "repairing", "scattering", "cutting", "writing"] as const;

/** How long work goes. `total` is 0 for a stage that cannot be counted. */
export interface Progress {
  stage: (typeof STAGES)[number];
  done: number;
  total: number;
}

export type OnProgress = (progress: Progress) => void;

interface Exports {
  memory: WebAssembly.Memory;
  reserve(bytes: number): number;
  answer(): number;
}

/** A module's memory never shrinks, so one that holds nothing is dropped once it is this large. */
const MOST_IDLE_BYTES = 64 << 20;

class Instance {
  readonly #exports: Exports;
  #onProgress: OnProgress | undefined;
  /** Set while it works, and for good if it stops half way. */
  isBusy = false;

  constructor(module: WebAssembly.Module) {
    const progress = (stage: 0 | 1 | 2 | 3 | 4, done: number, total: number) => {
      this.#onProgress?.({ stage: STAGES[stage], done, total });
    };
    const { exports } = new WebAssembly.Instance(module, { brisance: { progress } });
    this.#exports = exports as unknown as Exports;
  }

  get bytes(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  ask<Reply>(task: string, fields: object, onProgress?: OnProgress): Reply {
    if (this.isBusy) throw new BrisanceError("this object was lost in an earlier failure");
    const parts = encode({ ...fields, task });
    const { memory, reserve, answer } = this.#exports;
    let reply: unknown;
    // An exception must not pass through the module, which would stop half way.
    const thrown: unknown[] = [];
    this.#onProgress = (progress) => {
      try {
        onProgress?.(progress);
      } catch (error) {
        thrown.push(error);
      }
    };
    this.isBusy = true;
    try {
      let at = reserve(parts.reduce((sum, part) => sum + part.length, 0)) >>> 0;
      for (const part of parts) {
        new Uint8Array(memory.buffer).set(part, at);
        at += part.length;
      }
      const start = answer() >>> 0;
      reply = decode(memory.buffer, start);
    } catch (cause) {
      const message =
        "the work stopped, most likely for lack of memory: use fewer cells or triangles";
      throw new BrisanceError(message, { cause });
    }
    this.isBusy = false;
    if (thrown.length > 0) throw thrown[0];
    if (typeof reply === "string") throw new BrisanceError(reply);
    return reply as Reply;
  }
}

const registry = new FinalizationRegistry<() => void>((free) => free());

/** An object that lives in a module. It is freed when this is collected, or sooner by `free`. */
export class Handle {
  readonly #instance: Instance;
  #handle: number | undefined;

  constructor(instance: Instance, handle: number) {
    this.#instance = instance;
    this.#handle = handle;
    registry.register(this, Handle.#freeing(instance, handle), this);
  }

  /** Made apart, so that it holds no reference to what is to be collected. */
  static #freeing(instance: Instance, handle: number): () => void {
    return () => instance.isBusy || instance.ask("free", { handle });
  }

  ask<Reply>(task: string, fields: object = {}, onProgress?: OnProgress): Reply {
    if (this.#handle === undefined) throw new BrisanceError("this object has been freed");
    return this.#instance.ask(task, { ...fields, handle: this.#handle }, onProgress);
  }

  free(): void {
    if (this.#handle === undefined) return;
    registry.unregister(this);
    Handle.#freeing(this.#instance, this.#handle)();
    this.#handle = undefined;
  }
}

/**
 * Work that keeps nothing has an instance of its own, so that if it runs out of memory, the objects
 * in the other are not lost.
 */
export class Module {
  #loading: Promise<void> | undefined;
  #compiled: WebAssembly.Module | undefined;
  #worker: Instance | undefined;
  #keeper: Instance | undefined;

  /** `loader` is the function that users load it with. */
  constructor(readonly loader: string) {}

  get isLoaded(): boolean {
    return this.#compiled !== undefined;
  }

  /** Only the first call loads, unless it fails. */
  load(source: Source): Promise<void> {
    this.#loading ??= this.#compile(source).catch((error) => {
      this.#loading = undefined;
      throw error;
    });
    return this.#loading;
  }

  async #compile(source: Source): Promise<void> {
    const given = source instanceof URL ? await fetchBytes(source) : source;
    this.#compiled = given instanceof WebAssembly.Module ? given : await WebAssembly.compile(given);
  }

  #usable(instance: Instance | undefined): Instance {
    if (!this.#compiled)
      throw new BrisanceError(`this is not loaded: await ${this.loader}() first`);
    return instance && !instance.isBusy ? instance : new Instance(this.#compiled);
  }

  ask<Reply>(task: string, fields: object): Reply {
    const worker = this.#usable(this.#worker);
    try {
      return worker.ask(task, fields);
    } finally {
      this.#worker = worker.bytes < MOST_IDLE_BYTES ? worker : undefined;
    }
  }

  /** Makes an object, and gives it with what else the reply has. */
  open<Reply>(task: string, fields: object, onProgress?: OnProgress): [Handle, Reply] {
    const keeper = this.#usable(this.#keeper);
    this.#keeper = keeper;
    const { handle, ...reply } = keeper.ask<{ handle: number }>(task, fields, onProgress);
    return [new Handle(keeper, handle), reply as Reply];
  }
}
