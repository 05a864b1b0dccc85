const t = (f) => { try { return f(); } catch (e) { return "throws " + e.name; } };
let seed = 1;
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
const checksum = (numbers) => numbers.reduce((sum, n) => (sum * 31 + n) % 1000000007, 0);
const shapes = {
  random: () => () => below(1000),
  few: () => () => below(4),
  runs: () => { let at = 0, step = 1; return () => (below(25) ? (at += step) : ((step = below(7) - 2), (at = below(600)))); },
};
const sizes = [0, 1, 2, 5, 7, 8, 9, 10, 20, 63, 64, 65, 66, 100, 130, 200, 333, 700, 1500];

// Each size gives a checksum of the ids in their new order, and the number of comparisons.
const sorted = (shape, missing) => () => sizes.map((length) => {
  const next = shapes[shape](), rows = Array.from({ length }, (_, id) => ({ id, x: missing && !below(missing) ? undefined : next() }));
  let calls = 0;
  return [checksum(rows.sort((a, b) => (calls++, a.x - b.x)).map((row) => row.id)), calls].join();
});

export const aiTools = {
  ...Object.fromEntries(Object.keys(shapes).flatMap((shape) => [[shape, sorted(shape)], [shape + "_with_missing_keys", sorted(shape, 40)]])),
  holes_and_undefined: () => [[3, , undefined, 1, , 2].sort((a, b) => a - b), [3, , undefined, 1].toSorted((a, b) => a - b), Array.prototype.sort.call({ length: 4, 0: 2, 3: 1, 5: 0 }, (a, b) => a - b)].map(Object.entries),
  refusals: () => { const list = [3, 2, 1]; return [t(() => Object.freeze([2, 1]).sort((a, b) => a - b)), t(() => list.sort((a) => { if (a === 1) throw new RangeError(); return -1; })), list, t(() => [2, 1].sort(1)), t(() => [2, 1].sort(() => 1n)), t(() => Uint8Array.prototype.sort.call([2, 1], () => 0))]; },
  comparator_changes_the_list: () => { const list = [3, 1, 2]; return list.sort((a, b) => ((list.length = 0), a - b)); },
  typed: () => [[...Float64Array.of(3, -1, 2).sort((a, b) => b - a)], [...BigInt64Array.of(1n, 3n, 2n).toSorted((a, b) => Number(b - a))].map(String), [...Uint8Array.of(9, 3, 2, 1).subarray(1).toSorted((a, b) => a - b)]],
};
