// Option grids for Intl. Each yields [options, result] for one locale.

const product = (choices) =>
  Object.entries(choices).reduce((all, [name, values]) => all.flatMap((o) => values.map((v) => (v === undefined ? o : { ...o, [name]: v }))), [{}]);
const show = (parts) => parts.map((p) => `${p.type === "literal" ? "" : p.type}${p.source?.slice(0, 2) ?? ""}${p.unit ?? ""}<${p.value}>`).join("");
const _ = undefined;

let stride = 1;

function each(list, run) {
  return list.filter((_, i) => i % stride === 0).flatMap((options) => {
    try {
      return run(options).map((result) => [options, result]);
    } catch (error) {
      return [[options, error.name]];
    }
  });
}

const amounts = [0, -0, 1, -1, 2, 5, 1.5, 0.005, 21, 999.9996, 1000, 1234.5, -12345.678, 999999, 1e6, 2500000, 1234567890, 1e15, 1e21, NaN, -Infinity];
const numbers = (choices, values = amounts) => (locale) =>
  each(product(choices), (o) => {
    const format = new Intl.NumberFormat(locale, o);
    return values.map((n) => show(format.formatToParts(n)));
  });

const march = Date.UTC(2024, 2, 5, 14, 7, 9, 45), july = Date.UTC(2009, 6, 19, 0, 0, 0);
const dates = (choices, instants = [march, july]) => (locale) =>
  each(product(choices), (o) => {
    const format = new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...o });
    return [...instants.map((t) => show(format.formatToParts(t))), JSON.stringify(format.resolvedOptions())];
  });

const styles = [_, "full", "long", "medium", "short"], widths = ["long", "short", "narrow"], padding = [_, "numeric", "2-digit"];
const zoneNames = ["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"];
const hour = 3600e3, day = 24 * hour;

const words = `a A b B z Z ä Ä á à â å æ ae Ae af ö oe ø o ü ue u v w y ß ss st ñ n nz ç c ch cz d h i I ı İ j ł l č š ž é e E è ê
  cote côte coté côté résumé Resume resume a1 a2 a10 a01 a0b A2 1 10 9 007 1.5 1.10 a-b a_b ab a.b aB Ab _x -x .x @x #x $x +x (x ~x aa Aa`
  .split(/\s+/)
  .concat("", "a b", " a", "e\u0301");

export const grids = {
  decimal: numbers({ signDisplay: [_, "always", "exceptZero", "negative", "never"], useGrouping: [_, true, false, "min2"] }),
  percent: numbers({ style: ["percent"], signDisplay: [_, "always"], maximumFractionDigits: [_, 1] }),
  currency: numbers(
    { style: ["currency"], currency: ["USD", "EUR", "JPY", "CHF", "GBP", "KWD", "XYZ"], currencyDisplay: [_, "code", "name", "narrowSymbol"], currencySign: [_, "accounting"], signDisplay: [_, "always"] },
    [0, 1, -1234.5, 1234567.891],
  ),
  notation: numbers({ notation: ["compact", "scientific", "engineering"], compactDisplay: [_, "long"], maximumFractionDigits: [_, 1] }),
  compactStyles: numbers({ notation: ["compact"], style: ["currency", "percent", "unit"], currency: ["USD", "CHF"], unit: ["meter"], unitDisplay: ["long"] }),
  unit: numbers(
    { style: ["unit"], unit: [...Intl.supportedValuesOf("unit"), "kilometer-per-hour", "mile-per-gallon", "meter-per-minute", "megabyte-per-second", "gram-per-byte"], unitDisplay: widths },
    [1, -2, 5.5],
  ),
  rounding: numbers(
    {
      roundingMode: [_, "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven"],
      maximumFractionDigits: [_, 0, 2], maximumSignificantDigits: [_, 2], roundingPriority: [_, "morePrecision", "lessPrecision"],
    },
    [0, 0.5, -0.5, 1.005, 2.5, -2.675, 9.995, 99.5, 1250, 1e-7, 123456789012345678901234567890n, "0.12500000000000000000001"],
  ),
  increments: numbers(
    { roundingIncrement: [2, 5, 25, 50, 1000, 5000, 3], minimumFractionDigits: [_, 2], roundingMode: [_, "halfEven", "floor"] },
    [0, 0.025, 0.075, 1, 1.125, -7.5, 12.5, 2500, 7500, 99999.99, 999999],
  ),
  digits: (locale) =>
    each(
      product({ minimumIntegerDigits: [_, 5], minimumFractionDigits: [_, 0, 4], maximumFractionDigits: [_, 1], minimumSignificantDigits: [_, 3], trailingZeroDisplay: [_, "stripIfInteger"], notation: [_, "compact"], style: [_, "currency"], currency: ["EUR"] }),
      (o) => {
        const format = new Intl.NumberFormat(locale, o);
        return [[0, 1, 0.012, 12345.678].map(format.format).join(" "), JSON.stringify(format.resolvedOptions())];
      },
    ),
  numberRange: (locale) =>
    each([{}, { style: "currency", currency: "EUR" }, { style: "currency", currency: "USD", currencyDisplay: "code" }, { style: "percent" }, { style: "unit", unit: "meter", unitDisplay: "long" }, { notation: "compact" }], (o) =>
      [[3, 5], [0, 1], [5, 5], [-5, 5], [-5, -3], [-5, -5], [1000, 5000], [500, 2e6]].map(([a, b]) => new Intl.NumberFormat(locale, o).formatRange(a, b)),
    ),
  plural: (locale) =>
    each(product({ type: [_, "ordinal"], minimumFractionDigits: [_, 1] }), (o) => {
      const rules = new Intl.PluralRules(locale, o);
      return [[0, 1, -1, 2, 5, 1.5, 21, 1000, 1e6, NaN, 3, 4, 8, 11, 12, 22, 23, 101, 111, 0.1].map((n) => rules.select(n)).join(), rules.resolvedOptions().pluralCategories.join()];
    }),
  relative: (locale) =>
    each(product({ style: widths, numeric: [_, "auto"], unit: ["years", "quarter", "month", "week", "day", "hour", "minute", "seconds"] }), (o) => {
      const format = new Intl.RelativeTimeFormat(locale, o);
      return [[-2, -1, -0, 0, 1, 2, 5, 1.5, -1234.5678].map((n) => show(format.formatToParts(n, o.unit))).join(" ")];
    }),
  list: (locale) =>
    each(product({ type: [_, "disjunction", "unit"], style: widths }), (o) =>
      [[], ["a"], ["a", "b"], ["a", "Isabel"], ["a", "b", "ocho"], ["a", "b", "c", "d"]].map((list) => show(new Intl.ListFormat(locale, o).formatToParts(list))),
    ),
  date: dates({ weekday: [_, "long", "short"], year: padding, month: [...padding, ...widths], day: padding }),
  era: dates({ era: widths, year: [_, "numeric"], month: [_, "long"], day: [_, "numeric"] }, [march, Date.UTC(-43, 2, 15)]),
  time: dates({ hour: padding, minute: [_, "2-digit"], second: [_, "numeric"], hour12: [_, true, false], timeZoneName: [_, "short"] }),
  clock: dates({ hour: ["numeric"], minute: [_, "numeric"], hourCycle: ["h11", "h12", "h23", "h24"] }),
  fraction: dates({ hour: [_, "numeric"], minute: ["numeric"], second: [_, "numeric"], fractionalSecondDigits: [1, 3] }),
  dayPeriod: dates({ dayPeriod: widths, hour: [_, "numeric"], hour12: [true] }, [0, 5, 9, 12, 13, 19, 22].map((h) => july + h * hour)),
  dateAndTime: dates({ weekday: [_, "long", "short"], year: [_, "numeric"], month: [_, "2-digit", "short", "long"], day: [_, "numeric"], hour: ["numeric", "2-digit"], minute: ["2-digit"], timeZoneName: [_, "short"] }, [march]),
  styles: dates({ dateStyle: styles, timeStyle: styles, hour12: [_, true, false], timeZone: ["America/New_York"] }),
  names: (locale) =>
    each(product({ width: widths, day: [_, "numeric"] }), (o) =>
      ["month", "weekday"].map((field) => {
        const format = new Intl.DateTimeFormat(locale, { [field]: o.width, day: o.day, timeZone: "UTC" });
        return Array.from({ length: 12 }, (_, month) => format.format(Date.UTC(2024, month, 1))).join();
      }),
    ),
  zones: (locale) =>
    each(
      product({ timeZone: ["UTC", "GMT", "Europe/Berlin", "Europe/London", "Europe/Dublin", "America/Los_Angeles", "America/Phoenix", "America/St_Johns", "Asia/Kolkata", "Asia/Tokyo", "Australia/Sydney", "Africa/Casablanca", "Etc/GMT+5", "-03:30"], timeZoneName: zoneNames }),
      (o) => [march, july].map((t) => new Date(t).toLocaleTimeString(locale, o)),
    ),
  methods: (locale) =>
    each([_, {}, { month: "long" }, { hour: "numeric" }, { timeZoneName: "short" }, { dateStyle: "medium" }, { hour12: false }], (o) =>
      ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"].map((method) => new Date(march)[method](locale, o)),
    ),
  dateRange: (locale) =>
    each(
      [{}, { dateStyle: "medium" }, { dateStyle: "full" }, { dateStyle: "short" }, { timeStyle: "short" }, { dateStyle: "medium", timeStyle: "short" }, { month: "long", day: "numeric" }, { year: "numeric", month: "short" }, { year: "numeric" }, { day: "numeric" }, { month: "long" },
        { weekday: "short", month: "short", day: "numeric" }, { hour: "numeric" }, { hour: "2-digit", minute: "2-digit", hour12: false }, { timeStyle: "medium" }, { hour: "numeric", minute: "numeric", timeZoneName: "short" }, { month: "long", day: "numeric", hour: "numeric" }],
      (o) => [0, 5e3, 6e5, 2 * hour, -6 * hour, 3 * day, 40 * day, 400 * day].map((gap) => show(new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...o }).formatRangeToParts(Math.min(march, march + gap), Math.max(march, march + gap)))),
    ),
  displayNames: (locale) =>
    each(product({ type: ["region", "language", "script", "currency"], style: widths, languageDisplay: [_, "standard"], fallback: [_, "none"] }), (o) => {
      const codes = {
        region: ["DE", "US", "GB", "HK", "419", "QQ"], script: ["Latn", "Cyrl", "Hans", "Qaaa"], currency: ["EUR", "usd", "CAD", "XYZ"],
        language: ["de", "en-US", "de-CH", "fr-BE", "pt-br", "zh-Hant", "zh-Hans-SG", "sr-Latn-RS", "qqq"],
      };
      return codes[o.type].map((code) => new Intl.DisplayNames(locale, o).of(code));
    }),
  collation: (locale) =>
    each([{}, ...product({ sensitivity: ["base", "accent", "case"] }), { numeric: true }, { numeric: true, sensitivity: "base" }, { caseFirst: "upper" }, { caseFirst: "lower" }, { ignorePunctuation: true }], (o) => {
      const collator = new Intl.Collator(locale, o);
      const sorted = words.toSorted(collator.compare);
      return [sorted.map((word, i) => (i && collator.compare(sorted[i - 1], word) === 0 ? "=" : "<") + word).join(""), JSON.stringify({ ...collator.resolvedOptions(), locale: _ })];
    }),
};

const everyday = ["percent", "currency", "notation", "plural", "relative", "list", "styles", "names", "methods", "displayNames", "dateRange"];

/** Returns the rows that the tests hold: all of them for three locales, a spread of the everyday ones for each language, and a thinner one for each region. */
export function rows(locale) {
  const whole = ["en-US", "en-GB", "de"].includes(locale);
  stride = whole ? 1 : locale.includes("-") ? 17 : 7;
  return (whole ? Object.keys(grids) : everyday).flatMap((name) =>
    grids[name](locale).map(([options, result]) => `${name} ${JSON.stringify(options)}: ${result}`),
  );
}
