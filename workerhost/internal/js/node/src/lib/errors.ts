import { named } from "./host";

export function coded(kind: ErrorConstructor, code: string, message: string) {
  return Object.assign(new kind(message), { code });
}

function received(value: unknown) {
  if (value == null) return String(value);
  if (typeof value === "object") return `an instance of ${value.constructor?.name ?? "Object"}`;
  return typeof value === "function" ? `function ${value.name}` : `type ${typeof value} (${String(value).slice(0, 25)})`;
}

export function wrongType(name: string, expected: string, value: unknown) {
  return coded(TypeError, "ERR_INVALID_ARG_TYPE", `The "${name}" argument must be ${expected}. Received ${received(value)}`);
}

export function checkFunction(name: string, value: unknown): asserts value is (...args: any[]) => any {
  if (typeof value !== "function") throw wrongType(name, "of type function", value);
}

export function checkInteger(name: string, value: unknown, min: number, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== "number") throw wrongType(name, "of type number", value);
  if (!Number.isInteger(value) || value < min || value > max) {
    throw coded(RangeError, "ERR_OUT_OF_RANGE", `The value of "${name}" is out of range. It must be an integer >= ${min} and <= ${max}. Received ${value}`);
  }
  return value;
}

export function aborted(signal: AbortSignal) {
  const error = new Error("The operation was aborted.", { cause: signal.reason });
  return Object.defineProperty(Object.assign(error, { code: "ABORT_ERR" }), "name", { value: "AbortError", writable: true, configurable: true });
}

export function unavailable(what: string, advice: string) {
  return coded(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${what} is not available to plugins: ${advice}`);
}

/** Makes functions that throw. A class can extend one, so a package that does still loads. */
export function refusing(module: string, names: string, advice: string) {
  const refuse = (name: string) => named(name, function (): never { throw unavailable(`${module}.${name}`, advice); });
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, refuse(name)]));
}

export const USE_A_PACKAGE = "use a package that does this in JavaScript";
export const NO_PROCESSES = "a plugin cannot start or signal processes, so write an add-on for that";
