const t = (f) => { try { return f(); } catch (e) { return "throws " + e.name; } };
const re = (source, flags) => new RegExp(source, flags);
const all = (text, flags, ...sources) => sources.map((source) => t(() => text.match(re(source, flags))));
const raw = (strings) => strings.raw[0].split(" ");
const units = (text) => [...text].map((char) => char.codePointAt(0).toString(16)).join(" ");

export const aiTools = {
  categories: () => all("aÖǅ中7Ⅷ½«€ \u0308\0", "gu", ...raw`\p{L} \p{Lu} \p{LC} \p{Letter} \p{gc=Nl} \p{General_Category=Number} \p{punct} \p{Sc} \p{Z} \p{M} \p{C} \P{L} [^\P{N}]`),
  scripts: () => all("aβж中あーक१ب", "gu", ...raw`\p{Script=Latin} \p{sc=Grek} \p{sc=Cyrl} \p{Script=Han} \p{sc=Hira} \p{scx=Hira} \p{Script_Extensions=Devanagari} \p{sc=Arabic} \p{sc=Zyyy}`),
  binary_properties: () => all("a_1 #🔧©\u0308ß\u{e0fff}", "gu", ...raw`\p{Emoji} \p{EPres} \p{ExtPict} \p{Alpha} \p{IDS} \p{ID_Continue} \p{space} \p{AHex} \p{Any} \P{Assigned} \p{Lowercase} \p{CWU} \p{Dia}`),
  unknown_properties: () => all("a", "u", ...raw`\p{Latin} \p{letter} \p{sc=Nope} \p{ASCII=Y} \p{} \p{L \pL \p{RGI_Emoji} \p{=L}`),
  emoji_sequences: () => all("a👩‍👩‍👧👍🏽🇩🇪1️⃣⌚", "gv", ...raw`\p{RGI_Emoji} \p{RGI_Emoji_Flag_Sequence} [\p{RGI_Emoji}--\q{🇩🇪}] \P{RGI_Emoji} [^\p{Basic_Emoji}] (?<=\p{RGI_Emoji_Flag_Sequence})\d`),
  set_operations: () => all("abcäAB1-", "gv", ...raw`[\p{L}--[a-z]] [\w&&\p{Lu}] [[a-c]--b--c] [\q{abc|ab}x] [^[^a]] [a-] [a&&&b] [a--b&&c] [ab--c] [(] [\-] [a-c--b] [!!]`),
  ignore_case: () => [["ß", "ẞ"], ["k", "K"], ["s", "ſ"], ["σ", "ς"], ["i", "İ"], ["ı", "I"], ["µ", "Μ"], ["𐐀", "𐐨"], ["ǆ", "ǅ"], ["ᾀ", "ᾈ"], ["ω", "Ω"]].map(([a, b]) => ["i", "iu"].flatMap((f) => [re(a, f).test(b), re(`^[${b}]+$`, f).test(a), re(`^(.+)-\\1$`, f).test(`${a}-${b}`)])),
  ignore_case_wide_ranges: () => [/[\u0100-\uffff]/iu.test("ß"), /[\0-\u00ff]/iu.test("ẞ"), /[\u0100-\uffff]/i.test("k"), /[\u0100-\uffff]/iu.test("k"), /\P{Lu}/iu.test("A"), /\P{Lu}/iv.test("A")],
  ascii_classes: () => all("ä٣_\ufeff\u180e\u0085\u2028\v", "g", ...raw`\w \d \s . \b. ^. .$`),
  legacy_syntax: () => all("a{,2}]\x01\x08\\c8-k<a>p{L}", "g", ...raw`a{,2} ] \1 \01 [\b] \c \8 [\w-a] \k<a> \p{L} (?=a)* \u{1} a** {1} (?<=a)+ [b-a] a{2,1} [\c1]`),
  groups: () => { const m = /(?<z>a)(b)?(?<größe>c)(?<\u0061>d)?(?<__proto__>e)/.exec("xace"); return [m, Object.keys(m), Object.entries(m.groups), Object.getPrototypeOf(m.groups)]; },
  duplicate_names: () => [/(?:(?<x>a)|(?<x>b))\k<x>/.exec("abb").groups, "ab".replace(/(?<x>a)|(?<x>b)/g, "[$<x>]"), t(() => re("(?<x>a)(?<x>b)")), t(() => re("(?:(?<x>a)|b)(?:c|(?<x>d))"))],
  capture_rules: () => [/(z)((a+)?(b+)?(c))*/.exec("zaacbbbcac"), /(a*)*/.exec("b"), /(a*)+/.exec("b"), /(?=(a+))a*b\1/.exec("baaabac"), /(?!(a))\1b/.exec("b"), /(?=.*(c))(a)/.exec("abc"), /(?<=(\d+)(\d+))$/.exec("1053"), /(?<=\1(a))b/.exec("aab")],
  modifiers: () => all("aB\nAb", "g", ...raw`(?i:a)b (?i:a(?-i:B)) (?s:.)A (?m:^A) (?i)a (?ii:a) (?i-i:a) (?-:a) (?g:a)`),
  indices: () => { const m = /(?<a>🔧)(x)?(?<b>b)/du.exec("a🔧b"); return [m.indices, m.indices.groups, m.indices.groups.a === m.indices[1], "indices" in /a/.exec("a"), [..."aa".matchAll(/a/dg)].map((x) => x.indices)]; },
  surrogates: () => [/[\uD800-\uDBFF][\uDC00-\uDFFF]/.test("🔧"), /\ud83d/.test("🔧"), /\ud83d/u.test("🔧"), /\udd27/u.test("🔧"), /^\ud83d\udd27$/u.test("🔧"), /^[🔧]$/.test("🔧"), /^.$/su.test("\ud83d"), units(re("\ud83d").source), "🔧".split(/(?:)/).length, [..."🔧a".matchAll(/(?:)/gv)].map((m) => m.index), "🔧a".replaceAll(/(?:)/gv, "-")],
  last_index: () => { const g = /a/g, y = /a/y, n = /a/; n.lastIndex = 5; return [g.test("aa"), g.lastIndex, "ba".search(g), g.lastIndex, g.exec("aa").index, g.test("aa"), g.lastIndex, y.test("ba"), (y.lastIndex = 1, "ba".replace(y, "x")), y.lastIndex, n.test("a"), n.lastIndex, "aaba".match(/a/gy), (g.lastIndex = -1, g.test("a")), t(() => Object.freeze(/a/g).test("a")), Object.freeze(/a/).test("a")]; },
  literals_are_fresh: () => { const make = () => /a/g, first = make(); first.test("a"); return [first === make(), make().lastIndex]; },
  replacement_templates: () => raw`$$ $& $' $1 $01 $2 $3 $10 $0 $00 $<n> $<no> $<n $ a$ $$1 ä$1`.concat("$`").map((s) => ["xaby".replace(/(?<n>a)(c)?b/, s), "xäy".replace(/ä/, s)]),
  replacer_function: () => { const calls = []; return ["a1b".replace(/(?<l>[a-z])(x)?/g, (...a) => (calls.push(a), "zz".replace(/z/g, a[3]))), calls, "a".replace(/a/, () => null), "a".replace(/a/), t(() => "a".replace(/a/, () => Symbol())), "a".replace(/a/, { toString: () => "$&$&" })]; },
  split: () => ["a1b2c".split(/(\d)/, 3), "".split(/a/), "".split(/(?:)/), "ab".split(/(?:)/), "a,b".split(/,/y), "ab".split(/a*?/), "ab".split(/a*/), ",a,".split(/,/), "a,b".split(/,/, 0), "a,b".split(/,/, -1), "a,b".split(/,/, NaN), "a,b".split(/,/, Infinity), "ab".split(/$/), "ab".split(/(x)?b/)],
  source_and_flags: () => [re("").source, re("/").source, re("[/]\\/").source, re("\n\\\n\u2028").source, String(re("a/b", "ysmigd")), re("a", "v").flags, re("a", "v").unicode, re("a", "d").hasIndices, RegExp.prototype.source, RegExp.prototype.flags, String(RegExp.prototype), ...["gg", "uv", "x"].map((f) => t(() => re("a", f)))],
  constructor: () => { const a = /a/g; return [RegExp(a) === a, new RegExp(a) === a, String(new RegExp(a, "i")), String(RegExp(a, "")), String(new RegExp()), String(re(null)), String(re(12)), String(re({ [Symbol.match]: true, source: "b", flags: "m" })), a.constructor === RegExp, a instanceof RegExp, ({}) instanceof RegExp, RegExp[Symbol.species] === RegExp, typeof RegExp, /native code/.test(RegExp), String(RegExp.call(null, "c")), String(new (RegExp.bind(null, "d"))()), String(Reflect.construct(RegExp, ["e"])), RegExp.name, RegExp.length, Object.keys(RegExp), Object.prototype.toString.call(a), Object.keys(a), JSON.stringify(a), String(a.compile("c", "i")), a.test("C")]; },
  subclass: () => { class Plain extends RegExp {} class Loud extends RegExp { exec(s) { const m = super.exec(s); if (m) m[0] = m[0].toUpperCase(); return m; } } const loud = new Loud("\\p{L}", "gu"); return [loud instanceof Loud, "aä".match(loud), "a-ä".replace(loud, "[$&]"), "1a2".split(loud), [..."ab".matchAll(loud)].join(), "1a2".split(new Plain("a")), new Plain("a").test("a")]; },
  own_exec: () => { const r = /a/; r.exec = () => null; return [r.test("a"), "a".replace(r, "b"), "a".search(r), t(() => RegExp.prototype.exec.call({}, "a")), t(() => Object.create(/a/).source)]; },
  coercion: () => [/^undefined$/.test(), /1/.test(1), /a/.exec({ toString: () => "a" }).input, /1/.exec(1).input, t(() => /a/.test(Symbol()))],
  patterns_from_strings: () => ["a.b".match(".").index, "a1".search("\\d"), [..."abab".matchAll("(?<x>b)")].map((m) => m.groups.x), eval("/(?:(a)|(b))+/").exec("ab"), String(eval("/a\\/b/gi")), t(() => "a".matchAll(/a/)), t(() => "a".replaceAll(/a/, "")), t(() => "a".includes(/a/))],
  last_match: () => { /(b)(x)?(c)/.test("abcd"); /no/.test("z"); return [RegExp.$1, RegExp.$2, RegExp.$3, RegExp.$4, RegExp.lastMatch, RegExp.lastParen, RegExp.leftContext, RegExp["$'"], RegExp.input, "ab".replace(/(.)/g, () => RegExp.$1 + RegExp.$1)]; },
  escape: () => ["1.5+x", "a-b c\n", "ä🔧/"].map((s) => [RegExp.escape(s), re(`^${RegExp.escape(s)}$`, "v").test(s)]),
  kinds_of_string: () => { const long = "x".repeat(40); return [long + "ä" + long, long + "a" + long, JSON.parse(`"${long}ä"`), decodeURIComponent(long + "%C3%A4"), `\ufeff${long}`].map((s) => [/[^x]/.exec(s).index, s.replace(/x+/g, "")]); },
  long_text: () => { const text = "QUJD".repeat(1e5); return [/^(?:[A-Za-z0-9+/]{4})*$/.test(text), /\w+!/.test(text.slice(0, 5000)), /^.*?D$/.test(text), text.replace(/[QU]/g, "").length]; },
  tokeniser: () => { const text = "größe 12 ".repeat(2000), kinds = [/\d+/y, /\s+/y, /\p{L}+/uy]; let count = 0; for (let at = 0; at < text.length; count++) at = kinds.find((k) => ((k.lastIndex = at), k.test(text))).lastIndex; return count; },
};
