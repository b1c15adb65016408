import { SparkSession } from "spillway";
import { afterAll, inject } from "vitest";
import { testRecordedCalls } from "../api/recorded-calls.js";
import { PATIENT } from "./support.js";

const spark = await SparkSession.builder().remote(inject("remote")).config(PATIENT).create();
afterAll(() => spark.stop());

await testRecordedCalls(spark);
