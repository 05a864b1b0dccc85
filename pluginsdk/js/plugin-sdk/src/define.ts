import { currentCall, type Call } from "./call.js"
import type { TextContent } from "./content.js"
import { toJsonSchema } from "./jsonschema.js"
import type { Infer, Schema, Verdict } from "./schema.js"

/** A result that tells the model why the call did not work. A throw gives one too. */
export interface Failure {
  ok: false
  error: string
}

/** `text()` may stand for any string, and nothing need be writable. */
type WithText<T> = T extends string ? (string extends T ? T | TextContent : T) : T extends Date ? T : T extends object ? { readonly [Key in keyof T]: WithText<T[Key]> } : T

type Arguments<Input> = Input extends Schema ? Infer<Input, "output"> : {}
type Result<Output> = Output extends Schema ? WithText<Infer<Output, "input">> | Failure : string | number | boolean | null | (object & { then?: never })

export interface ToolDefinition<Input, Output, Returned = Result<Output>> {
  /** A model chooses the tool by this alone, so give the units. */
  description: string
  /** "write" if it changes anything. A person then approves each call. */
  kind: "read" | "write"
  /** Without it, the tool takes no arguments. */
  input?: Input
  /** A result that breaks it is a failure. */
  output?: Output
  run(args: Arguments<Input>, call: Call): Returned | Promise<Returned>
}

/** Makes a member of `aiTools`, whose key is its id. "sidecar plugin sync" declares it in plugin.json. */
export function defineTool<
  const Input extends Schema | undefined = undefined,
  const Output extends Schema | undefined = undefined,
  // Without a parameter of its own, a literal in the result would widen to its type.
  const Returned extends Result<Output> = Result<Output>,
>(
  definition: ToolDefinition<Input, Output, Returned>,
): (args: Input extends { "~standard": object } ? Infer<Input, "input"> : Arguments<Input>) => unknown {
  const { description, kind, input, output } = definition
  if (typeof definition.run !== "function") throw new TypeError("defineTool needs a function named run")

  // The host has applied the JSON Schema. A library's transforms and refinements are not in that, so the library has its turn too.
  const tool = (args: unknown) => {
    const call = callOrNone()
    return then(validate(input, args), ({ value, issues }: Verdict) =>
      issues ? invalidArguments(issues) : output?.["~standard"] ? then(definition.run(value as never, call), (result) => conform(output, result)) : definition.run(value as never, call))
  }
  const declare = () => {
    const unknown = Object.keys(definition).find((key) => /^(parameters|inputSchema|outputSchema|schema)$/.test(key))
    if (unknown) throw new TypeError(`defineTool takes its schemas as input and output, not as ${unknown}`)
    const parameters = input ? toJsonSchema(input, "input") : { type: "object", properties: {} }
    return JSON.stringify({ description, kind, parameters, output: output && toJsonSchema(output, "output") })
  }
  return Object.defineProperty(tool, "__sidecarDeclare", { value: declare })
}

/** Outside the sidecar, as under another test runner, nothing cancels a call or listens to it. */
function callOrNone(): Call {
  try {
    return currentCall()
  } catch {
    return { signal: new AbortController().signal, progress() {} }
  }
}

/** Stays synchronous where it can, which keeps a throw's stack whole. */
function then(value: any, next: (value: any) => unknown) {
  return typeof value?.then === "function" ? value.then(next) : next(value)
}

const validate = (schema: Schema | undefined, value: unknown) => schema?.["~standard"]?.validate?.(value) ?? { value }

function describe(issues: NonNullable<Verdict["issues"]>) {
  return issues.map(({ path = [], message }) => {
    const keys = Array.from(path, (step) => (typeof step === "object" ? step.key : step))
    const place = keys.map((key, i) => (typeof key === "number" ? `[${key}]` : (i ? "." : "") + String(key))).join("")
    return place ? `${place}: ${message}` : message
  })
}

const maxProblems = 12

/** This is the host's own answer to arguments that break the JSON Schema. */
function invalidArguments(issues: NonNullable<Verdict["issues"]>) {
  const problems = describe(issues.slice(0, maxProblems))
  return { ok: false, _tag: "InvalidToolArguments", error: `invalid arguments: ${problems.join("; ")}`, problems, omittedProblems: issues.length - problems.length }
}

type Path = (string | number)[]

/** A schema describes what a model sees of text(), image() and file(). So the library gets that, and they are put back afterwards. */
function conform(output: Schema, result: any) {
  if (result?.ok === false) return result
  const contents: [Path, unknown][] = []
  return then(validate(output, withoutContent(result, [], contents)), ({ value, issues }: Verdict) => {
    if (issues) throw new TypeError(`the result breaks the tool's output schema: ${describe(issues.slice(0, maxProblems)).join("; ")}`)
    const root = [value]
    for (const [path, content] of contents) {
      const keys = [0, ...path]
      const last = keys.pop()!
      const holder = keys.reduce((outer: any, key) => outer?.[key], root)
      if (holder?.[last] === undefined) throw new TypeError(`the tool's output schema leaves out ${path.join(".")}, so that would be lost`)
      holder[last] = content
    }
    return root[0]
  })
}

/** The host refuses a result that is deeper, or circular. */
const maxDepth = 256

/** Copies only the objects that lead to content. */
function withoutContent(value: any, path: Path, found: [Path, unknown][]): unknown {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value
  if (path.length > maxDepth) throw new RangeError(`the result is circular, or has more than ${maxDepth} levels`)
  const { _content, name = String(path.at(-1) ?? "image"), mimeType, text, data } = value
  if (_content === "text" ? typeof text === "string" : (_content === "image" || _content === "file") && mimeType) {
    found.push([[...path], value])
    return _content === "text" ? text : { _content, name, mimeType, size: text?.length ?? Math.floor(data?.length * 0.75) }
  }
  let copy = value
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const before = found.length
    path.push(key)
    const member = withoutContent(value[key], path, found)
    path.pop()
    if (found.length === before) continue
    if (copy === value) copy = Array.isArray(value) ? [...value] : { ...value }
    copy[key] = member
  }
  return copy
}
