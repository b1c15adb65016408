import { readFileSync } from "node:fs";

/** The page loads nothing from anywhere, and talks only to the server that it came from. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'";

function built(file: string): string {
  return readFileSync(new URL(`../../page/${file}`, import.meta.url), "utf8");
}

/** The page, in two parts. A report puts its data between them. */
export function pageShell(): [before: string, after: string] {
  return [
    `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Spillway</title>
<style>${built("app.css")}</style>
<div id="app"></div>
`,
    `<script>${built("app.js")}</script>
</html>
`,
  ];
}
