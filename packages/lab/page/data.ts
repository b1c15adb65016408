/** Where the page's data comes from: elements of a report file, or the server, which is asked again while a run is live. */
import { useEffect, useMemo, useState } from "preact/hooks";

const POLL_MS = 400;
const RETRY_MS = 2000;

export const isReport = document.getElementById("runs") !== null;

export interface Loaded<View> {
  readonly view?: View;
  readonly problem?: string;
}

function embedded<View>(name: string): Loaded<View> {
  const text = document.getElementById(name)?.textContent;
  return text ? { view: JSON.parse(text) } : { problem: "This report has no such page." };
}

/** Reports each new version of a view until the last. Returns a function that stops it. */
function follow<View>(name: string, report: (loaded: Loaded<View>) => void): () => void {
  let [version, stopped] = ["", false];
  let view: View | undefined;
  const ask = async (): Promise<void> => {
    let wait = name === "runs" ? RETRY_MS : POLL_MS;
    try {
      const response = await fetch(`api/${name}?have=${version}`);
      if (!response.ok) throw new Error(await response.text());
      if (response.status === 200) {
        [view, version] = [await response.json(), response.headers.get("x-version") ?? ""];
        if (!stopped) report({ view });
      }
    } catch (error) {
      const gone = "The UI's server has stopped. Open this run again with spillway ui, or pass --ui to keep it open.";
      if (!stopped) report({ view, problem: error instanceof TypeError ? gone : (error as Error).message });
      [version, wait] = ["", RETRY_MS];
    }
    if (version !== "final") setTimeout(() => stopped || ask(), wait);
  };
  ask();
  return () => {
    stopped = true;
  };
}

export function useViews<View>(names: readonly string[]): Loaded<View>[] {
  const key = names.join();
  const [loaded, setLoaded] = useState<Record<string, Loaded<View>>>({});
  const stored = useMemo(() => (isReport ? names.map(embedded<View>) : undefined), [key]);
  useEffect(() => {
    if (isReport) return undefined;
    const stops = names.map((name) => follow<View>(name, (one) => setLoaded((all) => ({ ...all, [name]: one }))));
    return () => {
      for (const stop of stops) stop();
    };
  }, [key]);
  return stored ?? names.map((name) => loaded[name] ?? {});
}

export function useView<View>(name: string): Loaded<View> {
  return useViews<View>([name])[0];
}
