import { expose } from "./lib/interface";
import { domException } from "./lib/parts";

declare const native: { now(): number; timeOrigin(): number };

type Moment = string | number | undefined;

class PerformanceEntry {
  constructor(
    readonly name: string,
    readonly entryType: "mark" | "measure",
    readonly startTime: number,
    readonly duration: number,
    readonly detail: unknown = null,
  ) {}

  toJSON() {
    return { ...this };
  }
}

let entries: PerformanceEntry[] = [];

function record(entry: PerformanceEntry) {
  entries.push(entry);
  return entry;
}

function clear(type: string, name?: string) {
  entries = entries.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name));
}

function timeOf(moment: Moment) {
  if (typeof moment !== "string") return moment;
  const mark = entries.findLast((entry) => entry.entryType === "mark" && entry.name === moment);
  if (!mark) throw domException("SyntaxError", `No mark named '${moment}' exists`);
  return mark.startTime;
}

class Performance {
  get timeOrigin() {
    return native.timeOrigin();
  }

  now() {
    return native.now();
  }

  mark(name: string, options?: PerformanceMarkOptions) {
    if (options?.startTime! < 0) throw new TypeError("A mark's startTime cannot be negative");
    return record(new PerformanceEntry(`${name}`, "mark", options?.startTime ?? native.now(), 0, options?.detail));
  }

  measure(name: string, from?: string | PerformanceMeasureOptions, to?: string) {
    const { start, end = to, duration, detail } = typeof from === "object" && from ? from : ({ start: from ?? undefined } as PerformanceMeasureOptions);
    const known = timeOf(start);
    const endTime = timeOf(end) ?? (known !== undefined && duration !== undefined ? known + duration : native.now());
    const startTime = known ?? (duration === undefined ? 0 : endTime - duration);
    return record(new PerformanceEntry(`${name}`, "measure", startTime, endTime - startTime, detail));
  }

  getEntries() {
    return entries.toSorted((a, b) => a.startTime - b.startTime);
  }

  getEntriesByType(type: string) {
    return this.getEntries().filter((entry) => entry.entryType === type);
  }

  getEntriesByName(name: string, type?: string) {
    return this.getEntries().filter((entry) => entry.name === name && (type === undefined || entry.entryType === type));
  }

  clearMarks(name?: string) {
    clear("mark", name);
  }

  clearMeasures(name?: string) {
    clear("measure", name);
  }

  toJSON() {
    return { timeOrigin: this.timeOrigin };
  }
}

expose({ Performance });
export const performance = new Performance();
