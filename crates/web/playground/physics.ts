// A rigid body of Rapier's for each mesh of a breakable, in the breakable's own coordinates.

import RAPIER from "@dimforge/rapier3d-compat";
import type { Breakable, GroupMesh, Split, WorldForce } from "brisance/three";
import * as THREE from "three";

export const GRAVITY = 9.81;

/** Rapier's collision groups: what each is, in the high half, and what it meets, in the low. */
const [FLOOR, PIECE, EJECTED] = [0x0001_0002, 0x0002_0003, 0x0002_0001];
const EJECTION_STEPS = 14;
/** A group that strikes nothing hard is loaded by what it rests on once in this many steps. */
const RESTING_STEPS = 20;

export const initPhysics = () => RAPIER.init();

/** Its centre of mass, in its breakable's coordinates. */
export function centreOf(mesh: GroupMesh): THREE.Vector3 {
  return new THREE.Vector3(...mesh.group.centroid).applyMatrix4(mesh.matrix);
}

function collidersOf(body: RAPIER.RigidBody): RAPIER.Collider[] {
  return Array.from({ length: body.numColliders() }, (_, index) => body.collider(index));
}

function setGroups(body: RAPIER.RigidBody, groups: number): void {
  for (const collider of collidersOf(body)) collider.setCollisionGroups(groups);
}

export class Physics {
  readonly #world: RAPIER.World;
  readonly #bodies = new Map<GroupMesh, RAPIER.RigidBody>();
  readonly #fragments = new WeakMap<RAPIER.Collider, number>();
  /** The steps that each has left. */
  readonly #ejected = new Map<RAPIER.RigidBody, number>();
  #steps = 0;

  /** `metre` is the length of one in the model's units, and `floor` the middle of its base. */
  constructor(
    readonly breakable: Breakable,
    readonly metre: number,
    floor: THREE.Vector3,
  ) {
    this.#world = new RAPIER.World({ x: 0, y: -GRAVITY * metre, z: 0 });
    this.#world.lengthUnit = metre;
    const ground = RAPIER.ColliderDesc.cuboid(100 * metre, metre, 100 * metre).setFriction(0.9);
    ground.setCollisionGroups(FLOOR);
    this.#world.createCollider(ground.setTranslation(floor.x, floor.y - metre, floor.z));
    for (const mesh of breakable.meshes) this.#add(mesh);
  }

  get timestep(): number {
    return this.#world.timestep;
  }

  get isAtRest(): boolean {
    return [...this.#bodies.values()].every((body) => body.isFixed() || body.isSleeping());
  }

  /** New meshes move on as the old did. */
  follow(splits: Split[]): void {
    for (const { from, into } of splits) {
      const parent = this.#bodies.get(from);
      for (const mesh of into) {
        const body = this.#add(mesh);
        if (!parent || body.isFixed()) continue;
        body.setLinvel(parent.velocityAtPoint(centreOf(mesh)), true);
        body.setAngvel(parent.angvel(), true);
      }
      this.remove(from);
    }
  }

  /** The pieces in a hole interlock, so for a moment one that is thrown meets only the floor. */
  eject(mesh: GroupMesh, velocity: THREE.Vector3, spin: THREE.Vector3): void {
    const body = this.#bodies.get(mesh);
    if (!body) return;
    body.setLinvel(velocity, true);
    body.setAngvel(spin, true);
    setGroups(body, EJECTED);
    this.#ejected.set(body, EJECTION_STEPS);
  }

  remove(mesh: GroupMesh): void {
    const body = this.#bodies.get(mesh);
    if (!body) return;
    this.#world.removeRigidBody(body);
    this.#ejected.delete(body);
    this.#bodies.delete(mesh);
  }

  step(): void {
    this.#world.step();
    this.#steps++;
    for (const [body, steps] of this.#ejected) {
      this.#ejected.set(body, steps - 1);
      if (steps > 1) continue;
      this.#ejected.delete(body);
      setGroups(body, PIECE);
    }
    for (const [mesh, body] of this.#bodies) {
      mesh.position.copy(body.translation());
      mesh.quaternion.copy(body.rotation());
      mesh.updateMatrix();
    }
  }

  /** The last step's contacts on the loose groups that can still break, if they are worth a solve. */
  landings(): (WorldForce & { impulse: THREE.Vector3 })[] {
    return [...this.#bodies].flatMap(([mesh, body]) => {
      if (body.isFixed() || body.isSleeping() || mesh.group.fragments.length < 2) return [];
      const contacts = this.#contacts(mesh, body);
      const total = contacts.reduce((sum, contact) => sum + contact.impulse.length(), 0);
      const resting = mesh.group.mass * GRAVITY * this.metre * this.timestep;
      return total > 4 * resting || this.#steps % RESTING_STEPS === 0 ? contacts : [];
    });
  }

  dispose(): void {
    this.#world.free();
  }

  #contacts(mesh: GroupMesh, body: RAPIER.RigidBody): ReturnType<Physics["landings"]> {
    const contacts: ReturnType<Physics["landings"]> = [];
    for (const own of collidersOf(body)) {
      const fragment = this.#fragments.get(own) ?? mesh.group.id;
      const others: RAPIER.Collider[] = [];
      this.#world.contactPairsWith(own, (other) => others.push(other));
      for (const other of others) {
        this.#world.contactPair(own, other, (manifold, isSecond) => {
          for (let at = 0; at < manifold.numContacts(); at++) {
            const local = isSecond
              ? manifold.localContactPoint2(at)
              : manifold.localContactPoint1(at);
            if (!local) continue;
            // The normal points away from the first collider.
            const push = manifold.contactImpulse(at) * (isSecond ? 1 : -1);
            const impulse = new THREE.Vector3().copy(manifold.normal()).multiplyScalar(push);
            const point = mesh.localToWorld(new THREE.Vector3().copy(local));
            contacts.push({ mesh, fragment, point, impulse });
          }
        });
      }
    }
    return contacts;
  }

  #add(mesh: GroupMesh): RAPIER.RigidBody {
    const { RigidBodyDesc, ColliderDesc } = RAPIER;
    const description = (mesh.group.anchored ? RigidBodyDesc.fixed() : RigidBodyDesc.dynamic())
      .setTranslation(...mesh.position.toArray())
      .setRotation(mesh.quaternion)
      .setAngularDamping(0.4)
      .setAdditionalMassProperties(...mesh.massProperties());
    const body = this.#world.createRigidBody(description);
    for (const { fragment, positions, indices } of mesh.hulls()) {
      const shape = ColliderDesc.convexMesh(positions, indices)?.setDensity(0).setFriction(0.8);
      if (shape) this.#fragments.set(this.#world.createCollider(shape, body), fragment);
    }
    setGroups(body, PIECE);
    this.#bodies.set(mesh, body);
    return body;
  }
}
