// Turns the schemas of defineTool into those of plugin.json. This runs in "plugin sync" and "plugin check", and never in a call.
import type { Schema, Side, StandardSchema } from "./schema.js"

const draft = "draft-2020-12"

/** @internal */
export function toJsonSchema(schema: Schema, side: Side): unknown {
  const standard = schema["~standard"]
  if (standard && !standard.jsonSchema) {
    throw new TypeError(`its ${side} is a ${standard.vendor} schema that cannot give a JSON Schema: use zod 4.2 or later (not zod/mini), or your library's Standard JSON Schema wrapper`)
  }
  const json = standard ? convert(standard, side) : copy(schema)
  if (json.$schema === "https://json-schema.org/draft/2020-12/schema") delete json.$schema
  if (side === "output") return json
  // The host fills in what the manifest says, so a default such as () => Date.now() would stand still. The library fills in those.
  if (standard) dropChangingDefaults(json, convert(standard, side))
  relaxDefaulted(json)
  return json
}

function convert(standard: StandardSchema["~standard"], side: Side) {
  return copy(standard.jsonSchema[side]({ target: draft, libraryOptions: standard.vendor === "zod" ? { override: dropComputedDefault } : {} }))
}

function copy(schema: object): any {
  return JSON.parse(JSON.stringify(schema))
}

/** zod hides a default behind a getter. All that tells a value from a function is that it clones a value, and so asks whether that is an array. */
function dropComputedDefault({ zodSchema, jsonSchema }: any) {
  const { def } = zodSchema._zod
  if (def.type !== "default" && def.type !== "prefault") return
  const { isArray } = Array
  let cloned = false
  Array.isArray = (value): value is any[] => ((cloned = true), isArray(value))
  try {
    void def.defaultValue
  } finally {
    Array.isArray = isArray
  }
  if (!cloned) delete jsonSchema.default
}

/** The sidecar's clock leaps between the two conversions. */
function dropChangingDefaults(first: any, second: any, areNames = false) {
  if (!isObject(first) || !isObject(second)) return
  if (!areNames && JSON.stringify(first.default) !== JSON.stringify(second.default)) delete first.default
  for (const key of Object.keys(first)) dropChangingDefaults(first[key], second[key], !areNames && key === "properties")
}

/** The host checks `required` before it fills in defaults. */
function relaxDefaulted(schema: any) {
  if (!isObject(schema)) return
  const { properties, required, items } = schema
  relaxDefaulted(items)
  if (!isObject(properties)) return
  Object.values(properties).forEach(relaxDefaulted)
  if (Array.isArray(required)) schema.required = required.filter((name) => properties[name]?.default === undefined)
}

const isObject = (value: unknown): boolean => typeof value === "object" && value !== null
