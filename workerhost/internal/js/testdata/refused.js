const nested = (depth, text) => "[".repeat(depth) + text + "]".repeat(depth);
const asText = { with: { type: "text" } };
const attempts = {
  deadJump: () => eval("for (const b of [1]) if (1 > 2) continue"),
  spread: () => (0, eval)("null?.b(...[1])"),
  finally: () => globalThis.eval("() => { try {} finally { try { return 2 } catch {} } }"),
  deepSurrogate: () => JSON.parse(nested(300, '"\\ud800"')),
  deepReviver: () => JSON.parse(nested(10_001, "1"), (_, value) => value),
  importAsText: () => import("./modules/a.json", asText),
  generatorText: () => async function* () {}.constructor("yield 1"),
};
export const aiTools = Object.fromEntries(Object.entries(attempts).map(([name, run]) => [name, () => (async () => run())().catch(String)]));
