import { useEffect, useState } from "preact/hooks";
import type { Overview, RunEntry } from "../src/ui/views.js";

/** What every page is given. */
export interface PageProps {
  readonly run: Overview;
  readonly runKey: string;
  readonly runs: readonly RunEntry[];
  /** The last part of the address: a stage, job, query, dataset or executor. */
  readonly item?: string;
}

export function linkTo(runKey: string, tab: string, item?: string | number): string {
  return `#/${runKey}/${tab}${item === undefined ? "" : `/${item}`}`;
}

/** The parts of an address such as #/0/stages/4.0 */
export function usePlace(): (string | undefined)[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const moved = (): void => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", moved);
    return () => removeEventListener("hashchange", moved);
  }, []);
  return hash.split("/").slice(1);
}
