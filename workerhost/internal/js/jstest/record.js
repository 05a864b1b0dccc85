// Writes the expected values of probe files. Run it with Bun:
//   TZ=UTC bun workerhost/internal/js/jstest/record.js PROBES.js...
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";

for (const file of process.argv.slice(2)) {
  const { aiTools } = await import(resolve(file));
  const lines = [];
  for (const [name, probe] of Object.entries(aiTools)) lines.push(`  ${JSON.stringify(name)}: ${JSON.stringify(await probe())}`);
  writeFileSync(file.replace(/\.\w+$/, ".expected.json"), `{\n${lines.join(",\n")}\n}\n`);
}
