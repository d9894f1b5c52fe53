// Connects the page's controls to the model that is open.

import { listenTo } from "./aiming";
import { box, choose, chosen, element, input, write } from "./dom";
import { EXAMPLES, type Example, fetchExample } from "./examples";
import { attempt, hideProblem, showProgress } from "./notices";
import { showModel } from "./panel";
import { type Mode, Session } from "./session";
import { currentSettings, followKind, form, setValues, showValues } from "./settings";
import { Stage } from "./stage";
import { Subject } from "./subject";

const examples = element("example", HTMLSelectElement);
let stage: Stage;
let session: Session | undefined;
let shownExample = "";
let opening = new AbortController();

function setMode(mode: Mode): Promise<void> | undefined {
  choose("mode", mode);
  box("stage").dataset.view = mode;
  for (const part of document.querySelectorAll<HTMLElement>("[data-mode]")) {
    part.hidden = part.dataset.mode !== mode;
  }
  return session?.update();
}

/** Nothing on the page changes until the new model has been read and repaired. */
function open(source: File[] | Example): Promise<void> {
  opening.abort();
  opening = new AbortController();
  const { signal } = opening;
  const isOwn = Array.isArray(source);
  const name = isOwn ? "" : examples.value;
  examples.value = shownExample;
  hideProblem();
  return attempt(async () => {
    const files = isOwn ? source : await fetchExample(source);
    const folder = isOwn ? "" : source.folder;
    const { madeOf } = isOwn ? currentSettings() : source.settings;
    const subject = await Subject.open(files, folder, madeOf, showProgress, signal);
    if (!subject) return;
    session?.close();
    session = new Session(subject, stage);
    shownExample = name;
    examples.value = name;
    if (!isOwn) setValues(source.settings);
    showModel(subject.facts);
    stage.show(undefined);
    stage.fit(subject.bounds);
    const ownMode = subject.facts.repair.changed ? "repair" : "pieces";
    await setMode(isOwn ? ownMode : chosen("mode"));
  });
}

function openExample(): Promise<void> | undefined {
  const example = EXAMPLES[examples.value];
  return example && open(example);
}

function listenForFiles(): void {
  const picker = input("file");
  picker.addEventListener("change", () => {
    if (picker.files?.length) open([...picker.files]);
    // So that the same file can be picked again once it has been edited.
    picker.value = "";
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    box("drop").hidden = !event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", (event) => {
    box("drop").hidden ||= !event.relatedTarget;
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    box("drop").hidden = true;
    if (event.dataTransfer?.files.length) open([...event.dataTransfer.files]);
  });
}

function on(id: string, type: string, listener: () => unknown): void {
  box(id).addEventListener(type, () => {
    listener();
    stage.redraw();
  });
}

function listenToControls(): void {
  on("example", "change", openExample);
  on("dismiss", "click", hideProblem);
  on("modes", "change", () => setMode(chosen("mode")));
  on("apart", "input", () => session?.pieces?.pullApart(input("apart").valueAsNumber));
  on("reset", "click", () => session?.play?.reset());
  on("stress", "change", () => {
    box("ramp").hidden = !input("stress").checked;
    session?.play?.showStress(input("stress").checked);
  });
  on("formats", "change", () => session?.showCommand());
  on("download", "click", () => attempt(async () => session?.download(chosen("format"))));
  on("copy", "click", () =>
    attempt(async () => {
      await navigator.clipboard.writeText(box("command").textContent ?? "");
      write("copy", "Copied");
      setTimeout(() => write("copy", "Copy"), 1500);
    }),
  );
  form.addEventListener("input", ({ target }) => {
    if (target === box("madeOf")) followKind();
    showValues();
    hideProblem();
    setMode("pieces");
  });
  listenTo(stage, (raycaster) => {
    session?.play?.shoot(raycaster, input("shot").valueAsNumber);
    stage.redraw();
  });
}

attempt(async () => {
  setMode("play");
  stage = new Stage(element("canvas", HTMLCanvasElement));
  const own = Object.assign(new Option("Your model", ""), { hidden: true, disabled: true });
  examples.append(...Object.keys(EXAMPLES).map((name) => new Option(name)), own);
  listenForFiles();
  listenToControls();
  await openExample();
});
