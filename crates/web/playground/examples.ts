import block from "../../../examples/models/block.obj?url";
import gateway from "../../../examples/models/gateway.obj?url";
import pane from "../../../examples/models/pane.obj?url";
import vaseMaterials from "../../../examples/models/vase.mtl?url";
import vase from "../../../examples/models/vase.obj?url";
import vaseTexture from "../../../examples/models/vase.png?url";

export const EXAMPLE_FOLDER = "examples/models/";

export interface Example {
  /** The address of each file, by its name. */
  files: Record<string, string>;
  /** Values for the fields of the settings. */
  settings: Record<string, string>;
}

export const EXAMPLES: Record<string, Example> = {
  Gateway: { files: { "gateway.obj": gateway }, settings: { pattern: "even", cells: "60" } },
  Vase: {
    files: { "vase.obj": vase, "vase.mtl": vaseMaterials, "vase.png": vaseTexture },
    settings: { pattern: "even", cells: "40" },
  },
  Pane: { files: { "pane.obj": pane }, settings: { pattern: "radial", cells: "80" } },
  Block: { files: { "block.obj": block }, settings: { pattern: "bricks", cells: "60" } },
};

export function fetchExample({ files }: Example): Promise<File[]> {
  const fetchFile = async ([name, address]: [string, string]) =>
    new File([await (await fetch(address)).blob()], name);
  return Promise.all(Object.entries(files).map(fetchFile));
}
