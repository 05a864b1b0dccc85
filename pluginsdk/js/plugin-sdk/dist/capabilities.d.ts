export type Capability = "ai:tool" | "drawing:read" | "drawing:write" | "toolpath:read" | "storage" | "ui:panel";
/** Adds what is implied, and sorts. */
export declare function effectiveCapabilities(granted: Iterable<Capability>): Capability[];
/** Whether `granted` holds or implies `one`. */
export declare function hasCapability(granted: Iterable<Capability>, one: Capability): boolean;
/** Those of `needed` that `granted` lacks, in their order. */
export declare function missingCapabilities(needed: Iterable<Capability>, granted: Iterable<Capability>): Capability[];
export declare class CapabilityError extends Error {
    readonly pluginId: string;
    readonly capability: Capability;
    readonly name = "CapabilityError";
    readonly _tag = "CapabilityDenied";
    constructor(pluginId: string, capability: Capability);
}
interface Grantee {
    readonly pluginId: string;
    readonly capabilities: readonly Capability[];
}
/**
 * Returns a surface of the context, given by name or by value, or throws CapabilityError.
 *
 *     const drawing = requireCapability(ctx, "drawing:write", ctx.drawing)
 */
export declare function requireCapability<C extends Grantee, K extends keyof C & string>(ctx: C, capability: Capability, surface: K): NonNullable<C[K]>;
export declare function requireCapability<S extends object>(ctx: Grantee, capability: Capability, surface: S | undefined): S;
export {};
