// The controls that a schema asks for. Only the server validates.
import { isRecord } from "./json"

export type Schema = Record<string, unknown>

export interface Option {
  value: unknown
  title?: string
}

export type Field = {
  schema: Schema
  /** Set under an anyOf or oneOf, where the server fills in no defaults. */
  inBranch?: boolean
} & (
  | { control: "text" | "number" | "json" }
  | { control: "choice"; options: Option[] }
  | { control: "list"; item: Field }
  | { control: "group"; members: Member[] }
)

export type Group = Field & { control: "group" }

export interface Member {
  name: string
  required: boolean
  field: Field
}

// Past these a part is typed as JSON, so a recursive schema still makes a small form.
const maxDepth = 4
const maxFields = 200

export function fieldOf(root: unknown): Field {
  let fields = 0
  function build(given: unknown, depth: number, under: boolean): Field {
    const schema = resolve(given, root)
    const isBranch = branchesOf(schema).length > 0
    const base = { schema, inBranch: under || (isBranch && isRecord(given) && !("default" in given)) }
    const types = [schema.type].flat().filter((type) => type !== "null")
    const type = types.length === 1 ? types[0] : "mixed"
    const mayNest = depth < maxDepth && ++fields < maxFields
    const options = constantsOf(schema) ?? constantsOfBranches(schema, root)
    if (options) return { ...base, control: "choice", options }
    if (type === "boolean") return { ...base, control: "choice", options: [{ value: true }, { value: false }] }
    if (type === "string") return { ...base, control: "text" }
    if (type === "number" || type === "integer") return { ...base, control: "number" }
    if (mayNest && type === "array" && isRecord(schema.items) && !schema.prefixItems) return { ...base, control: "list", item: build(schema.items, depth + 1, under || isBranch) }
    if (mayNest && (type ?? "object") === "object" && isRecord(schema.properties)) {
      const required = [schema.required].flat()
      const members = Object.entries(schema.properties).map(([name, member]) => ({ name, required: required.includes(name), field: build(member, depth + 1, under || isBranch) }))
      return { ...base, control: "group", members }
    }
    return { ...base, control: "json" }
  }
  return build(root, 0, false)
}

const branchesOf = (schema: Schema) => [schema.anyOf ?? schema.oneOf].flat().filter(isRecord)

function constantsOf(schema: Schema): Option[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => ({ value }))
  if ("const" in schema) return [{ value: schema.const }]
}

/** An enum as it is written to give each value a title. */
function constantsOfBranches(schema: Schema, root: unknown): Option[] | undefined {
  const options: Option[] = []
  for (const branch of branchesOf(schema).map((branch) => resolve(branch, root))) {
    const constants = branch.type === "null" ? [{ value: null }] : constantsOf(branch)
    if (!constants) return
    const title = constants.length === 1 && typeof branch.title === "string" ? branch.title : undefined
    options.push(...constants.map(({ value }) => ({ value, title })))
  }
  return options.length > 0 ? options : undefined
}

/** Follows a local $ref, and unwraps "this or null", as schema generators write them. */
function resolve(given: unknown, root: unknown): Schema {
  let schema = isRecord(given) ? given : {}
  const branches = [schema.anyOf ?? schema.oneOf ?? schema.allOf].flat().filter(isRecord).filter(({ type }) => type !== "null")
  if (branches.length === 1) schema = { ...branches[0], ...schema }
  if (typeof schema.$ref !== "string" || !/^#(\/|$)/.test(schema.$ref)) return schema
  const keys = schema.$ref.split("/").slice(1).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"))
  const target = keys.reduce((node, key) => (isRecord(node) ? node[key] : undefined), root)
  return isRecord(target) ? { ...target, ...schema } : schema
}
