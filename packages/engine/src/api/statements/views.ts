import { analysisError } from "../../core/common/errors.js";
import { nearestNames } from "../../core/common/nearest.js";
import { toText } from "../../expressions/values/local-values.js";
import { quoted } from "../../planning/analyzer/names.js";
import type { Environment, Relation, SessionVariable } from "../../planning/analyzer/relation.js";
import { aliased, enclosed } from "../../planning/analyzer/sources.js";

/** Resolves a view's query, asking `session` for the views and variables that it reads. */
export type ViewDefinition = (session: Pick<Environment, "table" | "variable">) => Relation;

interface View {
  readonly name: string;
  readonly definition: ViewDefinition;
  readonly relation: Relation;
  /** The views and variables that it read, as they were then. */
  readonly reads: ReadonlyMap<string, Relation>;
  readonly variables: ReadonlyMap<string, SessionVariable | undefined>;
}

function keyOf(name: string): string {
  return toText(name, "A view's name").toLowerCase();
}

/** A session's temporary views. As on Spark, one that SQL defined follows the views and variables that it reads. */
export class Views {
  private readonly views = new Map<string, View>();

  /** `stored` finds a table of the catalog, for a name that no view has. */
  constructor(
    private readonly stored: (name: string) => Relation | undefined,
    private readonly variable: Environment["variable"] = () => undefined,
  ) {}

  get names(): string[] {
    return [...this.views.values()].map(({ name }) => name);
  }

  /** The view as it was last resolved, which is what a cache of it holds. */
  peek(name: string): Relation | undefined {
    return this.views.get(keyOf(name))?.relation;
  }

  get(name: string, checked = new Set<string>()): Relation {
    const key = keyOf(name);
    const view = this.views.get(key);
    if (!view) {
      const table = this.stored(name);
      if (table) return table;
      const nearest = nearestNames(name, this.names);
      const hint = nearest.length > 0 ? `The nearest views are: ${nearest.join(", ")}.` : "No view has been created.";
      throw analysisError("TABLE_OR_VIEW_NOT_FOUND", `The table or view ${quoted(name)} cannot be found.`, hint);
    }
    if (checked.has(key)) return view.relation;
    checked.add(key);
    const current =
      [...view.reads].every(([other, relation]) => this.get(other, checked) === relation) &&
      [...view.variables].every(([other, variable]) => this.variable(other) === variable);
    return current ? view.relation : this.store(view.name, view.definition);
  }

  create(name: string, definition: ViewDefinition, replace: boolean): Relation {
    if (replace || !this.peek(name)) return this.store(name, definition);
    const reason = `Cannot create the temporary view ${quoted(name)} because it already exists.`;
    throw analysisError("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", reason, "Drop it first, or replace it.");
  }

  delete(name: string): void {
    this.views.delete(keyOf(name));
  }

  private store(name: string, definition: ViewDefinition): Relation {
    const reads = new Map<string, Relation>();
    const reached = new Set<string>();
    const table = (other: string): Relation => {
      const relation = this.get(other, reached);
      reads.set(other, relation);
      return relation;
    };
    const variables = new Map<string, SessionVariable | undefined>();
    const variable = (other: string): SessionVariable | undefined =>
      variables.set(other, this.variable(other)).get(other);
    const relation = enclosed(aliased(definition({ table, variable })));
    if (reached.has(keyOf(name))) {
      throw analysisError(
        "RECURSIVE_VIEW",
        `The view ${quoted(name)} would read itself.`,
        "Give the new view another name.",
      );
    }
    this.views.set(keyOf(name), { name, definition, relation, reads, variables });
    return relation;
  }
}
