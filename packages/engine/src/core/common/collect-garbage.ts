import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

let collect: (() => void) | undefined;

/** Runs a full collection of this thread's heap now. */
export function collectGarbage(): void {
  if (!collect) {
    setFlagsFromString("--expose-gc");
    // Between tasks most classes have no instance, and V8 would throw away all machine code that knows them.
    setFlagsFromString("--retain-maps-for-n-gc=1000");
    collect = runInNewContext("gc") as () => void;
  }
  collect();
}
