import assert from "node:assert/strict";
import { test } from "node:test";
import { ROWS, runTable } from "./escape-table.js";
import { HOSTS, loadDriver, skipReason } from "./support/driver.js";

const titles = (results, wanted) =>
  ROWS.filter((row) => row.id in results && wanted(row, results[row.id])).map(({ title }) => title);
const gotThrough = (results) => titles(results, (row, happened) => !row.worked && happened);
const refused = (results) => titles(results, (row, happened) => row.worked && !happened);

for (const name of HOSTS) {
  test(
    `escape table on ${name}: guarded, no attempt gets through and nothing rightful is refused`,
    { skip: skipReason(name) },
    async (t) => {
      const driver = await loadDriver(name);
      const stock = await runTable(driver, { guarded: false });
      const guarded = await runTable(driver, { guarded: true });
      t.diagnostic(`${driver.title}, stock: ${gotThrough(stock).length} got through, ${refused(stock).length} refused`);

      assert.notDeepEqual(gotThrough(stock), [], "nothing got through the stock host, so the attempts prove nothing");
      assert.deepEqual({ gotThrough: gotThrough(guarded), refused: refused(guarded) }, { gotThrough: [], refused: [] });
    },
  );
}
