import { expect, test } from "vitest";
import { useSession } from "./support.js";

const session = useSession({});

// 5,000 rows of several elements fill many batches, and most lengths end a batch in the middle of a row.
test.each([1, 2, 3, 7])("an array of %i listed elements explodes in order", async (length) => {
  const positions = Array.from({ length }, (_, position) => position);
  const elements = positions.map((position) => `IF((id + ${position}) % 5 = 0, NULL, concat(id, '/${position}'))`);
  const exploded = await session.spark.sql(`SELECT int(id), posexplode(array(${elements})) FROM range(5000)`);
  const expected = Array.from({ length: 5000 }, (_, id) =>
    positions.map((position) => [id, position, (id + position) % 5 === 0 ? null : `${id}/${position}`]),
  );
  expect(await exploded.collectArrays()).toEqual(expected.flat());
});
