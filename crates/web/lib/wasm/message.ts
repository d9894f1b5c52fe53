// Requests and replies as bytes. `src/lib.rs` describes them.

import { BrisanceError } from "../error.js";

const [NUMBER, TEXT, FLAG, BYTES, FLOATS, WORDS, NUMBERS, RECORD, LIST] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8,
];
const encoder = new TextEncoder();
const decoder = new TextDecoder();

function kindAndValue(name: string, value: unknown): [number, ArrayBufferView] {
  if (typeof value === "number") return [NUMBER, Float64Array.of(value)];
  if (typeof value === "boolean") return [FLAG, Uint8Array.of(Number(value))];
  if (typeof value === "string" || typeof value === "bigint") {
    return [TEXT, encoder.encode(String(value))];
  }
  if (value instanceof ArrayBuffer) return [BYTES, new Uint8Array(value)];
  if (value instanceof Uint8Array) return [BYTES, value];
  if (value instanceof Float32Array) return [FLOATS, value];
  if (value instanceof Uint32Array) return [WORDS, value];
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return [NUMBERS, Float64Array.from(value as number[])];
  }
  if (typeof value === "object" && value && "x" in value && "y" in value && "z" in value) {
    return [NUMBERS, Float64Array.from([value.x, value.y, value.z], Number)];
  }
  throw new BrisanceError(`invalid ${name}: expected a number, a string or an array`);
}

/** A request, in parts to be laid end to end. A list of anything but numbers repeats its name. */
export function encode(fields: object): Uint8Array[] {
  return Object.entries(fields).flatMap(([name, field]) => {
    if (field === undefined || field === null) return [];
    const isList = Array.isArray(field) && typeof field[0] !== "number";
    const nameBytes = encoder.encode(name).subarray(0, 255);
    return (isList ? field : [field]).flatMap((item: unknown) => {
      const [kind, value] = kindAndValue(name, item);
      return [
        Uint8Array.of(kind, nameBytes.length, ...nameBytes),
        new Uint8Array(Uint32Array.of(value.byteLength).buffer),
        new Uint8Array(value.buffer, value.byteOffset, value.byteLength),
      ];
    });
  });
}

/** Copies out the entry at `start`. */
export function decode(memory: ArrayBuffer, start: number): unknown {
  const view = new DataView(memory);
  let at = start;

  function entriesUpTo(end: number): [string, unknown][] {
    const entries = [];
    while (at < end) entries.push(entry());
    return entries;
  }

  function valueUpTo(kind: number, end: number): unknown {
    if (kind === RECORD) return Object.fromEntries(entriesUpTo(end));
    if (kind === LIST) return entriesUpTo(end).map(([, item]) => item);
    if (kind === NUMBER) return view.getFloat64(at, true);
    if (kind === FLAG) return view.getUint8(at) !== 0;
    const copy = memory.slice(at, end);
    if (kind === TEXT) return decoder.decode(copy);
    if (kind === NUMBERS) return [...new Float64Array(copy)];
    if (kind === FLOATS) return new Float32Array(copy);
    return kind === WORDS ? new Uint32Array(copy) : new Uint8Array(copy);
  }

  function entry(): [string, unknown] {
    const kind = view.getUint8(at);
    const nameLength = view.getUint8(at + 1);
    const name = decoder.decode(new Uint8Array(memory, at + 2, nameLength));
    at += 6 + nameLength;
    const end = at + view.getUint32(at - 4, true);
    const value = valueUpTo(kind, end);
    at = end;
    return [name, value];
  }

  return entry()[1];
}
