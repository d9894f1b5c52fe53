// A model that is open. Each has its own worker, so a bad file cannot harm the one before it.

import type { Bounds, Triple } from "brisance";
import type { Kind, ModelFacts, OnProgress } from "brisance/files";
import { proxy, type Remote, wrap } from "comlink";
import type { Work } from "./worker";

export class Subject {
  private constructor(
    readonly worker: Worker,
    readonly work: Remote<Work>,
    readonly facts: ModelFacts,
    /** What the command calls it. */
    readonly path: string,
    readonly closed: AbortController,
  ) {}

  /** Gives nothing if `signal` is aborted first. */
  static async open(
    files: File[],
    folder: string,
    madeOf: Kind | undefined,
    onProgress: OnProgress,
    signal: AbortSignal,
  ): Promise<Subject | undefined> {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const work = wrap<Work>(worker);
    const failure = new Promise<never>((_, reject) => {
      worker.onerror = () => reject(new Error("The page's worker could not start. Reload it."));
    });
    let subject: Subject | undefined;
    try {
      const opened = await Promise.race([
        work.open(files, madeOf, proxy(onProgress)),
        failure,
        ended(signal),
      ]);
      const closed = new AbortController();
      subject = opened && new Subject(worker, work, opened.facts, folder + opened.fileName, closed);
      return subject;
    } finally {
      if (!subject) worker.terminate();
    }
  }

  /** Its box in the coordinates of its file. */
  get bounds(): Bounds {
    const { origin, bounds } = this.facts;
    const placed = (point: Triple) => point.map((at, axis) => at + (origin[axis] ?? 0)) as Triple;
    return { min: placed(bounds.min), max: placed(bounds.max) };
  }

  /** The result of some work, or nothing if the model is closed first. */
  async ask<Result>(job: (work: Remote<Work>) => Promise<Result>): Promise<Result | undefined> {
    const done = new AbortController();
    const result = ended(AbortSignal.any([this.closed.signal, done.signal]));
    return Promise.race([job(this.work), result]).finally(() => done.abort());
  }

  close(): void {
    this.closed.abort();
    this.worker.terminate();
  }
}

function ended(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener("abort", () => resolve(undefined));
  });
}
