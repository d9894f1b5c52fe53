// One open model: keeps the stage and the panel in step with the mode and the settings.

import type { Glb } from "brisance/files";
import { chosen, input, write } from "./dom";
import { attempt } from "./notices";
import { showBreak, showModel } from "./panel";
import { GlbReader, materialsOf, PiecesView } from "./pieces-view";
import type { PlayView } from "./play-view";
import { repairView } from "./repair-view";
import {
  bakeOptions,
  command,
  currentSettings,
  type Format,
  outputName,
  type Settings,
} from "./settings";
import type { Stage, View } from "./stage";
import type { Subject } from "./subject";

export type Mode = "repair" | "pieces" | "play";

/** Rapier is most of the page's script, so it loads beside the rest. */
const playing = import("./play-view").then(async (play) => play.initPlay().then(() => play));

export class Session {
  play: PlayView | undefined;
  pieces: PiecesView | undefined;
  readonly #reader = new GlbReader();
  /** The last break that worked, which is what the panel tells of. */
  #cut: { options: Settings; glb: Glb } | undefined;
  #isStale = false;
  #isUpdating = false;

  constructor(
    readonly subject: Subject,
    readonly stage: Stage,
  ) {}

  /** While a slider is dragged, the settings that it passes during a cut are skipped. */
  async update(): Promise<void> {
    this.#isStale = true;
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    while (this.#isStale && !this.subject.closed.signal.aborted) {
      this.#isStale = false;
      await attempt(() => this.#show(chosen<Mode>("mode"), currentSettings()));
    }
    this.#isUpdating = false;
  }

  showCommand(): void {
    write("command", this.#cut ? command(this.subject, this.#cut.options, chosen("format")) : "");
  }

  async download(format: Format): Promise<void> {
    const { subject } = this;
    if (!this.#cut) return;
    const options = bakeOptions(subject, this.#cut.options);
    const make = {
      glb: async () => this.#cut?.glb.bytes,
      brisance: () => subject.ask((work) => work.asset(options)),
      h: () => subject.ask((work) => work.header(subject.facts.name, options)),
    };
    const contents = await make[format]();
    if (!contents) return;
    const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
    const download = outputName(subject, format);
    Object.assign(document.createElement("a"), { href, download }).click();
    // A browser may ask where to save it before it reads the address.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  close(): void {
    this.subject.close();
    this.#reader.dispose();
  }

  async #show(mode: Mode, options: Settings): Promise<void> {
    const { subject } = this;
    if (mode === "repair") {
      const marks = await subject.ask((work) => work.marks(options));
      if (marks) this.#put(() => repairView(marks, subject.facts.origin));
    }
    const glb = await this.#cutWith(options);
    if (!glb || mode === "repair") return;
    const gltf = await this.#reader.read(glb.bytes);
    if (mode === "pieces") {
      return this.#put(() => {
        this.pieces = new PiecesView(gltf, subject.bounds);
        this.pieces.pullApart(input("apart").valueAsNumber);
        return this.pieces;
      });
    }
    const asset = await subject.ask((work) => work.asset(bakeOptions(subject, options)));
    const [{ PlayView }, materials] = await Promise.all([playing, materialsOf(gltf)]);
    if (!asset) return;
    const inside = materials.find((material) => material.name === "interior");
    this.#put(() => {
      const onStatus = (status: string) => write("status", status);
      this.play = new PlayView({ asset, materials, inside }, this.stage.root, onStatus);
      this.play.showStress(input("stress").checked);
      return this.play;
    });
  }

  async #cutWith(options: Settings): Promise<Glb | undefined> {
    if (JSON.stringify(options) === JSON.stringify(this.#cut?.options)) return this.#cut?.glb;
    const glb = await this.subject.ask((work) => work.glb(options));
    if (!glb) return undefined;
    this.#cut = { options, glb };
    showModel(glb.facts);
    showBreak(glb);
    this.showCommand();
    return glb;
  }

  /** Shows a view, unless another model has been opened meanwhile. */
  #put(make: () => View): void {
    if (this.subject.closed.signal.aborted) return;
    this.play = undefined;
    this.pieces = undefined;
    write("status", "");
    this.stage.show(make());
  }
}
