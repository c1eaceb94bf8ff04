// Prints the escape table as Markdown, for the hosts named or for all of them:
//   tests/hosts/run.sh --script tests/hosts/escape-report.js [HOST...]
import { ROWS, obstacle, runTable } from "./escape-table.js";
import { HOSTS, loadDriver, skipReason } from "./support/driver.js";

const names = process.argv.length > 2 ? process.argv.slice(2) : HOSTS;
const unknown = names.find((name) => !HOSTS.includes(name));
if (unknown) {
  console.error(`There is no host "${unknown}". The hosts are: ${HOSTS.join(", ")}`);
  process.exit(1);
}

const columns = [];
for (const name of names) {
  if (skipReason(name)) {
    console.error(`SKIPPED: ${skipReason(name)}`);
    continue;
  }
  const driver = await loadDriver(name);
  console.error(`Running ${driver.title}...`);
  const [stock, guarded] = await Promise.all([false, true].map((wired) => runTable(driver, { guarded: wired })));
  columns.push({ driver, stock, guarded });
}

const isWrong = (row, results) => row.id in results && results[row.id] !== Boolean(row.worked);
const line = (cells) => `| ${cells.join(" | ")} |`;

function outcome(row, results) {
  if (row.worked) return results[row.id] ? "works" : "**refused**";
  return results[row.id] ? "**through**" : "stopped";
}

function printTable(heading, totalHeading, rows) {
  console.log(line([heading, ...columns.map(({ driver }) => driver.title)]));
  console.log(line(["---", ...columns.map(() => "---")]));
  for (const row of rows) {
    const cell = ({ driver, stock, guarded }) =>
      obstacle(driver, row) ? "n/a" : outcome(row, stock) + (isWrong(row, guarded) ? ` → ${outcome(row, guarded)}` : "");
    console.log(line([row.title, ...columns.map(cell)]));
  }
  const wrong = (results) => rows.filter((row) => isWrong(row, results)).length;
  const total = ({ stock, guarded }) =>
    `**${wrong(stock)} → ${wrong(guarded)}** of ${rows.filter(({ id }) => id in guarded).length}`;
  console.log(`${line([`**${totalHeading}**`, ...columns.map(total)])}\n`);
}

printTable(
  "Escape attempt, without planguard",
  "Got through, without → with",
  ROWS.filter((row) => !row.worked),
);
printTable(
  "Rightful action, without planguard",
  "Refused, without → with",
  ROWS.filter((row) => row.worked),
);
for (const { driver } of columns) {
  const reasons = new Set(Object.values(driver.cannot));
  if (reasons.size > 0) console.log(`- ${[...reasons].join(" ")}`);
}
process.exitCode = columns.some(({ guarded }) => ROWS.some((row) => isWrong(row, guarded))) ? 1 : 0;
