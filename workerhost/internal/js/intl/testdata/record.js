// Writes grid.recorded.json. Run it here with: TZ=UTC bun record.js LOCALE...
// It records the locales that the file has again, and adds those that are named.
//
// Each row of the grid becomes one character of its SHA-256 in base64. A row is "." and
// goes unchecked where Bun and Node differ, which is where their versions of CLDR do.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { rows } from "./grid.js";

const file = "grid.recorded.json";
const needsNoTables = /^(decimal|rounding|increments|digits|clock) /;
const given = process.argv.slice(2);
if (!process.versions.bun) {
  console.log(JSON.stringify(given.map((locale) => rows(locale))));
} else {
  const plain = (row) => row.replace(/[\u202f\u2009]/g, " ");
  const recorded = {};
  const locales = [...new Set([...Object.keys(JSON.parse(readFileSync(file, "utf8"))), ...given])].sort();
  const answers = JSON.parse(execFileSync("node", ["record.js", ...locales], { maxBuffer: 1 << 28 }).toString());
  for (const [i, locale] of locales.entries()) {
    const ofNode = new Set(answers[i].map(plain));
    const holds = (row) => needsNoTables.test(row) || ofNode.has(plain(row));
    const mark = (row) => (holds(row) ? createHash("sha256").update(row).digest("base64")[0] : ".");
    recorded[locale] = rows(locale).map(mark).join("");
  }
  writeFileSync(file, JSON.stringify(recorded, null, 1) + "\n");
}
