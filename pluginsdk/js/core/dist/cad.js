/** The fields that every entity has: visible, unlocked, on the first layer. */
export function baseEntity(id) {
    return { id, layerId: "layer-0", visible: true, locked: false };
}
/** A drawing with the layer "layer-0" and no entities. */
export function emptyDrawing(id, name) {
    const layer = { id: "layer-0", name: "Layer 0", visible: true, locked: false, color: "#ffffff" };
    return { schemaVersion: 1, id, name, units: "mm", layers: [layer], entities: [], version: 0 };
}
export const cad = { baseEntity, emptyDrawing };
