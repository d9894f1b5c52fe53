// A rigid body of Rapier's for each mesh of a breakable, in the breakable's own coordinates.

import RAPIER from "@dimforge/rapier3d-compat";
import type { Breakable, GroupMesh, Split, WorldForce } from "brisance/three";
import * as THREE from "three";

export const GRAVITY = 9.81;

export const initPhysics = () => RAPIER.init();

export class Physics {
  readonly #world: RAPIER.World;
  readonly #bodies = new Map<GroupMesh, RAPIER.RigidBody>();
  readonly #fragments = new WeakMap<RAPIER.Collider, number>();

  /** `metre` is the length of one in the model's units, and `floor` the middle of its base. */
  constructor(
    readonly breakable: Breakable,
    readonly metre: number,
    floor: THREE.Vector3,
  ) {
    this.#world = new RAPIER.World({ x: 0, y: -GRAVITY * metre, z: 0 });
    this.#world.lengthUnit = metre;
    const ground = RAPIER.ColliderDesc.cuboid(100 * metre, metre, 100 * metre).setFriction(0.9);
    this.#world.createCollider(ground.setTranslation(floor.x, floor.y - metre, floor.z));
    for (const mesh of breakable.meshes) this.#add(mesh);
  }

  get timestep(): number {
    return this.#world.timestep;
  }

  get isAtRest(): boolean {
    return [...this.#bodies.values()].every((body) => body.isFixed() || body.isSleeping());
  }

  /** New meshes move on as the old did, with the velocity that `kick` adds at their centres. */
  follow(splits: Split[], kick?: (centre: THREE.Vector3) => THREE.Vector3): void {
    for (const { from, into } of splits) {
      const parent = this.#bodies.get(from);
      for (const mesh of into) {
        const body = this.#add(mesh);
        if (!parent || body.isFixed()) continue;
        const centre = new THREE.Vector3(...mesh.group.centroid).applyMatrix4(mesh.matrix);
        const velocity = (kick?.(centre) ?? new THREE.Vector3()).add(
          parent.velocityAtPoint(centre),
        );
        body.setLinvel(velocity, true);
        body.setAngvel(parent.angvel(), true);
      }
      this.remove(from);
    }
  }

  remove(mesh: GroupMesh): void {
    const body = this.#bodies.get(mesh);
    if (body) this.#world.removeRigidBody(body);
    this.#bodies.delete(mesh);
  }

  step(): void {
    this.#world.step();
    for (const [mesh, body] of this.#bodies) {
      mesh.position.copy(body.translation());
      mesh.quaternion.copy(body.rotation());
      mesh.updateMatrix();
    }
  }

  /** The contacts of the last step on each group that can still break, and has just struck hard. */
  landings(): (WorldForce & { impulse: THREE.Vector3 })[] {
    return [...this.#bodies].flatMap(([mesh, body]) => {
      if (body.isFixed() || body.isSleeping() || mesh.group.fragments.length < 2) return [];
      const contacts = this.#contacts(mesh, body);
      const total = contacts.reduce((sum, contact) => sum + contact.impulse.length(), 0);
      const resting = mesh.group.mass * GRAVITY * this.metre * this.timestep;
      return total > 4 * resting ? contacts : [];
    });
  }

  dispose(): void {
    this.#world.free();
  }

  #contacts(mesh: GroupMesh, body: RAPIER.RigidBody): ReturnType<Physics["landings"]> {
    const contacts: ReturnType<Physics["landings"]> = [];
    for (let index = 0; index < body.numColliders(); index++) {
      const own = body.collider(index);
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
    this.#bodies.set(mesh, body);
    return body;
  }
}
