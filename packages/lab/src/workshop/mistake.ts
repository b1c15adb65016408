/** Says how a wrong answer differs from the right one, without giving away its values. */
import { counted } from "../format.js";
import { type Answer, digestOf } from "../strategies/answer.js";

type Parts = { readonly [name: string]: Answer };

/** What is kept of a DataFrame that a job returns. */
function isFingerprint(answer: Answer): answer is Parts {
  return answer instanceof Object && "checksum" in answer && "columns" in answer;
}

function hasParts(answer: Answer): answer is Parts {
  return answer instanceof Object && !Array.isArray(answer) && !isFingerprint(answer);
}

function shapeOf(answer: Answer): string {
  if (Array.isArray(answer)) {
    const [first = null] = answer;
    const columns = hasParts(first) ? ` (${Object.keys(first).join(", ")})` : "";
    return counted(answer.length, Array.isArray(first) ? "collected array" : "collected row") + columns;
  }
  if (answer === null) return "null";
  if (typeof answer !== "object") return `a ${typeof answer}`;
  const parts = answer as Parts;
  if ("checksum" in parts) return `a DataFrame of ${counted(Number(parts.rows), "row")} (${parts.columns})`;
  return `an object of ${Object.keys(parts).join(", ") || "nothing"}`;
}

export function mistakeIn(given: Answer, right: Answer, ordered: boolean, name = "The result"): string {
  const [shape, rightShape] = [given, right].map(shapeOf);
  if (shape !== rightShape) return `${name} is ${shape}, and should be ${rightShape}.`;
  if (hasParts(given) && hasParts(right)) {
    const wrong = Object.keys(right).filter((part) => digestOf(given[part]) !== digestOf(right[part]));
    return wrong.map((part) => mistakeIn(given[part], right[part], ordered, `"${part}"`)).join(" ");
  }
  if (!(given instanceof Object)) return `${name} is ${given}, which is not the right value.`;
  const what = ordered && isFingerprint(given) ? "values, their order or their partitions" : "values";
  return `${name} has the right shape, ${shape}, but the ${what} differ.`;
}
