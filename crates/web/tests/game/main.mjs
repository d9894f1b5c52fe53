// Runs under Node and in a page alike.

import { fracture, init } from "brisance";

await init();
const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
const indices = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
const { pieces, digest } = fracture({ positions, indices }, { cells: 7 });
console.log(`${pieces.length} pieces, ${digest}`);
