const t = (f) => { try { return f(); } catch (e) { return "throws " + e.name; } };
const units = (s) => s.split("").map((c) => c.charCodeAt(0).toString(16)).join(" ");
const source = (_, value, context) => context.source ?? value;

export const aiTools = {
  numbers: () => ["-0", "1e400", "1E+2", "9007199254740993", "5e-324", "0.1"].map((s) => (Object.is(JSON.parse(s), -0) ? "-0" : String(JSON.parse(s)))),
  invalid: () => ["", " ", "[1,]", '{"a":1,}', "01", "[1 2]", '{"a" 1}', "\ufeff1", '"\t"', "1 2", "{}{}", "[", '{"a":1]', '"\\x"', '"\\u12"', "nul", "1.", "]", "1]", "{1:2}", "'a'", "NaN", "[1]x", undefined, {}].map((s) => t(() => JSON.parse(s))),
  coercion: () => [JSON.parse(null), JSON.parse(1), JSON.parse(["[1]"]), JSON.parse(Buffer.from('"ä"')), JSON.parse(" 1\r\n", null), JSON.parse("1", {})],
  surrogates: () => ['"\\ud800"', '"\ud800"', '"a\\udc00\\ud83d\\udd27\\n"', '"\ud83d\\udd27"', '"\ufffd🔧\udc00ä"', '"\\\\ud800"'].map((s) => units(JSON.parse(s))),
  keys: () => { const o = JSON.parse('{"b":1,"2":1,"__proto__":{"x":1},"b":2,"":3,"\\u00e4":4}'); return [Object.entries(o), o.x ?? null]; },
  deep: () => [JSON.parse("[".repeat(3000) + "]".repeat(3000)).length, t(() => JSON.parse("[".repeat(3000)))],
  reviver_order: () => { const l = []; JSON.parse('{"a":[1,{"b":2}],"c":3}', function (k, v) { l.push([k, Array.isArray(this)]); return v; }); return l; },
  reviver_results: () => [JSON.parse('{"a":1,"b":[1,2],"c":2}', (_, v) => (v === 1 ? undefined : v)), JSON.parse("1", () => "x"), t(() => JSON.parse("1", () => { throw new RangeError(); })), JSON.parse('["[1]"]', (_, v) => (typeof v === "string" ? JSON.parse(v) : v))],
  reviver_source: () => [JSON.parse('[1.0, {"id" : 12345678901234567890, "s":"\\u0061"}, null]', source), JSON.parse(" 1e1 ", source), JSON.parse('{"a":{"x":1.0},"a":2.0,"b":1.0,"b":[3.0],"c":[1],"c":{"0":4.0}}', source)],
  reviver_changes_what_follows: () => JSON.parse("[1.0, 2.0, [3.0], 4.0]", function (k, v, c) { if (k === "0" && v === 1) { this[1] = 7; this[2] = [3]; } return source(k, v, c); }),
  indents: () => [2, Infinity, -Infinity, "\t", "\u00a0·", "ä".repeat(12)].map((indent) => [JSON.stringify({ a: ["ö\t"], b: 1 }, ["a"], indent), JSON.stringify(undefined, null, indent) ?? null]),
  big_integers_round_trip: () => JSON.stringify(JSON.parse('{"id":12345678901234567890}', (k, v, c) => (k === "id" ? JSON.rawJSON(c.source) : v))),
};
