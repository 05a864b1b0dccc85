// The console's less common methods. Those that only log are in console.go.
declare const native: {
  info(...values: unknown[]): void;
  warn(...values: unknown[]): void;
  error(...values: unknown[]): void;
  format(...values: unknown[]): string;
  indent(by: number): void;
  now(): number;
};

const MAX_ROWS = 100;
const MAX_COLUMNS = 20;
const MAX_CELL = 80;

const counts = new Map<string, number>();
const started = new Map<string, number>();

const ignore = () => {};
export { ignore as clear, ignore as profile, ignore as profileEnd, ignore as timeStamp, group as groupCollapsed };
export const dirxml = native.info;

export function assert(condition?: unknown, ...values: unknown[]) {
  if (!condition) native.error(values.length ? `Assertion failed: ${native.format(...values)}` : "Assertion failed");
}

export function count(label: unknown = "default") {
  const n = (counts.get(String(label)) ?? 0) + 1;
  counts.set(String(label), n);
  native.info(`${String(label)}: ${n}`);
}

export function countReset(label: unknown = "default") {
  counts.delete(String(label));
}

export function dir(value?: unknown) {
  native.info(value);
}

export function group(...label: unknown[]) {
  if (label.length) native.info(...label);
  native.indent(1);
}

export function groupEnd() {
  native.indent(-1);
}

export function time(label: unknown = "default") {
  if (!started.has(String(label))) started.set(String(label), native.now());
}

export function timeLog(label: unknown = "default", ...values: unknown[]) {
  const start = started.get(String(label));
  if (start === undefined) native.warn(`Timer "${String(label)}" does not exist`);
  else native.info("%s: %sms", label, (native.now() - start).toFixed(2), ...values);
}

export function timeEnd(label: unknown = "default") {
  timeLog(label);
  started.delete(String(label));
}

export function trace(...values: unknown[]) {
  const calls = String(new Error().stack).split("\n").slice(1);
  native.info([values.length ? `Trace: ${native.format(...values)}` : "Trace", ...calls].join("\n").trimEnd());
}

function* rowsOf(data: object): Iterable<[unknown, unknown]> {
  if (data instanceof Map) yield* data;
  else if (Array.isArray(data) || data instanceof Set) {
    let index = 0;
    for (const row of data) yield [index++, row];
  } else yield* Object.entries(data);
}

export function table(data?: unknown, only?: unknown) {
  if (typeof data !== "object" || data === null) return native.info(data);
  const cell = (value: unknown) => native.format(value).replace(/\s*\n\s*/g, " ").slice(0, MAX_CELL);
  const columns = new Set(["(index)", ...(Array.isArray(only) ? only.slice(0, MAX_COLUMNS).map(String) : [])]);
  const rows: Map<string, string>[] = [];
  let more = "";
  for (const [index, value] of rowsOf(data)) {
    if (rows.length === MAX_ROWS) {
      more = "\n… more rows";
      break;
    }
    const row = new Map([["(index)", cell(index)]]);
    const fields: [string, unknown][] = typeof value === "object" && value !== null ? Object.entries(value) : [["Values", value]];
    for (const [name, field] of fields) {
      if (!Array.isArray(only) && columns.size <= MAX_COLUMNS) columns.add(name);
      if (columns.has(name)) row.set(name, cell(field));
    }
    rows.push(row);
  }
  const lines = [[...columns].map(cell), ...rows.map((row) => [...columns].map((name) => row.get(name) ?? ""))];
  const widths = lines[0].map((_, i) => Math.max(...lines.map((line) => line[i].length)));
  lines.splice(1, 0, widths.map((width) => "-".repeat(width)));
  native.info(lines.map((line) => `| ${line.map((text, i) => text.padEnd(widths[i])).join(" | ")} |`).join("\n") + more);
}
