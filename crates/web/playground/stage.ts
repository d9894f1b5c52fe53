// The viewer. It draws only when something has changed.

import type { Bounds } from "brisance";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

/** Every model is shown with a longest side of this many metres, whatever its units. */
export const SHOWN_SIZE = 4;

/** What a mode puts on the stage, in the model's coordinates. */
export interface View {
  object: THREE.Object3D;
  /** Moves on by some seconds, and tells whether anything moved. */
  advance?(seconds: number): boolean;
  dispose(): void;
}

export class Stage {
  readonly camera = new THREE.PerspectiveCamera(35, 1, 0.1, 200);
  readonly controls: OrbitControls;
  /** Takes the model's coordinates to the world's. */
  readonly root = new THREE.Group();
  view: View | undefined;
  readonly #scene = new THREE.Scene();
  readonly #renderer: THREE.WebGLRenderer;
  #isStale = true;
  #lastTime = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, alpha: true, antialias: true });
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#light();
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.minDistance = 1;
    this.controls.maxDistance = 60;
    this.controls.addEventListener("change", () => this.redraw());
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
    this.#renderer.setAnimationLoop((time) => this.#frame(time));
  }

  /** Stands a model on the middle of the floor, and looks at it. */
  fit(bounds: Bounds): void {
    const box = new THREE.Box3().setFromArray([...bounds.min, ...bounds.max]);
    const size = box.getSize(new THREE.Vector3());
    const scale = SHOWN_SIZE / Math.max(...size);
    const base = box.getCenter(new THREE.Vector3()).setY(box.min.y);
    this.root.scale.setScalar(scale);
    this.root.position.copy(base).multiplyScalar(-scale);
    this.root.updateMatrixWorld();

    const distance = (2 * scale * size.length()) / Math.min(1, 1.15 * this.camera.aspect);
    this.controls.target.set(0, 0.44 * scale * size.y, 0);
    this.camera.position.set(0.42, 0.27, 0.87).setLength(distance).add(this.controls.target);
    this.controls.update();
  }

  show(view: View | undefined): void {
    this.view?.object.removeFromParent();
    const old = this.view;
    this.view = view;
    if (view) this.root.add(view.object);
    // The old materials go after the new are drawn, so that their shaders are not compiled again.
    this.#renderer.render(this.#scene, this.camera);
    old?.dispose();
  }

  redraw(): void {
    this.#isStale = true;
  }

  #light(): void {
    const generator = new THREE.PMREMGenerator(this.#renderer);
    this.#scene.environment = generator.fromScene(new RoomEnvironment(), 0, 0.1, 100, {
      size: 64,
    }).texture;
    this.#scene.environmentIntensity = 0.4;
    generator.dispose();

    const sun = new THREE.DirectionalLight(0xfff1e0, 2.2);
    sun.position.set(-5, 9, 7);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = 0.02;
    sun.shadow.radius = 3;
    Object.assign(sun.shadow.camera, { left: -7, right: 7, top: 7, bottom: -7 });

    const shade = new THREE.ShadowMaterial({ opacity: 0.35 });
    const floor = new THREE.Mesh(new THREE.CircleGeometry(12).rotateX(-Math.PI / 2), shade);
    floor.receiveShadow = true;
    this.#scene.add(sun, floor, this.root);
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  #frame(time: number): void {
    const hasMoved = this.view?.advance?.((time - this.#lastTime) / 1000);
    this.#lastTime = time;
    if (hasMoved || this.#isStale) this.#renderer.render(this.#scene, this.camera);
    this.#isStale = false;
  }
}
