// Random programs of loops, jumps, constant tests and try statements, and random work on arrays with holes.
let seed = 1;
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
const pick = (...choices) => choices[below(choices.length)];

function statement(depth, scope) {
  const id = below(1000), inner = (more) => block(depth - 1, { ...scope, ...more });
  const test = () => pick("1 > 2", "null", "!0", "'a'", "void 0 && n", "0 || 1", "n++ % 2", "n++ % 3", "-0", "`a`", "typeof 1");
  const label = `l${depth}`, loop = { loop: true, breaks: true, loops: [...scope.loops, label], labels: [...scope.labels, label] };
  const simple = [() => `log(${id});`, () => `{ const z = n++; keep(() => z); }`, () => `log([null?.a(...[1]), ${id}].length);`, () => pick(`return ${id};`, `throw ${id};`)];
  if (scope.breaks) simple.push(() => "break;");
  if (scope.loop) simple.push(() => "continue;", () => `continue ${pick(...scope.loops)};`);
  if (scope.labels.length) simple.push(() => `break ${pick(...scope.labels)};`);
  if (scope.pause) simple.push(() => `log(${scope.pause} ${id});`);
  if (depth === 0 || below(4) === 0) return pick(...simple)();
  return pick(
    () => `if (${test()}) ${inner()}`,
    () => `if (${test()}) ${inner()} else ${inner()}`,
    () => `${label}: for (const b of closing()) { keep(() => b); ${inner(loop)} }`,
    () => `${label}: for (let i = 0; i < 2; i++) { keep(() => i); ${inner(loop)} }`,
    () => `${label}: for (const k in { a: 1, b: 2 }) ${inner(loop)}`,
    () => `${label}: ${pick("while (0)", "for (let i; 1 < 0; )")} ${inner(loop)}`,
    () => `${label}: do ${inner(loop)} while (false);`,
    () => `${label}: ${inner({ labels: loop.labels })}`,
    () => `switch (n++ % 3) { case 0: let s = n; keep(() => 1); ${inner({ breaks: true })} case 1: ${inner({ breaks: true })} }`,
    () => `try ${inner()} finally ${inner()}`,
    () => `try ${inner()} catch (e) { keep(() => e); ${inner()} } finally ${inner()}`,
    () => `try ${inner()} catch ${inner()}`,
  )();
}

function block(depth, scope) {
  const own = below(2) ? "let v = n; keep(() => v);" : "";
  return `{ ${own} ${Array.from({ length: 1 + below(2) }, () => statement(depth, scope)).join(" ")} }`;
}

async function runProgram() {
  const [pause, sample] = pick(["", function () {}], ["await", async function () {}], ["yield", function* () {}]);
  const source = `"use strict"; let n = 0; ${block(4, { loops: [], labels: [], pause })}`, seen = [], kept = [], stopAt = below(4);
  function* closing() { try { yield 1; yield 2; } finally { seen.push("closed"); } }
  try {
    let result = await sample.constructor("log", "keep", "closing", source)((x) => seen.push(x), (f) => kept.push(f), closing);
    for (let step = 0, generator = result; pause === "yield" && !result.done; step++) seen.push((result = step === stopAt ? generator.return("stop") : generator.next(step)));
    seen.push(result);
  } catch (error) {
    seen.push("throws " + (error?.name ?? error));
  }
  return [source, JSON.stringify([seen, kept.map((f) => f())])];
}

const arraySteps = [
  (a) => a.map((x) => x), (a) => (a.pop(), a), (a) => (a.push(below(9)), a), (a) => ((a.length = below(6)), a), (a) => ((a[below(6)] = below(9)), a),
  (a) => (delete a[below(6)], a), (a) => (a.push(typeof a.shift()), a), (a) => (a.unshift(1), a), (a) => (a.splice(below(3), below(2), 7), a), (a) => a.splice(below(2), 3),
  (a) => a.slice(below(2)), (a) => a.concat([, 2]), (a) => a.reverse(), (a) => a.toReversed(), (a) => a.sort(), (a) => a.toSorted(), (a) => a.toSpliced(1, 1),
  (a) => (a.length ? a.with(0, 3) : a), (a) => a.fill(4, 1, 2), (a) => a.copyWithin(0, 1), (a) => a.filter(() => true), (a) => a.flat(), (a) => Array.from(a), (a) => [...a],
  (a) => Array.of.apply(null, a), (a) => Object.defineProperty(a, below(4), { value: 5, writable: true, enumerable: true, configurable: true }),
];

function runArray() {
  let array = [1, 2, 3, 4];
  const steps = Array.from({ length: 12 }, () => pick(...arraySteps)), seen = [];
  for (const step of steps) {
    array = step(array);
    seen.push([Object.keys(array).join(""), array.join(), array.includes(undefined), array.indexOf(undefined), array.lastIndexOf(undefined), "".concat.apply("", array)]);
  }
  return [steps.join("; "), JSON.stringify(seen)];
}

/** Each answer is a checksum of fifty runs. To see one run, return the list in its place. */
const batches = (run) => async () => {
  const sums = [];
  for (let batch = 0; batch < 8; batch++) {
    let sum = 0;
    for (let i = 0; i < 50; i++) for (const c of (await run())[1]) sum = (sum * 31 + c.charCodeAt(0)) % 1000000007;
    sums.push(sum);
  }
  return sums;
};

export const aiTools = { programs: batches(runProgram), arrays: batches(runArray) };
