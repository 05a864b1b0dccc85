export { rows } from "./grid.js";

const message = (run) => () => {
  try {
    return run();
  } catch (error) {
    return String(error);
  }
};

export const aiTools = {
  language: message(() => (1).toLocaleString("ar-EG")),
  unknown: message(() => new Date().toLocaleDateString(["xx", "yy"])),
  script: message(() => new Intl.NumberFormat("hi-Latn")),
  collator: message(() => "a".localeCompare("b", "tlh")),
  calendar: message(() => new Intl.DateTimeFormat("en", { calendar: "hebrew" })),
  calendarKeyword: message(() => new Intl.DateTimeFormat("ja-u-ca-japanese")),
  isoNames: message(() => new Intl.DateTimeFormat("en", { calendar: "iso8601", month: "long" })),
  digits: message(() => new Intl.NumberFormat("en", { numberingSystem: "arab" })),
  collation: message(() => new Intl.Collator("en", { collation: "emoji" })),
  zone: message(() => new Intl.DateTimeFormat("en", { timeZone: "Berlin" })),
  words: message(() => new Intl.Segmenter("ja", { granularity: "word" }).segment("今日は")),
  value: message(() => new Intl.DateTimeFormat("en", { month: "full" })),

  localZone: () => [Intl.DateTimeFormat().resolvedOptions().timeZone, new Date(0).toLocaleString("en-US", { timeZoneName: "long" }), new Date(0).toTimeString()],

  // Each zone must load, and have a name in every style.
  zonesThatFail: () =>
    Intl.supportedValuesOf("timeZone").filter((timeZone) =>
      ["short", "long", "longGeneric"].some((timeZoneName) => !new Intl.DateTimeFormat("de", { timeZone, timeZoneName }).formatToParts(0).at(-1).value),
    ),

  formatNumbers() {
    for (let i = 0; i < 10_000; i++) (i * 1.37).toLocaleString("de-DE", { style: "currency", currency: "EUR" });
  },
  formatDates() {
    for (let i = 0; i < 10_000; i++) new Date(i * 1e8).toLocaleString("en-GB", { timeZone: "Europe/London" });
  },
  sortWords() {
    Array.from({ length: 10_000 }, (_, i) => `Teil ${((i * 7919) % 10007).toString(36)}`).sort((a, b) => a.localeCompare(b));
  },
  sortWordsWithOptions() {
    Array.from({ length: 10_000 }, (_, i) => `Teil ${(i * 7919) % 10007}`).sort((a, b) => a.localeCompare(b, "de", { numeric: true }));
  },
};
