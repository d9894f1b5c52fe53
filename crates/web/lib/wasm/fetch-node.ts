import { readFile } from "node:fs/promises";
import { fetchBytes as fetchRemote } from "./fetch.js";

/** Node's `fetch` takes no `file:` address. */
export async function fetchBytes(url: URL): Promise<BufferSource> {
  return url.protocol === "file:" ? new Uint8Array(await readFile(url)) : fetchRemote(url);
}
