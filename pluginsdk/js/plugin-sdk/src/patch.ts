import type { Drawing, Entity } from "./cad.js"

type Check = [description: string, holds: (value: any) => boolean]

const isPoint = (value: any) => Number.isFinite(value?.x) && Number.isFinite(value.y) && (value.z === undefined || Number.isFinite(value.z))
const text: Check = ["a string that is not empty", (value) => typeof value === "string" && value !== ""]
const flag: Check = ["true or false", (value) => typeof value === "boolean"]
const number: Check = ["a number", (value) => Number.isFinite(value)]
const radius: Check = ["a number above 0", (value) => Number.isFinite(value) && value > 0]
const point: Check = ["a point {x, y}", isPoint]
const points: Check = ["an array of points", (value) => Array.isArray(value) && value.every(isPoint)]

const shapes: Record<Entity["_tag"], Record<string, Check>> = {
  Line: { start: point, end: point },
  Circle: { center: point, radius },
  Rectangle: { corner1: point, corner2: point },
  Arc: { center: point, radius, startAngle: number, endAngle: number, clockwise: flag },
  Polyline: { points, closed: flag },
  Ellipse: {}, Spline: {}, Text: {}, Dimension: {}, Hatch: {}, Block: {},
}

function refuse(reason: string): never {
  throw Object.assign(new TypeError(`invalid patch: ${reason}`), { _tag: "InvalidPatch" })
}

function checkEntity(entity: any): Entity {
  if (!Object.keys(shapes).includes(entity?._tag)) refuse(`entity._tag must be one of ${Object.keys(shapes).join(", ")}`)
  const fields = { id: text, layerId: text, visible: flag, locked: flag, ...shapes[(entity as Entity)._tag] }
  for (const [field, [description, holds]] of Object.entries(fields)) {
    if (!holds(entity[field])) refuse(`entity.${field} must be ${description}`)
  }
  return entity
}

/** @internal A drawing that takes patches, each in constant time. */
export class Document {
  private readonly entities: Map<string, Entity>
  private revision = 0

  constructor(private readonly drawing: Drawing) {
    this.entities = new Map(drawing.entities.map((entity) => [entity.id, entity]))
  }

  read(): Drawing {
    return { ...this.drawing, entities: [...this.entities.values()], version: (this.drawing.version ?? 0) + this.revision }
  }

  apply(patch: any): number {
    if (!["AddEntity", "UpdateEntity", "RemoveEntity"].includes(patch?._tag)) refuse("_tag must be AddEntity, UpdateEntity or RemoveEntity")
    if (patch._tag !== "AddEntity" && !text[1](patch.id)) refuse(`id must be ${text[0]}`)
    if (patch._tag === "RemoveEntity") return this.entities.delete(patch.id) ? ++this.revision : this.revision
    if (patch._tag === "UpdateEntity" && !this.entities.has(patch.id)) refuse(`the drawing has no entity "${patch.id}"`)
    const entity = checkEntity(patch.entity)
    if (patch._tag === "AddEntity" && this.entities.has(entity.id)) refuse(`the drawing already has an entity "${entity.id}"`)
    if (patch._tag === "UpdateEntity" && entity.id !== patch.id) refuse(`entity.id must be "${patch.id}"`)
    this.entities.set(entity.id, entity)
    return ++this.revision
  }
}
