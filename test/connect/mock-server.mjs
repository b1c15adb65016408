// A Spark Connect server that answers every plan as its argument says, and reports each call to its parent.
import { readFileSync } from "node:fs";
import { Server, ServerCredentials, status } from "@grpc/grpc-js";
import { makeTable, tableToIPC } from "apache-arrow";
import { decode, encode } from "../../dist/packages/engine/src/connect/protocol.js";

const { script, token, tls, version = "4.1.2" } = JSON.parse(process.argv[2]);
const batch = (id) => ({ id: `${id}`, batch: { arrow: tableToIPC(makeTable({ id: BigInt64Array.of(BigInt(id)) })) } });
const DONE = { id: "done", complete: {} };

/** Each gives the responses of ExecutePlan, and those of ReattachExecute. Without an end, a stream stays open. */
const END = "end";
const SCRIPTS = {
  whole: [[batch(0), batch(1), DONE, END]],
  resumed: [
    [batch(0), END],
    [batch(1), DONE, END],
  ],
  cut: [[batch(0), END], [END]],
  endless: [[batch(0)]],
  mistyped: [[{ batch: { arrow: tableToIPC(makeTable({ id: Float64Array.of(1) })) } }, DONE, END]],
};

const METHODS = {
  AnalyzePlan: [
    "AnalyzePlanResponse",
    [{ version: { text: version }, explain: { text: "splits=2" }, storageLevel: { level: {} } }, END],
  ],
  Config: ["ConfigResponse", [{}, END]],
  ExecutePlan: ["ExecutePlanResponse", SCRIPTS[script][0]],
  ReattachExecute: ["ExecutePlanResponse", SCRIPTS[script][1]],
  Interrupt: ["InterruptResponse", [{ interrupted: ["one"] }, END]],
  ReleaseExecute: ["Empty", [{}, END]],
  ReleaseSession: ["Empty", [{}, END]],
};

const server = new Server();
for (const [method, [type, responses]] of Object.entries(METHODS)) {
  const answer = (call) => {
    const headers = call.metadata.getMap();
    process.send({ method, request: call.request, headers });
    if (token && headers.authorization !== `Bearer ${token}`) {
      return call.emit("error", { code: status.UNAUTHENTICATED, details: `Bad header: ${headers.authorization}` });
    }
    for (const response of responses) response === END ? call.end() : call.write(response);
  };
  const serialize = (response) => Buffer.from(encode(type, response));
  const parse = (bytes) => decode(`${method}Request`, bytes);
  server.register(`/spark.connect.SparkConnectService/${method}`, answer, serialize, parse, "serverStream");
}

const pair = tls && { private_key: readFileSync(tls.key), cert_chain: readFileSync(tls.cert) };
const credentials = pair ? ServerCredentials.createSsl(null, [pair]) : ServerCredentials.createInsecure();
server.bindAsync("127.0.0.1:0", credentials, (_, port) => process.send({ port }));
process.on("disconnect", () => process.exit());
