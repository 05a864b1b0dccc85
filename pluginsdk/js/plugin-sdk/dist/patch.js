const isPoint = (value) => Number.isFinite(value?.x) && Number.isFinite(value.y) && (value.z === undefined || Number.isFinite(value.z));
const text = ["a string that is not empty", (value) => typeof value === "string" && value !== ""];
const flag = ["true or false", (value) => typeof value === "boolean"];
const number = ["a number", (value) => Number.isFinite(value)];
const radius = ["a number above 0", (value) => Number.isFinite(value) && value > 0];
const point = ["a point {x, y}", isPoint];
const points = ["an array of points", (value) => Array.isArray(value) && value.every(isPoint)];
const shapes = {
    Line: { start: point, end: point },
    Circle: { center: point, radius },
    Rectangle: { corner1: point, corner2: point },
    Arc: { center: point, radius, startAngle: number, endAngle: number, clockwise: flag },
    Polyline: { points, closed: flag },
    Ellipse: {}, Spline: {}, Text: {}, Dimension: {}, Hatch: {}, Block: {},
};
function refuse(reason) {
    throw Object.assign(new TypeError(`invalid patch: ${reason}`), { _tag: "InvalidPatch" });
}
function checkEntity(entity) {
    if (!Object.keys(shapes).includes(entity?._tag))
        refuse(`entity._tag must be one of ${Object.keys(shapes).join(", ")}`);
    const fields = { id: text, layerId: text, visible: flag, locked: flag, ...shapes[entity._tag] };
    for (const [field, [description, holds]] of Object.entries(fields)) {
        if (!holds(entity[field]))
            refuse(`entity.${field} must be ${description}`);
    }
    return entity;
}
/** @internal A drawing that takes patches, each in constant time. */
export class Document {
    drawing;
    entities;
    revision = 0;
    constructor(drawing) {
        this.drawing = drawing;
        this.entities = new Map(drawing.entities.map((entity) => [entity.id, entity]));
    }
    read() {
        return { ...this.drawing, entities: [...this.entities.values()], version: (this.drawing.version ?? 0) + this.revision };
    }
    apply(patch) {
        if (!["AddEntity", "UpdateEntity", "RemoveEntity"].includes(patch?._tag))
            refuse("_tag must be AddEntity, UpdateEntity or RemoveEntity");
        if (patch._tag !== "AddEntity" && !text[1](patch.id))
            refuse(`id must be ${text[0]}`);
        if (patch._tag === "RemoveEntity")
            return this.entities.delete(patch.id) ? ++this.revision : this.revision;
        if (patch._tag === "UpdateEntity" && !this.entities.has(patch.id))
            refuse(`the drawing has no entity "${patch.id}"`);
        const entity = checkEntity(patch.entity);
        if (patch._tag === "AddEntity" && this.entities.has(entity.id))
            refuse(`the drawing already has an entity "${entity.id}"`);
        if (patch._tag === "UpdateEntity" && entity.id !== patch.id)
            refuse(`entity.id must be "${patch.id}"`);
        this.entities.set(entity.id, entity);
        return ++this.revision;
    }
}
