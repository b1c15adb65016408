import type { Whole } from "../data/whole.js";
import { fractionOf, secondsOf } from "../functions/time/calendar.js";
import { zoneNamed } from "../functions/time/zone.js";

/** There is no type for a timestamp without a zone, so one is read as that time of day in the session's zone. */
export function wallClockToInstant(zoneName: string | undefined): (micros: Whole) => Whole {
  const zone = zoneNamed(zoneName);
  return (micros) => zone.instant(secondsOf(micros), fractionOf(micros));
}
