/** @internal */
export const capabilities: readonly Capability[] = ["ai:tool", "drawing:read", "drawing:write", "toolpath:read", "storage", "ui:panel"]

export type Capability = "ai:tool" | "drawing:read" | "drawing:write" | "toolpath:read" | "storage" | "ui:panel"

/** Adds what is implied, and sorts. */
export function effectiveCapabilities(granted: Iterable<Capability>): Capability[] {
  const effective = new Set(granted)
  if (effective.has("drawing:write")) effective.add("drawing:read")
  return [...effective].sort()
}

/** Whether `granted` holds or implies `one`. */
export function hasCapability(granted: Iterable<Capability>, one: Capability): boolean {
  return effectiveCapabilities(granted).includes(one)
}

/** Those of `needed` that `granted` lacks, in their order. */
export function missingCapabilities(needed: Iterable<Capability>, granted: Iterable<Capability>): Capability[] {
  const effective = effectiveCapabilities(granted)
  return [...needed].filter((one) => !effective.includes(one))
}

export class CapabilityError extends Error {
  override readonly name = "CapabilityError"
  readonly _tag = "CapabilityDenied"

  constructor(readonly pluginId: string, readonly capability: Capability) {
    super(`Plugin ${pluginId} may not use "${capability}": it was not granted at install time`)
  }
}

interface Grantee {
  readonly pluginId: string
  readonly capabilities: readonly Capability[]
}

/**
 * Returns a surface of the context, given by name or by value, or throws CapabilityError.
 *
 *     const drawing = requireCapability(ctx, "drawing:write", ctx.drawing)
 */
export function requireCapability<C extends Grantee, K extends keyof C & string>(ctx: C, capability: Capability, surface: K): NonNullable<C[K]>
export function requireCapability<S extends object>(ctx: Grantee, capability: Capability, surface: S | undefined): S
export function requireCapability(ctx: Grantee, capability: Capability, surface: unknown): unknown {
  const found = typeof surface === "string" ? Reflect.get(ctx, surface) : surface
  if (found == null || !hasCapability(ctx.capabilities, capability)) throw new CapabilityError(ctx.pluginId, capability)
  return found
}
