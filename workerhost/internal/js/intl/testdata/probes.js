const at = new Date(Date.UTC(2024, 2, 5, 14, 7, 9));
const thrown = (...runs) =>
  runs.map((run) => {
    try {
      return run();
    } catch (error) {
      return error.name;
    }
  });
const locale = (tag) => new Intl.NumberFormat(tag).resolvedOptions().locale;

export const aiTools = {
  defaults: () => [(1234567.891).toLocaleString(), at.toLocaleString(), locale(), locale([]), locale("default"), Intl.DateTimeFormat().resolvedOptions()],
  lookup: () => ["de-DE", "DE-at", "de-US", "zh-TW", "zh-CN", "pt-BR", ["xx", "fr"], new Intl.Locale("en-GB"), "en-u-nu-latn-hc-h23"].map(locale),
  traditionalChinese: () => ["zh-TW", "zh-CN"].map((tag) => (1e8).toLocaleString(tag, { notation: "compact" })),
  canonical: () => Intl.getCanonicalLocales(["EN-us", "en-US", "iw", "zh-hant-tw", "en-u-nu-latn-ca-gregory", "de-x-foo", "de-1996-u-kn-true", "es-419"]),
  malformed: () => thrown(...["en_US", "", "e", "en-", "en-u", "en-US-US", "de-1996-1996", "é", [5], null].map((tag) => () => locale(tag))),
  supported: () => [Intl.NumberFormat, Intl.Collator, Intl.PluralRules].map((c) => c.supportedLocalesOf(["de-de", "xx", "en-u-kn"])),
  keywords: () => [
    at.toLocaleTimeString("en-US-u-hc-h23"),
    new Intl.DateTimeFormat("en-u-hc-h23", { hour: "numeric", hourCycle: "h12" }).resolvedOptions().locale,
    ["a10", "a9"].sort(new Intl.Collator("en-u-kn").compare),
    ["af", "ä", "ad"].sort(new Intl.Collator("de-u-co-phonebk").compare),
    new Intl.Collator("de", { usage: "search", sensitivity: "base" }).compare("ä", "ae"),
  ],
  badOptions: () =>
    thrown(
      () => new Intl.NumberFormat("en", { style: "currency" }),
      () => new Intl.NumberFormat("en", { style: "currency", currency: "EURO" }),
      () => new Intl.NumberFormat("en", { style: "unit", unit: "newton" }),
      () => new Intl.NumberFormat("en", { minimumFractionDigits: 3, maximumFractionDigits: 1 }),
      () => new Intl.NumberFormat("en", null),
      () => new Intl.DateTimeFormat("en", { dateStyle: "full", hour: "numeric" }),
      () => new Intl.DateTimeFormat("en").format(NaN),
      () => at.toLocaleDateString("en", { timeStyle: "short" }),
      () => new Intl.RelativeTimeFormat().format(1, "decade"),
      () => new Intl.RelativeTimeFormat().format(Infinity, "day"),
      () => new Intl.ListFormat().format([1]),
      () => Intl.NumberFormat.prototype.formatToParts.call(new Intl.ListFormat(), 1),
      () => Date.prototype.toLocaleString.call({}),
      () => Number.prototype.toLocaleString.call("1"),
      () => "a".localeCompare(Symbol()),
    ),
  zoneSpelling: () =>
    thrown(...["asia/kolkata", "Asia/Calcutta", "US/Eastern", "utc", "Etc/UTC", "EST5EDT", "+0530", "-08", "+24:00", "Local", "", "Mars/Olympus", "../UTC"].map(
      (timeZone) => () => new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone,
    )),
  isoCalendar: () =>
    [{}, { era: "short", hourCycle: "h23" }, { hour: "numeric", minute: "numeric" }, { year: "2-digit", month: "2-digit", day: "2-digit" }].flatMap((o) =>
      ["en", "fr"].map((tag) => at.toLocaleString(tag, { ...o, calendar: "iso8601" })),
    ),
  extremeDates: () => [-8.64e15, 8.64e15, -1, Date.UTC(1880, 0), NaN].map((t) => new Date(t).toLocaleString("en-US", { timeZone: "Europe/Berlin", timeZoneName: "short" })),
  values: () =>
    ["12345678901234567890.1235", " 1e3 ", "0x10", "", "abc", "-0", "1e400", null, undefined, true, [7], { valueOf: () => "9007199254740993" }, Object(5n), at].map(
      new Intl.NumberFormat().format,
    ),
  receivers: () => [(10n ** 21n).toLocaleString("de"), Object(1e3).toLocaleString(), (-0).toLocaleString(), Object(1000n).toLocaleString()],
  lists: () => {
    const loop = [1000];
    loop.push(loop);
    return [[1234.5, null, at, "x", [1e3]].toLocaleString("de"), new Float64Array([0.5]).toLocaleString("en", { style: "percent" }), loop.toLocaleString()];
  },
  casing: () => ["i".toLocaleUpperCase("tr"), "Iİ".toLocaleLowerCase(["az"]), "άλφα".toLocaleUpperCase("el"), "straße i".toLocaleUpperCase(), "ΟΔΟΣ".toLocaleLowerCase("xx")],
  compare: () => ["ä".localeCompare("z"), "ä".localeCompare("z", "sv"), "ä".localeCompare("z", "de"), "å".localeCompare("z", "nb"), "a".localeCompare("A", undefined, { sensitivity: "base" }), "u".localeCompare()],
  scripts: () => ["en", "ru", "el", "zh", "ko"].map((tag) => ["b", "я", "Б", "A", "ω", "中", "阿", "가", "1", "á"].filter((s) => tag === "zh" || !/[中阿]/.test(s)).sort(new Intl.Collator(tag).compare).join("")),
  objects: () => {
    class Money extends Intl.NumberFormat {
      extra = 1;
    }
    const format = Object.freeze(new Money("de"));
    return [
      format.format(1.5), format.format === format.format, format instanceof Money, Intl.NumberFormat() instanceof Intl.NumberFormat, Reflect.ownKeys(new Intl.Collator()),
      String(format), String(Intl), Intl.Collator.name, Object.keys(Intl), Object.keys(Intl.ListFormat.prototype), "".localeCompare.length, new Intl.Collator().constructor === Intl.Collator,
    ];
  },
  localeObject: () => {
    const tag = new Intl.Locale("de-at-u-hc-h12", { region: "CH", numeric: true });
    const sizes = ["en", "zh-TW", "en-Latn-GB"].flatMap((name) => [`${new Intl.Locale(name).maximize()}`, `${new Intl.Locale(name).minimize()}`]);
    return [`${tag}`, tag.baseName, tag.script, tag.hourCycle, tag.numeric, sizes, ["en", "de", "he", "en-IN", "en-u-fw-mon"].map((name) => new Intl.Locale(name).getWeekInfo())];
  },
  segments: () =>
    ["grapheme", "word", "sentence"].map((granularity) =>
      Array.from(new Intl.Segmenter("en", { granularity }).segment("It's 3.5 mm, e\u0301 👩‍👩‍👧🇩🇪\ud800 a_b. Größe?\r\nJa"), (s) => `${s.index}:${escape(s.segment)}${s.isWordLike ? "!" : ""}`).join(" "),
    ),
  containing: () => [-1, 0, 1, 2, 3, 4].map((i) => new Intl.Segmenter().segment("a😀b").containing(i) ?? null),
  badCodes: () => thrown(() => new Intl.DisplayNames("en"), ...["region", "script", "currency", "language"].map((type) => () => new Intl.DisplayNames("en", { type }).of("1-x"))),
  noLanguage: () => [(1e21).toLocaleString("fullwide", { useGrouping: false }), at.toLocaleString("default", { month: "long" })],
  dateToString: () => [String(at), at.toTimeString(), `${new Date(NaN)}`],
  pluralsOfAnyLanguage: () => [[0, 1, 2, 3, 11, 100].map((n) => new Intl.PluralRules("ar").select(n)), new Intl.PluralRules("sl").selectRange(102, 201)],
};
