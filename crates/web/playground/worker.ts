// Holds one model, and does all the long work on it.

import { cHeader, type Kind, Model, type OnProgress } from "brisance/files";
import { expose, transfer } from "comlink";
import type { Settings } from "./settings";

const MODEL_NAME = /\.(glb|gltf|obj|stl|ply|off)$/i;

let read: (madeOf?: Kind) => Promise<Model>;
let latest: { madeOf?: Kind; model: Promise<Model> } | undefined;
let onProgress: OnProgress;

/** A kind decides which parts are repaired apart, so the model is read again for another. */
function modelOf(madeOf?: Kind): Promise<Model> {
  if (!latest || latest.madeOf !== madeOf) latest = { madeOf, model: read(madeOf) };
  return latest.model;
}

async function asset({ madeOf, ...options }: Settings) {
  return (await modelOf(madeOf)).toAsset(options, onProgress);
}

const work = {
  /** Reads the first model among the files. The rest may be its materials and textures. */
  async open(given: File[], madeOf: Kind | undefined, listener: OnProgress) {
    const main = given.find((file) => MODEL_NAME.test(file.name)) ?? given[0];
    if (!main) throw new Error("There is no file to open.");
    const bytesOf = (file: File) =>
      file.arrayBuffer().catch(() => {
        throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`);
      });
    const others = given.filter((file) => file !== main);
    const entries = await Promise.all(others.map(async (file) => [file.name, await bytesOf(file)]));
    const files = Object.fromEntries(entries);
    onProgress = listener;
    const bytes = await bytesOf(main);
    read = (kind) => Model.read(main.name, bytes, { files, madeOf: kind }, onProgress);
    return { fileName: main.name, facts: (await modelOf(madeOf)).facts };
  },

  marks: async ({ madeOf }: Settings) => (await modelOf(madeOf)).marks(),

  async glb({ madeOf, ...options }: Settings) {
    const model = await modelOf(madeOf);
    const glb = { ...model.toGlb(options, onProgress), facts: model.facts };
    return transfer(glb, [glb.bytes.buffer]);
  },

  asset,

  header: async (name: string, settings: Settings) => cHeader(name, await asset(settings)),
};

export type Work = typeof work;

expose(work);
