// What the panel tells of the model and of its break.

import type { Glb, ModelFacts, Needs } from "brisance/files";
import { parse } from "smol-toml";
import boardsFile from "../../../targets/boards.toml?raw";
import { box, counted, listItem, write } from "./dom";

interface Board {
  name: string;
  core: string;
  flash: { kib: number };
  ram: { kib: number };
  benchmark_only?: boolean;
}

const BOARDS = (parse(boardsFile).board as unknown as Board[]).filter((at) => !at.benchmark_only);

export function showModel({ name, bounds, triangleCount, repair, warnings }: ModelFacts): void {
  const sides = bounds.max.map((end, axis) =>
    Number((end - (bounds.min[axis] ?? 0)).toPrecision(3)),
  );
  write("name", name);
  write("size", `${counted(triangleCount, "triangle")}, ${sides.join(" × ")}`);
  box("account").replaceChildren(...[...repair.text.split("\n"), ...warnings].map(listItem));
}

export function showBreak({ pieceCount, bondCount, digest, needs, notes, lostCells }: Glb): void {
  write(
    "result",
    `${counted(pieceCount, "piece")}, ${counted(bondCount, "bond")}, digest ${digest}`,
  );
  const lost = `${counted(lostCells, "cell")} went to neighbours, being smaller than a rough facet`;
  box("notes").replaceChildren(...[...notes, ...(lostCells > 0 ? [lost] : [])].map(listItem));
  showNeeds(needs);
}

function showNeeds(needs: Needs): void {
  const ram = needs.workspaceBytes + needs.sitesBytes + needs.stackBytes;
  const flash = needs.solidBytes + needs.codeBytes;
  for (const [id, bytes] of Object.entries({ ram, flash })) {
    write(id, `${Math.ceil(bytes / 1024).toLocaleString("en")} KiB`);
    box(id).title = counted(bytes, "byte");
  }
  const items = BOARDS.map((board) => {
    const fits = ram <= 1024 * board.ram.kib && flash <= 1024 * board.flash.kib;
    const item = listItem(`${fits ? "✓" : "✗"} ${board.name}`);
    item.classList.toggle("fits", fits);
    item.title = `${board.core}: ${board.ram.kib} KiB of RAM and ${board.flash.kib} of flash`;
    return item;
  });
  box("boards").replaceChildren(...items);
}
