/** @internal */
export const capabilities = ["ai:tool", "drawing:read", "drawing:write", "toolpath:read", "storage", "ui:panel"];
/** Adds what is implied, and sorts. */
export function effectiveCapabilities(granted) {
    const effective = new Set(granted);
    if (effective.has("drawing:write"))
        effective.add("drawing:read");
    return [...effective].sort();
}
/** Whether `granted` holds or implies `one`. */
export function hasCapability(granted, one) {
    return effectiveCapabilities(granted).includes(one);
}
/** Those of `needed` that `granted` lacks, in their order. */
export function missingCapabilities(needed, granted) {
    const effective = effectiveCapabilities(granted);
    return [...needed].filter((one) => !effective.includes(one));
}
export class CapabilityError extends Error {
    pluginId;
    capability;
    name = "CapabilityError";
    _tag = "CapabilityDenied";
    constructor(pluginId, capability) {
        super(`Plugin ${pluginId} may not use "${capability}": it was not granted at install time`);
        this.pluginId = pluginId;
        this.capability = capability;
    }
}
export function requireCapability(ctx, capability, surface) {
    const found = typeof surface === "string" ? Reflect.get(ctx, surface) : surface;
    if (found == null || !hasCapability(ctx.capabilities, capability))
        throw new CapabilityError(ctx.pluginId, capability);
    return found;
}
