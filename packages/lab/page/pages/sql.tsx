import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatDuration, shorten } from "../../src/format.js";
import { withoutIds } from "../../src/model/plans.js";
import type { Query } from "../../src/model/run.js";
import type { QueryView } from "../../src/ui/views.js";
import { useView } from "../data.js";
import { elapsed, Failure, Notice, Section, StatusBadge } from "../parts/bits.js";
import { METRIC_MEANINGS, PlanGraph } from "../parts/plan-graph.js";
import { type Column, Table } from "../parts/table.js";
import { linkTo, type PageProps } from "../place.js";

function JobLinks({ run, runKey, queryId }: Pick<PageProps, "run" | "runKey"> & { queryId: number }): JSX.Element {
  return (
    <>
      {run.jobs
        .filter((job) => job.queryId === queryId)
        .map(({ id }) => (
          <a key={id} class="spaced" href={linkTo(runKey, "jobs", id)}>
            {id}
          </a>
        ))}
    </>
  );
}

function Decisions({ run, query }: Pick<PageProps, "run"> & { query: Query }): JSX.Element {
  if (query.decisions.length > 0) {
    return (
      <ul class="decisions">
        {query.decisions.map(({ rule, refusal, sentence, hint, node }, index) => (
          <li key={index} class={refusal ? "declined" : "applied"}>
            <b>
              {refusal ? "✕ Declined" : "✓ Applied"}: {rule}
            </b>
            <code>{shorten(withoutIds(node), 90)}</code>
            <p>{sentence}</p>
            {hint && <p class="quiet">{hint}</p>}
          </li>
        ))}
      </ul>
    );
  }
  if (!query.adaptive) return <p class="quiet">This query ran without adaptive execution.</p>;
  if (run.engine === "Spillway") return <p class="quiet">It has had nothing to decide.</p>;
  const declined = run.diagnosis.findings.filter(
    ({ kind, queryId }) => kind === "aqe-declined" && queryId === query.id,
  );
  return (
    <>
      <p class="quiet">
        Spark does not log its decisions. Their traces are the AQEShuffleRead nodes, and "skew=true" on a join.
      </p>
      <ul class="decisions">
        {declined.map(({ title, cause }) => (
          <li key={title} class="declined">
            <b>✕ {title}</b>
            <p>{cause}</p>
          </li>
        ))}
      </ul>
    </>
  );
}

function QueryPage({ run, runKey, item }: PageProps): JSX.Element {
  const { view: query, problem } = useView<Query>(`${runKey}/query/${item}`);
  const [everyMetric, setEveryMetric] = useState(false);
  if (!query) return problem ? <Notice>{problem}</Notice> : <p />;
  return (
    <>
      <h1>
        Details for Query {query.id} <StatusBadge status={query.status} />
      </h1>
      <p class="quiet">
        {shorten(query.description, 600)} · {formatDuration(elapsed(run, query))} · jobs{" "}
        <JobLinks run={run} runKey={runKey} queryId={query.id} />
      </p>
      <Failure error={query.error} />
      <div class="beside">
        <div class="scroll plan">
          <PlanGraph node={query.plan} query={query} everyMetric={everyMetric} />
        </div>
        <aside>
          <Section title="Adaptive execution">
            <Decisions run={run} query={query} />
          </Section>
          <Section title="Metrics">
            <dl class="meanings stacked">
              {[...METRIC_MEANINGS].map(([name, meaning]) => (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>{meaning}</dd>
                </div>
              ))}
            </dl>
            {run.engine === "Spark" && (
              <label>
                <input type="checkbox" checked={everyMetric} onChange={() => setEveryMetric(!everyMetric)} /> Show every
                metric
              </label>
            )}
          </Section>
        </aside>
      </div>
      <details>
        <summary>The plan as text</summary>
        <pre>{query.planText}</pre>
      </details>
    </>
  );
}

export function SqlPage(props: PageProps): JSX.Element {
  const { run, runKey, item } = props;
  if (item !== undefined) return <QueryPage {...props} />;
  if (run.queries.length === 1 && run.ended) return <QueryPage {...props} item={String(run.queries[0].id)} />;
  const columns: Column<QueryView>[] = [
    { title: "ID", value: ({ id }) => id },
    {
      title: "Description",
      wide: true,
      value: ({ description }) => description,
      show: ({ id, description }) => (
        <a href={linkTo(runKey, "sql", id)}>{shorten(description, 200) || `query ${id}`}</a>
      ),
    },
    { title: "Status", value: ({ status }) => status, show: ({ status }) => <StatusBadge status={status} /> },
    {
      title: "Duration",
      meaning: "From planning to the last result.",
      bar: true,
      value: (query) => elapsed(run, query),
      show: (query) => formatDuration(elapsed(run, query)),
    },
    {
      title: "Job IDs",
      wide: true,
      value: ({ id }) => id,
      show: ({ id }) => <JobLinks run={run} runKey={runKey} queryId={id} />,
    },
  ];
  if (run.queries.some(({ declined }) => declined > 0)) {
    columns.push({
      title: "AQE Declined",
      meaning: "Changes that adaptive execution weighed and did not make.",
      value: ({ declined }) => declined,
    });
  }
  return (
    <Section title="SQL / DataFrame" about="One query for each action. Open one for its plan.">
      <Table label="Queries" rows={run.queries} columns={columns} empty="No query has run." />
    </Section>
  );
}
