// Progress, and what went wrong.

import type { Progress } from "brisance/files";
import { box, element, write } from "./dom";

let jobs = 0;

export function showProgress({ stage, done, total }: Progress): void {
  const bar = element("progress", HTMLProgressElement);
  write("doing", `${stage.charAt(0).toUpperCase()}${stage.slice(1)}`);
  if (total > 0) bar.value = done / total;
  else bar.removeAttribute("value");
}

export function showProblem(problem: unknown): void {
  box("problem").hidden = false;
  write("message", problem instanceof Error ? problem.message : String(problem));
}

export function hideProblem(): void {
  box("problem").hidden = true;
}

function count(change: number): void {
  jobs += change;
  box("busy").hidden = jobs === 0;
  box("stage").ariaBusy = String(jobs > 0);
}

/** Shows the progress bar while `job` runs, and its message if it fails. */
export async function attempt(job: () => Promise<void>): Promise<void> {
  count(1);
  try {
    await job();
  } catch (problem) {
    showProblem(problem);
  } finally {
    count(-1);
  }
}
