// Seeded random patterns and texts. Each case is one line of text, the same on every engine that is right.
export function* cases(seed, count) {
  const below = (n) => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0, (seed >>> 8) % n);
  const pick = (list) => list[below(list.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make).join("");
  const letters = ["a", "a", "a", "b", "b", "c", "A", "B", "1", " ", "\n", "-", "ä", "Ä", "ſ", "K", "k", "🔧", "_"];
  const escapes = String.raw`\d \D \w \W \s \S \1 \2 \k<x> \p{L} \P{Lu} \p{Ll} \x61 \u0062 \u{1F527} \n \- . .`.split(" ");
  const member = () => pick([pick(letters), pick(letters), "a-c", "A-Z", "\\w", "\\W", "\\d", "\\S", "\\p{Lu}", "\\P{Ll}"]);
  const operand = () => pick([`[${some(2, member)}]`, `[^${some(2, member)}]`, "\\w", "\\p{L}", "a", "\\q{ab|c|}", "\\q{aa|abc}"]);
  const atom = (depth, flags) => {
    const kind = below(depth > 2 ? 9 : 15);
    if (kind < 5) return pick(letters);
    if (kind < 7) return pick(escapes);
    if (kind < 9) return flags.includes("v") && below(2) ? `[${operand()}${pick(["", "--", "&&"])}${operand()}]` : `[${pick(["", "", "^"])}${some(3, member)}]`;
    return `(${pick(["", "", "", "?:", "?:", "?<x>", "?<y>", "?i:", "?-i:", "?ms:"])}${pattern(depth + 1, flags)})`;
  };
  const quantifier = () => (below(2) ? "" : pick(["*", "+", "?", "{2}", "{0,2}", "{1,}", "{2,3}", "{0}"]) + pick(["", "", "?"]));
  const term = (depth, flags) => {
    const kind = below(12);
    if (kind === 0) return pick(["^", "$", "\\b", "\\B"]);
    if (kind === 1 && depth < 3) return `(${pick(["?=", "?!", "?<=", "?<!"])}${pattern(depth + 1, flags)})`;
    return atom(depth, flags) + quantifier();
  };
  const pattern = (depth, flags) => some(3, () => term(depth, flags)) + (below(3) ? "" : "|" + pattern(depth + 1, flags));
  const pieces = String.raw`\ \ \ ( ) [ ] { } ? * + | ^ $ - , < > = ! : & / 0 1 8 a b c k p q u x (? (?< \u{ \k<a> {1} [^ -- && \c \p{L}`.split(" ");

  for (let i = 0; i < count; i++) {
    const flags = ["d", "g", "i", "m", "s"].filter(() => !below(3)).join("") + pick(["", "", "u", "v"]) + pick(["", "", "", "y"]);
    const noise = i % 4 === 0;
    const source = noise ? some(7, () => pick(pieces)) : pattern(0, flags);
    const texts = [0, 1, 2].map(() => some(8, () => pick(noise ? pieces : letters)));
    let results;
    try {
      const regex = () => new RegExp(source, flags);
      results = texts.map((text) => {
        const found = regex().exec(text);
        return [found, found?.index, found?.groups, found?.indices, text.replace(regex(), "<$1|$<x>|$&>"), text.split(regex())];
      });
      results.push(regex().source);
    } catch (error) {
      results = error.name;
    }
    yield JSON.stringify([source, flags, texts, results]);
  }
}

// Each probe is a digest of 250 cases. To see which case differs, print cases(seed, 250) here and on Bun.
const digest = (seed) => {
  let hash = 0;
  for (const line of cases(seed, 250)) for (let i = 0; i < line.length; i++) hash = Math.imul(hash ^ line.charCodeAt(i), 16777619);
  return hash;
};
export const aiTools = Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map((seed) => [`seed_${seed}`, () => digest(seed)]));
