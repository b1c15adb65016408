import { col, max } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {};

export default async function job({ articles }: Tables): Promise<object> {
  articles.persist("MEMORY_ONLY");
  return {
    total: await articles.count(),
    drafts: await articles.filter(col("body").startsWith("-")).count(),
    mostRead: await articles.agg(max("views").as("views")).collect(),
  };
}
