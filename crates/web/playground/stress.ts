// Colours a breakable by the stress in its fragments.

import type { Settled } from "brisance";
import type { GroupMesh } from "brisance/three";
import * as THREE from "three";

/** As the page's legend has them. */
const RAMP = [0x2c5fd0, 0x35c4b5, 0xf3d33f, 0xf0402e].map((hex) => new THREE.Color(hex));
const FALLEN = new THREE.Color(0x777c85);

const painted = new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.9 });
const ownLooks = new WeakMap<GroupMesh, () => void>();

function colourOf(share: number): THREE.Color {
  const place = THREE.MathUtils.clamp(share, 0, 1) * (RAMP.length - 1);
  const [low = FALLEN, high = low] = RAMP.slice(Math.floor(place));
  return low.clone().lerp(high, place % 1);
}

export function paintStress(meshes: GroupMesh[], { stresses }: Settled): void {
  const standing = meshes.flatMap(({ group }) => (group.anchored ? [...group.fragments] : []));
  const peak = standing.reduce((most, fragment) => Math.max(most, stresses[fragment] ?? 0), 0);
  const colours = Array.from(stresses, (stress) => colourOf(peak && stress / peak));
  for (const mesh of meshes) {
    if (!ownLooks.has(mesh)) keepOwnLook(mesh);
    const attribute = mesh.geometry.getAttribute("color");
    mesh.fragments.forEach((fragment, vertex) => {
      const { r, g, b } = (mesh.group.anchored && colours[fragment]) || FALLEN;
      attribute.setXYZ(vertex, r, g, b);
    });
    attribute.needsUpdate = true;
  }
}

export function unpaint(meshes: GroupMesh[]): void {
  for (const mesh of meshes) {
    ownLooks.get(mesh)?.();
    ownLooks.delete(mesh);
  }
}

function keepOwnLook(mesh: GroupMesh): void {
  const { geometry, material } = mesh;
  const { color } = geometry.attributes;
  ownLooks.set(mesh, () => {
    mesh.material = material;
    if (color) geometry.setAttribute("color", color);
    else geometry.deleteAttribute("color");
  });
  mesh.material = material.map(() => painted);
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(3 * mesh.fragments.length, 3));
}
