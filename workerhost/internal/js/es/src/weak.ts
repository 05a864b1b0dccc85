import { checkFunction, isObject, tag } from "./lib/builtin";

type Deref = () => unknown;

declare const native: {
  /** The result gives the target until it has been collected, and then undefined. */
  weaken(target: object): Deref;
  /** Runs a task of its own. */
  later(run: () => void): void;
};

function weaken(target: unknown): Deref {
  if (isObject(target)) return native.weaken(target);
  if (typeof target === "symbol" && Symbol.keyFor(target) === undefined) return () => target;
  throw new TypeError("Only an object or an unregistered symbol can be held weakly");
}

/** The targets that this task has seen, which must outlive it. */
const kept = new Set<unknown>();

function keep(target: unknown) {
  if (kept.size === 0) native.later(() => kept.clear());
  kept.add(target);
  return target;
}

export class WeakRef {
  #deref: Deref;

  constructor(target: unknown) {
    this.#deref = weaken(target);
    keep(target);
  }

  deref() {
    const target = this.#deref();
    return target && keep(target);
  }
}

interface Cell {
  target: Deref;
  held: unknown;
}

const FIRST_SWEEP = 64;

export class FinalizationRegistry {
  #cleanup: (held: unknown) => void;
  #cells = new Set<Cell>();
  #byToken = new WeakMap<WeakKey, Cell[]>();
  /** The collector tells nobody, so the registry looks for itself whenever it has doubled. */
  #sweepAt = FIRST_SWEEP;

  constructor(cleanup: (held: unknown) => void) {
    this.#cleanup = checkFunction(cleanup, "The cleanup callback");
  }

  register(target: unknown, held: unknown, token: WeakKey | undefined = undefined) {
    if (target === held) throw new TypeError("The target cannot be its own held value");
    const cell = { target: weaken(target), held };
    if (token !== undefined) this.#byToken.getOrInsert(token, []).push(cell);
    if (this.#cells.add(cell).size < this.#sweepAt) return;
    this.#sweepAt = Infinity;
    native.later(() => this.#sweep());
  }

  unregister(token: WeakKey) {
    const cells = this.#byToken.getOrInsert(token, []);
    this.#byToken.delete(token);
    return cells.filter((cell) => this.#cells.delete(cell)).length > 0;
  }

  #sweep() {
    const cleanup = this.#cleanup;
    try {
      for (const cell of this.#cells) {
        if (cell.target() === undefined && this.#cells.delete(cell)) cleanup(cell.held);
      }
    } finally {
      this.#sweepAt = Math.max(FIRST_SWEEP, 2 * this.#cells.size);
    }
  }
}

tag({ WeakRef, FinalizationRegistry });
