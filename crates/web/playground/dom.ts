/** The element with this id, which the page must have. */
export function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

export const box = (id: string) => element(id, HTMLElement);
export const input = (id: string) => element(id, HTMLInputElement);

export function write(id: string, text: string): void {
  box(id).textContent = text;
}

export function listItem(text: string): HTMLLIElement {
  return Object.assign(document.createElement("li"), { textContent: text });
}

/** The value of the radio button that is on, in the group of this name. */
export function chosen<Value extends string>(name: string): Value {
  return document.querySelector<HTMLInputElement>(`[name=${name}]:checked`)?.value as Value;
}

export function choose(name: string, value: string): void {
  for (const radio of document.querySelectorAll<HTMLInputElement>(`[name=${name}]`)) {
    radio.checked = radio.value === value;
  }
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
