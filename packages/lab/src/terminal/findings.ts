import type { Diagnosis, Finding } from "../doctor/finding.js";
import { confFlag, formatDuration } from "../format.js";
import { paint, plain, wrap } from "./text.js";

function describeFinding(finding: Finding, rank: number): string {
  const saving =
    finding.failure || finding.savedMs === 0 ? "" : `, could save about ${formatDuration(finding.savedMs)}`;
  const tries = finding.suggestions.flatMap(({ text, settings = {} }, index) => [
    wrap(index === 0 ? "   Try       " : "   Or        ", text),
    ...Object.entries(settings).map(([key, value]) => paint("cyan", plain(`               ${confFlag(key, value)}`))),
  ]);
  return [
    `${paint("bold", plain(`${rank}. ${finding.title}`))} ${paint(finding.failure ? "red" : "yellow", `[${finding.kind}${saving}]`)}`,
    wrap("   Evidence  ", finding.evidence),
    wrap("   Cause     ", finding.cause),
    ...tries,
  ].join("\n");
}

export function describeDiagnosis({ findings, unchecked }: Diagnosis): string {
  const gaps = unchecked.map(({ kinds, reason }) =>
    paint("dim", wrap("", kinds.length > 0 ? `Not checked: ${kinds.join(", ")}. ${reason}` : reason)),
  );
  const found = findings.map((finding, index) => describeFinding(finding, index + 1));
  return [...(found.length > 0 ? found : ["No findings."]), ...gaps].join("\n\n");
}
