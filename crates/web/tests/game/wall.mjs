import { Breakable, initBodies, repair } from "brisance/three";
import { Mesh, PlaneGeometry } from "three";

await initBodies();
const mesh = await repair(new Mesh(new PlaneGeometry(4, 2)), { thickness: 0.2 });
const wall = new Breakable(mesh, { cells: 20, anchorBelow: -1 });
wall.shoot([0, 0, 0], 0.3);
console.log(`${wall.meshes.length} groups, ${wall.body.checksum()}`);
