// Diagonalizes an inertia tensor, by Jacobi's rotations.

import { Matrix3, Matrix4, Quaternion, Vector3 } from "three";

/** Each sweep squares the error, so these reach the precision of the numbers. */
const SWEEPS = 6;

/** The principal moments of a 3 × 3 tensor, and the rotation from their axes to the tensor's. */
export function principal(inertia: number[]): { moments: Vector3; frame: Quaternion } {
  const frame = new Quaternion();
  const turned = () => {
    const axes = new Matrix3().setFromMatrix4(new Matrix4().makeRotationFromQuaternion(frame));
    const { elements } = axes
      .clone()
      .transpose()
      .multiply(new Matrix3().fromArray(inertia))
      .multiply(axes);
    return (row: number, column: number) => elements[3 * column + row] ?? 0;
  };
  for (let step = 0; step < 3 * SWEEPS; step++) {
    const [axis, p, q] = [step % 3, (step + 1) % 3, (step + 2) % 3];
    const at = turned();
    const angle = at(p, q) === 0 ? 0 : 0.5 * Math.atan((2 * at(p, q)) / (at(p, p) - at(q, q)));
    frame.multiply(new Quaternion().setFromAxisAngle(new Vector3().setComponent(axis, 1), angle));
  }
  const at = turned();
  return { moments: new Vector3(at(0, 0), at(1, 1), at(2, 2)), frame };
}
