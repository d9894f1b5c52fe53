/** What Brisance throws. The message names the cause, and the cure if there is one. */
export class BrisanceError extends Error {
  override name = "BrisanceError";
}
