import type { Kind } from "brisance/files";
import gateway from "../../../examples/models/gateway.obj?url";
import bricks from "../../../examples/models/parts/bricks.obj?url";
import crate from "../../../examples/models/parts/crate.obj?url";
import partsMaterials from "../../../examples/models/parts/parts.mtl?url";
import framedPane from "../../../examples/models/parts/window.obj?url";
import vaseMaterials from "../../../examples/models/vase.mtl?url";
import vase from "../../../examples/models/vase.obj?url";
import vaseTexture from "../../../examples/models/vase.png?url";

export interface Example {
  /** Where the repository has it. */
  folder: string;
  /** The address of each file, by its name. */
  files: Record<string, string>;
  /** Values for the fields of the settings. */
  settings: { madeOf: Kind; cells: string };
}

const folder = "examples/models/";

export const EXAMPLES: Record<string, Example> = {
  Gateway: {
    folder,
    files: { "gateway.obj": gateway },
    settings: { madeOf: "stone", cells: "50" },
  },
  Vase: {
    folder,
    files: { "vase.obj": vase, "vase.mtl": vaseMaterials, "vase.png": vaseTexture },
    settings: { madeOf: "ceramic", cells: "40" },
  },
  Window: {
    folder: `${folder}parts/`,
    files: { "window.obj": framedPane, "parts.mtl": partsMaterials },
    settings: { madeOf: "glass", cells: "120" },
  },
  Crate: {
    folder: `${folder}parts/`,
    files: { "crate.obj": crate, "parts.mtl": partsMaterials },
    settings: { madeOf: "wood", cells: "70" },
  },
  Wall: {
    folder: `${folder}parts/`,
    files: { "bricks.obj": bricks, "parts.mtl": partsMaterials },
    settings: { madeOf: "brick", cells: "2" },
  },
};

export function fetchExample({ files }: Example): Promise<File[]> {
  const fetchFile = async ([name, address]: [string, string]) =>
    new File([await (await fetch(address)).blob()], name);
  return Promise.all(Object.entries(files).map(fetchFile));
}
