// Holds one model, and does all the long work on it.

import type { BakeOptions, FractureOptions } from "brisance";
import { cHeader, Model, type OnProgress } from "brisance/files";
import { expose, transfer } from "comlink";

const MODEL_NAME = /\.(glb|gltf|obj|stl|ply|off)$/i;

let model: Model;
let onProgress: OnProgress;

const work = {
  /** Reads the first model among the files. The rest may be its materials and textures. */
  async open(given: File[], listener: OnProgress) {
    const main = given.find((file) => MODEL_NAME.test(file.name)) ?? given[0];
    if (!main) throw new Error("There is no file to open.");
    const read = (file: File) =>
      file.arrayBuffer().catch(() => {
        throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`);
      });
    const others = given.filter((file) => file !== main);
    const entries = await Promise.all(others.map(async (file) => [file.name, await read(file)]));
    const files = Object.fromEntries(entries);
    onProgress = listener;
    model = await Model.read(main.name, await read(main), { files }, onProgress);
    return { fileName: main.name, facts: model.facts };
  },

  marks: () => model.marks(),

  glb(options: FractureOptions) {
    const glb = model.toGlb(options, onProgress);
    return transfer(glb, [glb.bytes.buffer]);
  },

  asset: (options: BakeOptions) => model.toAsset(options, onProgress),

  header: (name: string, options: BakeOptions) => cHeader(name, model.toAsset(options, onProgress)),
};

export type Work = typeof work;

expose(work);
