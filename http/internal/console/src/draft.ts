// What a person has typed into a tool's form, and the arguments that it means.
// Only the server validates: a schema here just chooses the controls.
import { isRecord, parseExact } from "./json"

export type Schema = Record<string, unknown>

export type Field = { schema: Schema } & (
  | { control: "text" | "number" | "json" }
  | { control: "choice"; options: unknown[] }
  | { control: "list"; item: Field }
  | { control: "group"; members: Member[] }
)

export interface Member {
  name: string
  required: boolean
  field: Field
}

/** Text for a single control, or a draft for each item or member. */
export type Draft = string | Draft[]

// Past these a part is typed as JSON, so a recursive schema still makes a small form.
const maxDepth = 4
const maxFields = 200

export function fieldOf(root: unknown): Field {
  let fields = 0
  function build(given: unknown, depth: number): Field {
    const schema = resolve(given, root)
    const types = [schema.type].flat().filter((type) => type !== "null")
    const type = types.length === 1 ? types[0] : "mixed"
    const mayNest = depth < maxDepth && ++fields < maxFields
    if (Array.isArray(schema.enum)) return { schema, control: "choice", options: schema.enum }
    if ("const" in schema) return { schema, control: "choice", options: [schema.const] }
    if (type === "boolean") return { schema, control: "choice", options: [true, false] }
    if (type === "string") return { schema, control: "text" }
    if (type === "number" || type === "integer") return { schema, control: "number" }
    if (mayNest && type === "array" && isRecord(schema.items) && !schema.prefixItems) return { schema, control: "list", item: build(schema.items, depth + 1) }
    if (mayNest && (type ?? "object") === "object" && isRecord(schema.properties)) {
      const required = [schema.required].flat()
      const members = Object.entries(schema.properties).map(([name, member]) => ({ name, required: required.includes(name), field: build(member, depth + 1) }))
      return { schema, control: "group", members }
    }
    return { schema, control: "json" }
  }
  return build(root, 0)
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

export function emptyDraft(field: Field): Draft {
  if (field.control === "group") return field.members.map((member) => emptyDraft(member.field))
  return field.control === "list" ? [] : ""
}

const isBlank = (field: Field, draft: Draft): boolean =>
  field.control === "group" ? field.members.every((member, i) => isBlank(member.field, draft[i]!)) : draft.length === 0

/**
 * The value that a draft means. What is optional and blank is left out, so that the
 * schema's default applies. Throws an error that names the field at path.
 */
export function valueOf(field: Field, draft: Draft, path = ""): unknown {
  switch (field.control) {
    case "group":
      return Object.fromEntries(field.members.flatMap(({ name, required, field }, i) => {
        const leftOut = isBlank(field, draft[i]!) && (!required || ["number", "choice", "json"].includes(field.control))
        return leftOut ? [] : [[name, valueOf(field, draft[i]!, path ? `${path}.${name}` : name)]]
      }))
    case "list":
      return (draft as Draft[]).map((item, i) => valueOf(field.item, item, `${path}.${i}`))
    case "text":
      return draft
    case "choice":
      if (draft === "") throw new Error(`${path}: choose a value`)
      return field.options[Number(draft)]
    case "number": {
      const [, sign, whole, fraction, exponent] = (draft as string).trim().match(/^(?=[+-]?\.?\d)(?:\+|(-))?0*(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i) ?? []
      if (whole === undefined) throw new Error(`${path}: write a number, such as 12.5`)
      return parseExact(`${sign ?? ""}${whole || 0}${fraction ? `.${fraction}` : ""}${exponent ?? ""}`)
    }
    case "json":
      try {
        return parseExact(draft as string)
      } catch (error) {
        throw new Error(`${path || "The arguments"}: ${(error as Error).message}`)
      }
  }
}
