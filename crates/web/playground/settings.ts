// The form, as options and as the command that has them.

import type { BakeOptions, Bounds, Pattern } from "brisance";
import type { Kind } from "brisance/files";
import { element, input } from "./dom";
import type { Subject } from "./subject";

export type Format = "glb" | "brisance" | "h";

export type Settings = BakeOptions & { madeOf?: Kind };

export const form = element("settings", HTMLFormElement);

export function showValues(): void {
  for (const label of form.querySelectorAll<HTMLElement>("[data-shows]")) {
    label.textContent = input(label.dataset.shows ?? "").value;
  }
}

export function setValues(values: Record<string, string>): void {
  form.reset();
  for (const [name, value] of Object.entries(values)) {
    (form.elements.namedItem(name) as HTMLInputElement).value = value;
  }
  followKind();
  showValues();
}

/** Puts the roughness at the one that the command gives the chosen kind. */
export function followKind(): void {
  input("rough").value = ["stone", "wood"].includes(currentSettings().madeOf ?? "") ? "1" : "0";
}

export function currentSettings(): Settings {
  const values = new FormData(form);
  const madeOf = (values.get("madeOf") || undefined) as Kind | undefined;
  return {
    madeOf,
    cells: Number(values.get("cells")),
    pattern: (values.get("pattern") || undefined) as Pattern | undefined,
    seed: Number(values.get("seed")),
    rough: Number(values.get("rough")),
    // With no kind only baking would merge specks, and the GLB is to have the asset's pieces.
    minSize: madeOf ? undefined : 0.02,
  };
}

/** A height just over the base, in few digits. */
function ground({ min, max }: Bounds): number {
  const exponent = Math.floor(Math.log10(max[1] - min[1])) - 2;
  return Number(`${Math.round(min[1] / 10 ** exponent) + 1}e${exponent}`);
}

export function bakeOptions(subject: Subject, options: Settings): Settings {
  return { ...options, anchorBelow: ground(subject.bounds) };
}

export function outputName({ facts }: Subject, format: Format): string {
  return format === "glb" ? `${facts.name}-broken.glb` : `${facts.name}.${format}`;
}

/** A path as one word of a POSIX shell, which cannot be taken for a flag. */
function quoted(path: string): string {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function command(subject: Subject, cut: Settings, format: Format): string {
  const [verb, options] =
    format === "glb" ? ["fracture", cut] : ["bake", bakeOptions(subject, cut)];
  const flags = Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()} ${value}`);
  const output = quoted(outputName(subject, format));
  return `brisance ${verb} ${quoted(subject.path)} ${flags.join(" ")} -o ${output}`;
}
