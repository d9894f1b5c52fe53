import RAPIER from "@dimforge/rapier3d-compat";
import { expect, test } from "@playwright/test";
import { Breakable, fracture, initBodies, repair } from "brisance/three";
import * as THREE from "three";
import { sum } from "./kit";

const material = (name: string) => new THREE.MeshStandardMaterial({ name });
const wall = () => new THREE.Mesh(new THREE.BoxGeometry(4, 2, 0.25).translate(0, 1, 0));
const volume = (pieces: ReturnType<typeof fracture>) => sum(pieces.map((at) => at.userData.volume));

test.beforeAll(() => Promise.all([initBodies(), RAPIER.init()]));

test("the closed shapes of three.js break as they are, however they are placed", () => {
  const shapes: [THREE.BufferGeometry, number][] = [
    [new THREE.SphereGeometry(), (4 / 3) * Math.PI],
    [new THREE.CylinderGeometry(), Math.PI],
    [new THREE.ConeGeometry().rotateX(0.3), Math.PI / 3],
    [new THREE.TorusGeometry(1, 0.5, 24), 0.5 * Math.PI ** 2],
    [new THREE.CapsuleGeometry(1, 1, 16, 32), (7 / 3) * Math.PI],
    [new THREE.IcosahedronGeometry(), 2.536],
  ];
  for (const [geometry, exact] of shapes) {
    const mesh = new THREE.Mesh(geometry);
    mesh.rotation.set(0.7, 0.2, 0);
    mesh.scale.set(-2, 1, 3);
    expect(volume(fracture(mesh, { cells: 12 })) / (6 * exact), geometry.type).toBeCloseTo(1, 1);
  }
});

test("pieces stand where the mesh did, with its materials and UVs", () => {
  const sides = ["+x", "-x", "+y", "-y", "+z", "-z"].map(material);
  const box = new THREE.Mesh(new THREE.BoxGeometry(), sides);
  new THREE.Group().add(box).position.set(10, 0, 0);
  let seen = 0;
  for (const piece of fracture(box, { cells: 8, inside: material("inside") })) {
    const { index, groups, attributes } = piece.geometry;
    expect(
      new Set(groups.map((group) => piece.material[group.materialIndex ?? 0]?.name)),
    ).toContain("inside");
    const front = groups.find((group) => piece.material[group.materialIndex ?? 0] === sides[4]);
    for (let at = 0; front && at < front.count; at++, seen++) {
      const vertex = index?.getX(front.start + at) ?? 0;
      const point = piece.getVertexPosition(vertex, new THREE.Vector3()).add(piece.position);
      const uv = [attributes.uv?.getX(vertex) ?? 0, attributes.uv?.getY(vertex) ?? 0] as const;
      expect(point.distanceTo({ x: 9.5 + uv[0], y: uv[1] - 0.5, z: 0.5 })).toBeLessThan(1e-4);
    }
  }
  expect(seen).toBeGreaterThan(6);
});

test("a model in several meshes breaks as one, and an open one after repair", async () => {
  const parts = new THREE.Group();
  for (const { start, count } of new THREE.BoxGeometry().groups) {
    const side = new THREE.Mesh(new THREE.BoxGeometry(), material(`from ${start}`));
    side.geometry.setDrawRange(start, count);
    parts.add(side);
  }
  expect(volume(fracture(parts, { cells: 5 }))).toBeCloseTo(1, 4);
  parts.children[0]?.removeFromParent();
  expect(() => fracture(parts, { cells: 5 })).toThrow(/not closed/);
  const pieces = fracture(await repair(parts), { cells: 5 });
  expect(volume(pieces)).toBeCloseTo(1, 4);
  expect(pieces[0]?.material).toHaveLength(6);
});

test("a shot reaches a piece where it has moved to", () => {
  const breakable = new Breakable(wall(), { cells: 1, anchorBelow: 0 });
  const [{ into = [] } = {}] = breakable.slash([0, 1, 0], [0, 1, 0]);
  const top = into.find((mesh) => !mesh.group.anchored);
  expect(into).toHaveLength(2);
  top?.position.set(20, 0, 0);
  top?.rotation.set(0, Math.PI / 2, 0);
  expect(breakable.shoot([1, 1.6, 0], 0.2)).toEqual([]);

  const [split, ...others] = breakable.shoot([20, 1.6, 1], 0.2);
  expect([split?.from === top, others.length, top?.parent]).toEqual([true, 0, null]);
  expect(split?.into.every((mesh) => mesh.position.x === 20)).toBe(true);
  const ray = new THREE.Raycaster(new THREE.Vector3(25, 1.6, 1), new THREE.Vector3(-1, 0, 0));
  for (const mesh of split?.into.filter(({ group }) => group.volume < 0.1) ?? []) {
    breakable.release(mesh);
  }
  expect(ray.intersectObject(breakable), "the hole goes through").toEqual([]);
  breakable.reset();
  expect(breakable.children).toHaveLength(1);
});

test("Rapier takes the hulls, and finds in them the mass and the inertia that we give", () => {
  const breakable = new Breakable(wall(), { cells: 12, density: 2000, hullVertices: 255 });
  breakable.hit([0, 1, 0], 10);
  expect(breakable.meshes).toHaveLength(12);
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  for (const mesh of breakable.meshes) {
    const given = world.createRigidBody(
      RAPIER.RigidBodyDesc.dynamic().setAdditionalMassProperties(...mesh.massProperties()),
    );
    const found = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic());
    for (const { positions, indices } of mesh.hulls()) {
      const shape = RAPIER.ColliderDesc.convexMesh(positions, indices);
      if (shape) world.createCollider(shape.setDensity(2000), found);
    }
    const [ours, theirs] = [given, found].map((body) => {
      body.recomputeMassPropertiesFromColliders();
      body.applyImpulseAtPoint({ x: 1, y: 2, z: 3 }, { x: 5, y: -3, z: 1 }, true);
      return new THREE.Vector3().copy(body.angvel());
    }) as [THREE.Vector3, THREE.Vector3];
    expect(given.mass() / found.mass()).toBeCloseTo(1, 2);
    expect(ours.distanceTo(theirs)).toBeLessThan(0.01 * theirs.length());
  }
});
