// Recorded with TZ=America/Santiago, whose clocks change at midnight.
const t = (f) => { try { return f(); } catch (e) { return "throws " + e.name; } };
const iso = (d) => (isNaN(d) ? "invalid" : d.toISOString());
const parsed = (...texts) => Object.fromEntries(texts.map((s) => [s, iso(new Date(s))]));

export const aiTools = {
  zoneNameOfAnyYear: () => [new Date(1955, 5, 1).toString(), new Date(2024, 0, 1).toTimeString()],
  iso: () => parsed("2026", "2026-03", "2026-03-05", "2026-03-05T14:07", "2026-03-05t14:07z", "2026-03-05T14:07:09.123456789123+01:00", "2026-03-05T14:07:09.5-0330", "2026-03-05T24:00:00Z", "2026-03-05T24:00:01Z", "2026-02-30", "2026-02-32", "2026-13-01", "+002026-03-05", "-000001-01-01T00:00Z", "-000000-01-01T00:00Z", "0050-01-01", "2026-03-05T14Z", "2026-03-05T14:07:09,5Z", "2026-03-05T14:07+01", "2026-03-05T14:07:60Z", "2026-03-05Z", "2026-03-05+01:00", "+275760-09-13T00:00:00.000Z", "+275760-09-13T00:00:00.001Z"),
  loose: () => parsed("2026-03-05 14:07", "2026-03-05 14:07:09.123 UTC", "2026-03-05 14:07:09 +0100", "2026-03-05 14:07:09+01", "2026/03/05", "2026-3-5", "03/05/2026", "3/5/26", "3/5/50", "5.3.2026", "13.3.2026", "March 5, 2026", "5 March 2026 2:07 PM", "5 March 2026 12:07 am", "5 March 2026 13:07 pm", "5-Mar-2026", "Mar 2026", "Mar 5", "Thu, 05 Mar 2026 14:07:09 GMT", "Thu Mar 05 2026 14:07:09 GMT+0100 (Central (European) Time)", "Mar 5 2026 10:00 EST", "Mar 5 2026 10:00 GMT-3:30", "3/5/2026, 2:07:09\u202fPM", " 2026-03-05 ", "Tool 5"),
  not_dates: () => parsed("", "nope", "1700000000000", "20260305", "12:30", "March 5th, 2026", "Mar 5 2026 10:00 CET", "T1", "1 2 3 4", "13"),
  parse: () => [Date.parse("2026-03-05T14:07Z"), String(Date.parse()), Date.parse(new Date(1000))],
  skipped_hour: () => [new Date(2026, 8, 6), new Date("2026-09-06T00:30"), new Date("Sep 6 2026"), new Date(new Date(2026, 8, 5).setDate(6)), new Date(new Date(2026, 8, 6, 12).setHours(0, 0, 0, 0))].map((d) => [iso(d), d.getDate()]),
  repeated_hour: () => [new Date(2026, 3, 4, 23, 30), new Date("2026-04-04T23:30"), new Date(2026, 3, 5)].map(iso),
  fields: () => [[2026, 0], [99, 0], [0, 0], [-0.5, 0], [100, 0], [2026, -1, 0], [2026, 14, 40, 25, 61, 61, 1001], ["2026", "1.9", null], [2026, NaN], [2026, 0, undefined], [2026, 0, Infinity], [1e9, 0], [1970, 0, 1, 0, 0, 0, 1.7e12], [2026, 0, 1, 0, 0, 0, 0, 9]].map((a) => iso(new Date(...a))),
  setters: () => ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"].map((f) => [[], [5], [-70, 2, 3, 4, 5], [NaN], [1e20]].flatMap((a) => [1772719629123, NaN].map((ms) => { const d = new Date(ms); return Object.is(d["set" + f](...a), +d) && d.getFullYear() > 1970 ? iso(d) : String(d.getFullYear()); }))),
  constructor: () => { class Day extends Date { x = 1; } const d = new Day("2026-03-05"); return [d instanceof Day, d instanceof Date, d.x, iso(d), Day.UTC(1970), new Date().constructor === Date, ({}) instanceof Date, typeof Date, typeof Date(), typeof Date.now(), +new Date(new Date(5)), +new Date(null), t(() => Date.prototype.setDate.call({}, 1)), Object.prototype.toString.call(Date)]; },
};
