/** Module hooks for a user's program: `spillway` is the running copy, and TypeScript runs as it is. */
import { existsSync, readFileSync } from "node:fs";
import type { InitializeHook, LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import type { TransformFailure } from "esbuild";

let entry = "";

export const initialize: InitializeHook<string> = (url) => {
  entry = url;
};

export const resolve: ResolveHook = (specifier, context, next) => {
  // From inside this package, its own name refers to itself.
  if (/^spillway(\/|$)/.test(specifier)) return next(specifier, { ...context, parentURL: import.meta.url });
  if (!/^\.\.?\//.test(specifier) || !/\.m?ts$/.test(context.parentURL ?? "")) return next(specifier, context);
  // TypeScript files name each other as "./x.js", "./x.ts" or "./x".
  const spellings = [specifier, specifier.replace(/\.(m?)js$/, ".$1ts"), `${specifier}.ts`];
  return next(spellings.find((path) => existsSync(new URL(path, context.parentURL))) ?? specifier, context);
};

/** Shows the user's own line, in place of a stack of esbuild's frames. */
function asSyntaxError(failure: TransformFailure): never {
  const [first] = failure.errors ?? [];
  if (!first?.location) throw failure;
  const { file, line, column, lineText } = first.location;
  const error = new SyntaxError(`${file}:${line}:${column + 1}: ${first.text}\n${lineText}\n${" ".repeat(column)}^`);
  throw Object.assign(error, { errorClass: "PARSE_SYNTAX_ERROR", stack: "" });
}

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith("file:")) return next(url, context);
  const file = fileURLToPath(url);
  if (/\.m?ts$/.test(file)) {
    const { transform } = await import("esbuild");
    const options = {
      loader: "ts",
      format: "esm",
      target: `node${process.versions.node}`,
      sourcemap: "inline",
      sourcefile: file,
    } as const;
    const { code } = await transform(readFileSync(file), options).catch(asSyntaxError);
    return { format: "module", source: code, shortCircuit: true };
  }
  // The program is an ES module whatever the nearest package.json says. Node detects the syntax of what it imports.
  return url === entry ? { format: "module", source: readFileSync(file), shortCircuit: true } : next(url, context);
};
