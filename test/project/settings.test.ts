import { expect, test } from "vitest";
import { REDACTED } from "#engine/core/common/secrets.js";
import { Configuration, checkSetting } from "#engine/core/config/configuration.js";
import { SETTINGS } from "#engine/core/config/settings.js";

const INTRODUCTION = `# Settings

Keys and defaults are Spark's. Code outranks \`--conf\` and the other flags, which outrank the properties file, which
outranks \`builder().defaults()\`. Keys under \`spark.sql.\` can change while a session runs, with \`spark.conf.set\` or
\`SET\`. A likely typo or a bad value is an error.

A Spark key that is not listed here, and that changes what Spark answers, writes or deletes, is accepted only at
[the value that Spillway has](../../packages/engine/src/core/config/fixed-settings.ts). Any other Spark key gets one
warning and has no effect.

Sizes take \`k\`, \`m\`, \`g\` and \`t\`, which are powers of 1024. A bare number is MiB for a heap or an overhead, and
otherwise bytes. This page is written from \`packages/engine/src/core/config/settings.ts\` by \`npx vitest run test/project -u\`.

| Key | Default | Meaning |
| --- | --- | --- |
`;

test("the settings page lists every setting", async () => {
  const rows = Object.entries(SETTINGS).map(
    ([key, { fallback, doc }]) =>
      `| \`${key}\` | ${fallback ? `\`${fallback.replaceAll("|", "\\|")}\`` : ""} | ${doc} |\n`,
  );
  await expect(INTRODUCTION + rows.join("")).toMatchFileSnapshot("../../docs/reference/settings.md");
});

test.each([
  ["spark.driver.memory", "512", 512 * 2 ** 20],
  ["spark.driver.memory", "2G", 2 ** 31],
  ["spark.sql.autoBroadcastJoinThreshold", "-1", -1],
  ["spark.sql.autoBroadcastJoinThreshold", " 10MB ", 10 * 2 ** 20],
  ["spark.network.timeout", "2min", 120_000],
  ["spark.sql.adaptive.enabled", "FALSE", false],
])("%s=%j means %j", (key, text, value) => {
  expect(new Configuration({ [key]: text }).settings[key]).toBe(value);
});

test.each([
  ["spark.driver.memory", "1.5g", /must be a whole size/],
  ["spark.sql.shuffle.partitions", "0", /from 1 to 1000000/],
  ["spark.sql.shufle.partitions", "8", /Did you mean spark\.sql\.shuffle\.partitions\?/],
  ["sql.adaptive.enabled", "true", /Did you mean spark\.sql\.adaptive\.enabled\?/],
])("%s=%s is refused with the fix", (key, text, message) => {
  expect(() => new Configuration({ [key]: text })).toThrow(message);
});

test.each([
  ["spark.sql.caseSensitive", "false", "true"],
  ["spark.sql.legacy.setopsPrecedence.enabled", "FALSE", "true"],
  ["spark.sql.legacy.literal.pickMinimumPrecision", "true", "false"],
  ["spark.sql.extensions", "", "com.example.Rules"],
  ["spark.hadoop.fs.defaultFS", "file:///", "hdfs://cluster"],
  ["textinputformat.record.delimiter", "", ";"],
])("%s changes answers, so it may be %j and not %j", (key, fixed, other) => {
  expect(new Configuration({ [key]: fixed }).get(key)).toBe(fixed);
  expect(() => new Configuration({ [key]: other })).toThrow(`${key}=${other}: Spark has this; Spillway does not.`);
  expect(() => new Configuration().set(key, other)).toThrow(key);
});

test("a Spark server honours the keys that act while a query runs, and not those that shape its analysis", () => {
  expect(() => checkSetting("spark.hadoop.fs.defaultFS", "hdfs://cluster", true)).not.toThrow();
  expect(() => checkSetting("spark.sql.caseSensitive", "true", true)).toThrow("UNSUPPORTED_FEATURE");
});

test("the JVM's time zone is the session's, unless that has its own", () => {
  const options = { "spark.driver.extraJavaOptions": "-Xss4m -Duser.timezone=Asia/Tokyo" };
  const zoneOf = (given) => new Configuration(given).settings["spark.sql.session.timeZone"];
  expect(zoneOf(options)).toBe("Asia/Tokyo");
  expect(zoneOf({ "spark.sql.session.timeZone": "UTC", ...options })).toBe("UTC");
});

test("the event log is kept from secrets, and from what the application's own pattern names", () => {
  const conf = new Configuration({
    "my.password": "a",
    "my.salary": "b",
    "my.team": "c",
    "spark.redaction.regex": "(?i)SALARY",
  });
  expect(conf.getRedacted()).toMatchObject({ "my.password": REDACTED, "my.salary": REDACTED, "my.team": "c" });
});
