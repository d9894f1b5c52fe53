import type { Triple, TypedMesh } from "brisance";
import { geometryOf } from "brisance/three";
import * as THREE from "three";
import type { View } from "./stage";

/** The repaired model in repair's colours. Covers that face away show through it, fainter. */
export function repairView(marks: TypedMesh, origin: Triple): View {
  const geometry = geometryOf(marks);
  const solid = new THREE.MeshStandardMaterial({ vertexColors: true, flatShading: true });
  const object = new THREE.Mesh(geometry, solid);
  object.castShadow = true;
  object.position.fromArray(origin);

  // Grey is the model's own surface.
  const colours = geometry.getAttribute("color");
  const isMarked = (vertex: number) => colours.getX(vertex) !== colours.getZ(vertex);
  const marked = geometryOf({ ...marks, indices: marks.indices.filter(isMarked) });
  const faint = new THREE.MeshBasicMaterial({
    vertexColors: true,
    transparent: true,
    opacity: 0.3,
    depthFunc: THREE.GreaterDepth,
    depthWrite: false,
    side: THREE.DoubleSide,
  });
  object.add(new THREE.Mesh(marked, faint));

  const dispose = () => {
    for (const part of [geometry, marked, solid, faint]) part.dispose();
  };
  return { object, dispose };
}
