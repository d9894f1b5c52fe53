// Loads glTF with three.js, and weighs what it gets against the report.

import assert from "node:assert/strict";
import { Box3, Mesh, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @typedef {{name: string, volume: number, centroid: number[], inertia: number[][]}} Fragment
 * @typedef {{fragments: Fragment[], bonds: {fragments: number[]}[]}} Report
 */

// What the loader expects of a browser. The validator has looked inside the images.
Object.assign(globalThis, {
  self: globalThis,
  ProgressEvent: Event,
  createImageBitmap: async (/** @type {Blob} */ image) => ({ bytes: image.size }),
});

/**
 * The volume and centre of mass, in the world, of the meshes under a node, and their materials.
 * @param {import("three").Object3D} node
 */
function weigh(node) {
  const [moment, materials] = [new Vector3(), new Map()];
  const pivot = node.getWorldPosition(new Vector3());
  let volume = 0;
  node.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    materials.set(mesh.material.name, mesh.material);
    const { index, attributes } = mesh.geometry;
    for (let first = 0; first < index.count; first += 3) {
      const [a, b, c] = [0, 1, 2].map((k) => {
        const corner = new Vector3().fromBufferAttribute(
          attributes.position,
          index.getX(first + k),
        );
        return mesh.localToWorld(corner).sub(pivot);
      });
      const share = a.dot(b.clone().cross(c)) / 6;
      volume += share;
      moment.addScaledVector(a.add(b).add(c), share / 4);
    }
  });
  return { volume, pivot, offCentre: moment.length() / volume, materials };
}

/**
 * Throws unless every fragment is a node with its pivot, extras and materials.
 * @param {Uint8Array} bytes
 * @param {Report} report
 * @param {string} run
 */
export async function checkInThree(bytes, report, run) {
  const { scene, parser } = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, "");
  scene.updateMatrixWorld();
  const slack = 1e-5 * new Box3().setFromObject(scene).getSize(new Vector3()).length();
  const used = new Map();
  report.fragments.forEach((fragment, index) => {
    const [node, where] = [scene.getObjectByName(fragment.name), `${run}: ${fragment.name}`];
    assert(node, `${where} is missing`);
    const { volume, pivot, offCentre, materials } = weigh(node);
    assert(Math.abs(volume / fragment.volume - 1) < 1e-3, `${where} has volume ${volume}`);
    assert(offCentre < slack, `${where} has its pivot ${offCentre} from its centre of mass`);
    assert(pivot.distanceTo(new Vector3(...fragment.centroid)) < slack, `${where} has moved`);
    assert.equal(node.userData.volume, fragment.volume, where);
    assert.deepEqual(node.userData.inertia, fragment.inertia, where);
    const bonds = report.bonds.filter((bond) => bond.fragments.includes(index));
    assert.equal(node.userData.bonds.length, bonds.length, where);
    for (const [name, material] of materials) used.set(name, material);
  });
  assert(used.has("interior") && used.size > 1, `${run} uses only ${[...used.keys()]}`);
  for (const { name, pbrMetallicRoughness } of parser.json.materials) {
    if (pbrMetallicRoughness?.baseColorTexture && used.has(name)) {
      assert(used.get(name).map?.image.bytes > 0, `${run}: ${name} has lost its texture`);
    }
  }
}
