/** A mistake in what the user typed or pointed at. The command line prints its message and nothing more. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
