// Orbiting by keyboard, and shooting by pointer or keyboard.

import * as THREE from "three";
import { box } from "./dom";
import type { Stage } from "./stage";

/** A press that moves by more pixels than this is a drag. */
const CLICK_SLACK = 6;
const TURN = Math.PI / 18;
const ZOOM = 0.9;
const AIM_STEP = 0.05;

export function listenTo(stage: Stage, shoot: (ray: THREE.Raycaster) => void): void {
  const { canvas, controls } = stage;
  const aim = new THREE.Vector2(0, 0.25);
  const pressed = new THREE.Vector2();

  function shootAt(point: THREE.Vector2): void {
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(point, stage.camera);
    shoot(raycaster);
  }

  function moveAim(right: number, up: number): void {
    aim.add({ x: right, y: up }).clampScalar(-1, 1);
    box("aim").style.left = `${50 + 50 * aim.x}%`;
    box("aim").style.top = `${50 - 50 * aim.y}%`;
  }

  const actions: Record<string, () => void> = {
    arrowleft: () => controls.rotateLeft(TURN),
    arrowright: () => controls.rotateLeft(-TURN),
    arrowup: () => controls.rotateUp(TURN),
    arrowdown: () => controls.rotateUp(-TURN),
    "+": () => controls.dollyIn(ZOOM),
    "=": () => controls.dollyIn(ZOOM),
    "-": () => controls.dollyOut(ZOOM),
    w: () => moveAim(0, AIM_STEP),
    a: () => moveAim(-AIM_STEP, 0),
    s: () => moveAim(0, -AIM_STEP),
    d: () => moveAim(AIM_STEP, 0),
    " ": () => shootAt(aim),
    enter: () => shootAt(aim),
  };

  canvas.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  canvas.addEventListener("pointerdown", (event) => pressed.set(event.offsetX, event.offsetY));
  canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
    if (pressed.distanceTo({ x, y }) > CLICK_SLACK) return;
    shootAt(new THREE.Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight));
  });
  moveAim(0, 0);
}
