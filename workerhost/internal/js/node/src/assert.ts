import { coded, refusing, wrongType } from "./lib/errors";
import { named, script } from "./lib/host";

type Message = string | Error | undefined;

const show = (value: unknown) => script("inspect").inspect(value, { depth: 10, breakLength: 100 });
const isDeepEqual = (a: unknown, b: unknown, strict: boolean) => script("equal").isDeepEqual(a, b, strict);

/** What each operator's failure says, when the caller gives no message. */
const wording: Record<string, ((actual: string, expected: string) => string) | undefined> = {
  strictEqual: (a, b) => `Expected values to be strictly equal:\n\n${a} !== ${b}\n`,
  notStrictEqual: (a) => `Expected "actual" to be strictly unequal to: ${a}`,
  deepEqual: (a, b) => `Expected values to be loosely deep-equal:\n\n${a}\n\nshould loosely deep-equal\n\n${b}`,
  notDeepEqual: (a) => `Expected "actual" not to be loosely deep-equal to:\n\n${a}`,
  deepStrictEqual: (a, b) => `Expected values to be strictly deep-equal:\n+ actual - expected\n\n+ ${a}\n- ${b}\n`,
  notDeepStrictEqual: (a) => `Expected "actual" not to be strictly deep-equal to:\n\n${a}\n`,
  match: (a, b) => `The input did not match the regular expression ${b}. Input:\n\n${a}\n`,
  doesNotMatch: (a, b) => `The input was expected to not match the regular expression ${b}. Input:\n\n${a}\n`,
};

class AssertionError extends Error {
  constructor({ message, actual, expected, operator }: { message?: string; actual?: unknown; expected?: unknown; operator?: string }) {
    super(message ?? wording[operator!]?.(show(actual), show(expected)) ?? `${show(actual)} ${operator} ${show(expected)}`);
    Object.assign(this, { generatedMessage: message == null, code: "ERR_ASSERTION", actual, expected, operator });
  }

  toString() {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`;
  }
}
Object.defineProperty(named("AssertionError", AssertionError).prototype, "name", { value: "AssertionError", writable: true, configurable: true });

function failure(message: Message, operator: string, actual?: unknown, expected?: unknown, generated?: string) {
  if (message instanceof Error) return message;
  return Object.assign(new AssertionError({ message: message ?? generated, actual, expected, operator }), { generatedMessage: message == null });
}

function comparing(operator: string, holds: (actual: any, expected: any) => boolean) {
  return (...args: [unknown, unknown, Message?]) => {
    if (args.length < 2) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "actual" and "expected" arguments must be specified');
    if (!holds(args[0], args[1])) throw failure(args[2], operator, args[0], args[1]);
  };
}

function matching(wanted: boolean) {
  return (text: unknown, pattern: unknown) => {
    if (!(pattern instanceof RegExp)) throw wrongType("regexp", "an instance of RegExp", pattern);
    return typeof text === "string" && pattern.test(text) === wanted;
  };
}

/** Returns how a thrown value differs from a class, a pattern, a test or an object of expected properties. */
function mismatch(thrown: any, expected: any): string | undefined {
  if (expected instanceof RegExp) return expected.test(String(thrown)) ? undefined : wording.match!(show(String(thrown)), show(expected));
  if (typeof expected === "function") {
    if (expected.prototype !== undefined && thrown instanceof expected) return;
    if (expected === Error || expected.prototype instanceof Error) {
      return `The error is expected to be an instance of "${expected.name}". Received ${show(thrown)}`;
    }
    return expected.call({}, thrown) === true ? undefined : `The validation function is expected to return "true". Caught error:\n\n${show(thrown)}`;
  }
  if (typeof expected !== "object") throw wrongType("error", "of type function or an instance of Error, RegExp or Object", expected);
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  if (keys.length === 0) throw coded(TypeError, "ERR_INVALID_ARG_VALUE", "The argument 'error' may not be an empty object");
  if (typeof thrown !== "object" || thrown === null) return wording.deepStrictEqual!(show(thrown), show(expected));
  for (const key of keys) {
    if (expected[key] instanceof RegExp && typeof thrown[key] === "string" && expected[key].test(thrown[key])) continue;
    if (!(key in thrown) || !isDeepEqual(thrown[key], expected[key], true)) return wording.deepStrictEqual!(show({ [key]: thrown[key] }), show({ [key]: expected[key] }));
  }
}

/** Holds what was thrown, or nothing. */
type Outcome = [thrown?: any];

function outcomeOf(run: unknown): Outcome {
  if (typeof run !== "function") throw wrongType("fn", "of type function", run);
  try {
    return run(), [];
  } catch (thrown) {
    return [thrown];
  }
}

async function laterOutcomeOf(source: any): Promise<Outcome> {
  const promise = typeof source === "function" ? source() : source;
  if (typeof promise?.then !== "function") throw wrongType("promiseFn", "a Promise, or a function that returns one", promise);
  return promise.then(() => [], (thrown: unknown) => [thrown]);
}

function expectFailure(operator: string, noun: string, outcome: Outcome, expected?: any, message?: Message) {
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  if (outcome.length === 0) {
    throw failure(`Missing expected ${noun}${expected?.name ? ` (${expected.name})` : ""}${message ? `: ${message}` : "."}`, operator, undefined, expected);
  }
  const difference = expected == null ? undefined : mismatch(outcome[0], expected);
  if (difference) throw failure(message, operator, outcome[0], expected, difference);
}

function expectSuccess(operator: string, noun: string, outcome: Outcome, expected?: any, message?: Message) {
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  if (outcome.length === 0) return;
  const [thrown] = outcome;
  if (expected && mismatch(thrown, expected)) throw thrown;
  throw failure(`Got unwanted ${noun}${message ? `: ${message}` : "."}\nActual message: "${thrown?.message}"`, operator, thrown, expected);
}

function ok(value?: unknown, message?: Message) {
  if (!value) throw failure(message, "==", value, true);
}

const looselyEqual = (a: unknown, b: unknown) => a == b || Object.is(a, b);

const checks = {
  AssertionError,
  ok,
  equal: comparing("==", looselyEqual),
  notEqual: comparing("!=", (a, b) => !looselyEqual(a, b)),
  strictEqual: comparing("strictEqual", Object.is),
  notStrictEqual: comparing("notStrictEqual", (a, b) => !Object.is(a, b)),
  deepEqual: comparing("deepEqual", (a, b) => isDeepEqual(a, b, false)),
  notDeepEqual: comparing("notDeepEqual", (a, b) => !isDeepEqual(a, b, false)),
  deepStrictEqual: comparing("deepStrictEqual", (a, b) => isDeepEqual(a, b, true)),
  notDeepStrictEqual: comparing("notDeepStrictEqual", (a, b) => !isDeepEqual(a, b, true)),
  match: comparing("match", matching(true)),
  doesNotMatch: comparing("doesNotMatch", matching(false)),
  throws: (run: unknown, expected?: unknown, message?: Message) => expectFailure("throws", "exception", outcomeOf(run), expected, message),
  doesNotThrow: (run: unknown, expected?: unknown, message?: Message) => expectSuccess("doesNotThrow", "exception", outcomeOf(run), expected, message),
  rejects: async (run: unknown, expected?: unknown, message?: Message) => expectFailure("rejects", "rejection", await laterOutcomeOf(run), expected, message),
  doesNotReject: async (run: unknown, expected?: unknown, message?: Message) => expectSuccess("doesNotReject", "rejection", await laterOutcomeOf(run), expected, message),
  fail(message?: Message) {
    throw failure(message, "fail", undefined, undefined, "Failed");
  },
  ifError(value: any) {
    if (value != null) throw failure(`ifError got unwanted exception: ${value.message || show(value)}`, "ifError", value, null);
  },
  ...refusing("assert", "partialDeepStrictEqual CallTracker", "use assert.deepStrictEqual"),
};

const strict = Object.assign((value?: unknown, message?: Message) => ok(value, message), checks, {
  equal: checks.strictEqual,
  notEqual: checks.notStrictEqual,
  deepEqual: checks.deepStrictEqual,
  notDeepEqual: checks.notDeepStrictEqual,
});
Object.assign(strict, { strict });

export const assert = Object.assign(ok, checks, { strict });
export { strict as "assert/strict" };
