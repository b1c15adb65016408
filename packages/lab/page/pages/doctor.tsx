import type { JSX } from "preact";
import type { Finding } from "../../src/doctor/finding.js";
import { confFlag, formatDuration } from "../../src/format.js";
import { Section, StageLink } from "../parts/bits.js";
import { linkTo, type PageProps } from "../place.js";

function FindingCard({ finding, runKey }: { finding: Finding; runKey: string }): JSX.Element {
  const { kind, title, stageId, queryId, evidence, cause, suggestions, savedMs, failure } = finding;
  return (
    <li class={failure ? "finding fatal" : "finding"}>
      <h3>{title}</h3>
      <p class="tags">
        <b>{kind}</b>
        {!failure && savedMs > 0 && <span>could save about {formatDuration(savedMs)}</span>}
        {stageId !== null && <StageLink runKey={runKey} id={stageId} />}
        {queryId !== undefined && <a href={linkTo(runKey, "sql", queryId)}>query {queryId}</a>}
      </p>
      <dl>
        <dt>Evidence</dt>
        <dd>{evidence}</dd>
        <dt>Cause</dt>
        <dd>{cause}</dd>
        <dt>Try</dt>
        <dd>
          <ul>
            {suggestions.map(({ text, settings = {} }) => (
              <li key={text}>
                {text}
                {Object.entries(settings).map(([key, value]) => (
                  <code key={key}>{confFlag(key, value)}</code>
                ))}
              </li>
            ))}
          </ul>
        </dd>
      </dl>
    </li>
  );
}

export function DoctorPage({ run, runKey }: PageProps): JSX.Element {
  const { findings, unchecked } = run.diagnosis;
  return (
    <>
      <Section
        title="Findings"
        about={
          findings.length > 0
            ? "Failures first, then by the time that a cure might save. The estimates are rough, and they overlap."
            : "None. This run looks healthy."
        }
      >
        <ol class="findings">
          {findings.map((finding) => (
            <FindingCard key={finding.title} finding={finding} runKey={runKey} />
          ))}
        </ol>
      </Section>
      {unchecked.length > 0 && (
        <Section title="What this log cannot show">
          <ul>
            {unchecked.map(({ kinds, reason }) => (
              <li key={reason}>
                {reason} <span class="quiet">{kinds.join(", ")}</span>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
