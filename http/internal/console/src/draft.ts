// What a person has typed into a tool's form, and the arguments that it means.
import type { Field, Group } from "./field"
import { isRecord, parseExact, pretty } from "./json"

/**
 * null is untouched. Otherwise it is a control's text, a list's items, a group's
 * members, or the JSON of a value that the field's own control cannot show.
 */
export type Draft = null | string | Draft[] | GroupDraft | { json: string }

export interface GroupDraft {
  members: Draft[]
  /** The JSON of the properties that the schema does not name. */
  others?: string
}

export interface Problem {
  /** The dotted path, which is also how the server names a field. */
  path: string
  reason: string
  /** Set when nothing was typed, so that nothing is lost by going on without it. */
  missing?: boolean
}

export const isJson = (draft: Draft): draft is { json: string } => isRecord(draft) && "json" in draft

export const groupDraft = (field: Group, draft: Draft) => (draft as GroupDraft | null) ?? { members: field.members.map(() => null) }

export const childPath = (path: string, name: string | number) => (path ? `${path}.${name}` : String(name))

export function isBlank(draft: Draft): boolean {
  if (draft === null || typeof draft === "string") return !draft
  if (Array.isArray(draft)) return false
  return isJson(draft) ? !draft.json : !draft.others && draft.members.every(isBlank)
}

/** The arguments that a form shows. A field with a problem is left out of them. */
export function argumentsOf(root: Group, draft: Draft): { value: unknown; problems: Problem[] } {
  const problems: Problem[] = []
  const fail = (problem: Problem) => void problems.push(problem)

  function read(field: Field, draft: Draft, path: string, required: boolean): unknown {
    if (isBlank(draft)) {
      const fallback = field.schema.default
      if (fallback !== undefined) return required || (field.inBranch && fallback !== null) ? fallback : undefined
      if (!required) return undefined
      if (field.control === "list") return []
      if (field.control !== "group") return fail({ path, reason: "is required", missing: true })
    }
    if (isJson(draft)) return readJson(draft.json, path)
    switch (field.control) {
      case "group":
        return readGroup(field, groupDraft(field, draft), path)
      case "list":
        return (draft as Draft[]).map((item, i) => read(field.item, item, childPath(path, i), true)).filter((item) => item !== undefined)
      case "text":
        return draft
      case "choice":
        return field.options[Number(draft)]!.value
      case "number":
        return numberIn(draft as string) ?? fail({ path, reason: "write a number, such as 12.5" })
      case "json":
        return readJson(draft as string, path)
    }
  }
  function readGroup(field: Group, { members, others }: GroupDraft, path: string) {
    const named = field.members.map(({ name, required, field }, i) => [name, read(field, members[i]!, childPath(path, name), required)] as const)
    const unnamed = (others && readJson(others, path)) || {}
    if (!isRecord(unnamed)) fail({ path, reason: "the other properties must be a JSON object" })
    return Object.fromEntries([...named.filter(([, value]) => value !== undefined), ...Object.entries(isRecord(unnamed) ? unnamed : {})])
  }
  function readJson(text: string, path: string) {
    try {
      return parseExact(text)
    } catch (error) {
      return fail({ path, reason: `is not JSON: ${(error as Error).message}` })
    }
  }
  return { value: readGroup(root, groupDraft(root, draft), ""), problems }
}

function numberIn(text: string) {
  const [, sign, whole, fraction, exponent] = text.trim().match(/^(?=[+-]?\.?\d)(?:\+|(-))?0*(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i) ?? []
  return whole === undefined ? undefined : parseExact(`${sign ?? ""}${whole || 0}${fraction ? `.${fraction}` : ""}${exponent ?? ""}`)
}

/** The reverse of argumentsOf. It loses nothing: what a control cannot show stays JSON. */
export function draftOf(field: Group, value: Record<string, unknown>): GroupDraft {
  const others = Object.entries(value).filter(([name]) => !field.members.some((member) => member.name === name))
  return {
    members: field.members.map(({ name, required, field }) => (Object.hasOwn(value, name) ? fitted(field, value[name], required) : null)),
    others: others.length > 0 ? pretty(Object.fromEntries(others)) : undefined,
  }
}

function fitted(field: Field, value: unknown, required: boolean): Draft {
  if (field.control === "json") return pretty(value)
  if (field.control === "text" && typeof value === "string" && value !== "" && !value.includes("\r")) return value
  if (field.control === "number" && (typeof value === "number" || JSON.isRawJSON(value))) return JSON.stringify(value)
  if (field.control === "list" && Array.isArray(value)) return value.map((item) => fitted(field.item, item, true))
  if (field.control === "choice") {
    const index = field.options.findIndex((option) => JSON.stringify(option.value) === JSON.stringify(value))
    if (index >= 0) return String(index)
  }
  if (field.control === "group" && isRecord(value)) {
    const draft = draftOf(field, value)
    if (!isBlank(draft) || (required && field.schema.default === undefined)) return draft
  }
  return { json: pretty(value) }
}

/** Places one of the server's problems, "path: reason", at the deepest field on its path. */
export function placed(root: Field, draft: Draft, text: string): Problem {
  const [deepest = ""] = [...pathsOf(root, draft, "")].filter((path) => text.startsWith(`${path}: `) || text.startsWith(`${path}.`)).sort((a, b) => b.length - a.length)
  return { path: deepest, reason: deepest ? text.slice(deepest.length + 1).trim() : text.replace(/^root: /, "") }
}

function* pathsOf(field: Field, draft: Draft, path: string): Generator<string> {
  if (path) yield path
  if (isJson(draft)) return
  if (field.control === "group") {
    for (const [i, member] of field.members.entries()) yield* pathsOf(member.field, groupDraft(field, draft).members[i]!, childPath(path, member.name))
  } else if (field.control === "list") {
    for (const [i, item] of ((draft as Draft[] | null) ?? []).entries()) yield* pathsOf(field.item, item, childPath(path, i))
  }
}
