type Source = Iterator<unknown>;

const each = (source: Source): Iterable<unknown> => ({ [Symbol.iterator]: () => source });

function checkCount(count: unknown, least: number, most: number) {
  if (typeof count !== "number" || Math.trunc(count) !== count) throw new TypeError("Expected an integer");
  if (count < least || count > most) throw new RangeError(`Expected an integer from ${least} to ${most}`);
}

export function chunks(this: Source, size: number) {
  checkCount(size, 1, 2 ** 32 - 1);
  return (function* (source) {
    let chunk = [];
    for (const item of each(source)) {
      if (chunk.push(item) < size) continue;
      yield chunk;
      chunk = [];
    }
    if (chunk.length > 0) yield chunk;
  })(this);
}

export function windows(this: Source, size: number, undersized = "only-full") {
  checkCount(size, 1, 2 ** 32 - 1);
  if (undersized !== "only-full" && undersized !== "allow-partial") throw new TypeError('Expected "only-full" or "allow-partial"');
  return (function* (source) {
    const window = [];
    for (const item of each(source)) {
      if (window.push(item) > size) window.shift();
      if (window.length === size) yield window.slice();
    }
    if (undersized === "allow-partial" && window.length > 0 && window.length < size) yield window;
  })(this);
}

export function includes(this: Source, wanted: unknown, skip = 0) {
  checkCount(skip, 0, Infinity);
  for (const item of each(this)) {
    if (skip-- <= 0 && (item === wanted || Object.is(item, wanted))) return true;
  }
  return false;
}

export function join(this: Source, separator?: string) {
  return [...each(this)].join(separator);
}
