import { typeName } from "../../core/data/types.js";
import type { Expression } from "../../core/plan/expressions.js";
import { isDeterministic } from "../functions/index.js";

/** Numbers expressions so that two have the same number exactly if they always have the same value. */
export class Identities {
  private readonly byNode = new Map<Expression, number>();
  private readonly byShape = new Map<string, number>();
  private count = 0;

  of(expression: Expression): number {
    if (expression.kind === "Alias") return this.of(expression.args[0]);
    if (!isDeterministic(expression)) return this.count++;
    let identity = this.byNode.get(expression);
    if (identity === undefined) {
      const shape = this.shapeOf(expression);
      identity = this.byShape.get(shape) ?? this.count++;
      this.byShape.set(shape, identity);
      this.byNode.set(expression, identity);
    }
    return identity;
  }

  private shapeOf(expression: Expression): string {
    if (expression.kind === "Attribute") return `#${expression.id}`;
    let shape = `${expression.kind} ${typeName(expression.type)}`;
    if (expression.kind === "Call") {
      shape += ` ${expression.name}${expression.legacy ? " legacy" : ""}`;
      for (const argument of expression.args) shape += ` ${this.of(argument)}`;
      return shape;
    }
    if (expression.kind !== "Literal") return `unique ${this.count++}`;
    if (expression.value === null) return `null ${shape}`;
    if (typeof expression.value === "object") return `unique ${this.count++}`;
    return `${shape} ${Object.is(expression.value, -0) ? "-0" : expression.value}`;
  }
}
