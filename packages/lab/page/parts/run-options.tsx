import type { JSX } from "preact";
import type { RunEntry } from "../../src/ui/views.js";

/** The runs, for a `select`. Those of one job differ only in their time. */
export function RunOptions({ runs }: { runs: readonly RunEntry[] }): JSX.Element {
  return (
    <>
      {runs.map(({ key, name, id, start }) => (
        <option key={key} value={key}>
          {name} · {new Date(start).toLocaleTimeString()} · {id}
        </option>
      ))}
    </>
  );
}
