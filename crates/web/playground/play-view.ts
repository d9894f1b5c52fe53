// A body to shoot. It falls as if it had the size at which it is shown.

import type { Settled } from "brisance";
import {
  type Baked,
  Breakable,
  type GroupMesh,
  initBodies,
  type Looks,
  type WorldForce,
} from "brisance/three";
import * as THREE from "three";
import { counted } from "./dom";
import { centreOf, GRAVITY, initPhysics, Physics } from "./physics";
import type { View } from "./stage";
import { paintStress, unpaint } from "./stress";

/** Beyond this many loose pieces, the smallest are cleared away. */
const MOST_DEBRIS = 300;
/** On a slow machine, time runs slowly rather than frames being lost. */
const MOST_STEPS_A_FRAME = 6;
/** Of the pieces in a hole, in metres a second. */
const KICK_SPEED = 3.5;
/** Times the intact body's peak stress. Real glass or wood would never fall under its own weight. */
const SAFETY_FACTOR = 3;

export async function initPlay(): Promise<void> {
  await Promise.all([initBodies(), initPhysics()]);
}

export class PlayView implements View {
  readonly object: Breakable;
  readonly #metre: number;
  readonly #floor: THREE.Vector3;
  readonly #gravity: THREE.Vector3;
  readonly #strength: number | undefined;
  #physics: Physics;
  #settled: Settled;
  #showsStress = false;
  #owedSeconds = 0;

  /** `root` is the stage's. `onStatus` is told how the body stands whenever that changes. */
  constructor(
    baked: Baked & Looks,
    readonly root: THREE.Object3D,
    readonly onStatus: (status: string) => void,
  ) {
    this.object = new Breakable(baked, { inside: baked.inside });
    root.add(this.object);
    this.#metre = 1 / root.scale.x;
    this.#floor = root.worldToLocal(new THREE.Vector3());
    this.#physics = new Physics(this.object, this.#metre, this.#floor);
    this.#gravity = new THREE.Vector3(0, -GRAVITY * this.#metre, 0);
    const { peakStress } = this.object.settle({ gravity: this.#gravity, strength: Infinity });
    this.#strength = SAFETY_FACTOR * peakStress || undefined;
    this.#settled = this.#settle();
  }

  shoot(raycaster: THREE.Raycaster, radius: number): void {
    const [nearest] = raycaster.intersectObject(this.object);
    if (!nearest) return;
    const centre = nearest.point.clone().addScaledVector(raycaster.ray.direction, 0.3 * radius);
    this.#physics.follow(this.object.shoot(centre, radius, { pieces: 8 }));

    const local = this.root.worldToLocal(centre);
    const reach = radius * this.#metre;
    const offset = (mesh: GroupMesh) => centreOf(mesh).sub(local).divideScalar(reach);
    const isInHole = (mesh: GroupMesh) =>
      !mesh.group.anchored && mesh.group.volume < 4 * reach ** 3 && offset(mesh).length() < 1.5;
    // They go on through a wall, and back out of a crater.
    const [behind] = raycaster.intersectObjects(this.object.meshes.filter((at) => !isInHole(at)));
    const isCrater = behind && behind.distance < nearest.distance + 3 * radius;
    const way = raycaster.ray.direction.clone().multiplyScalar(isCrater ? -1 : 1);
    for (const mesh of this.object.meshes.filter(isInHole)) {
      const velocity = offset(mesh).multiplyScalar(0.4).add(way).add({ x: 0, y: 0.25, z: 0 });
      const spin = offset(mesh).cross(way).multiplyScalar(8);
      this.#physics.eject(mesh, velocity.multiplyScalar(KICK_SPEED * this.#metre), spin);
    }
    this.#clearDebris();
    this.#settle();
  }

  showStress(isShown: boolean): void {
    this.#showsStress = isShown;
    if (isShown) paintStress(this.object.meshes, this.#settled);
    else unpaint(this.object.meshes);
  }

  reset(): void {
    this.object.reset();
    this.#physics.dispose();
    this.#physics = new Physics(this.object, this.#metre, this.#floor);
    this.#settle();
  }

  advance(seconds: number): boolean {
    if (this.#physics.isAtRest) return false;
    const { timestep } = this.#physics;
    this.#owedSeconds = Math.min(this.#owedSeconds + seconds, MOST_STEPS_A_FRAME * timestep);
    for (; this.#owedSeconds >= timestep; this.#owedSeconds -= timestep) {
      this.#physics.step();
      const landings = this.#physics.landings();
      if (landings.length > 0) this.#settle(landings);
    }
    return true;
  }

  dispose(): void {
    this.#physics.dispose();
    this.object.dispose();
  }

  #settle(forces: WorldForce[] = []): Settled {
    const settled = this.object.settle({
      gravity: this.#gravity,
      strength: this.#strength,
      forces,
      contactTime: this.#physics.timestep,
    });
    this.#physics.follow(settled.splits);
    this.#settled = settled;
    this.showStress(this.#showsStress);

    const groups = this.object.meshes.map((mesh) => mesh.group);
    const loose = groups.filter((group) => !group.anchored);
    const volume = (some: typeof groups) => some.reduce((sum, group) => sum + group.volume, 0);
    const standing = Math.floor(100 * (1 - volume(loose) / volume(groups)));
    this.onStatus(`${standing}% anchored, ${counted(loose.length, "loose piece")}`);
    return settled;
  }

  #clearDebris(): void {
    const loose = this.object.meshes.filter((mesh) => !mesh.group.anchored);
    for (const mesh of loose.sort((a, b) => b.group.mass - a.group.mass).slice(MOST_DEBRIS)) {
      this.#physics.remove(mesh);
      this.object.release(mesh);
    }
  }
}
