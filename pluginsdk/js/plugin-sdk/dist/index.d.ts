export type * from "./cad.js";
export { type Capability, CapabilityError, effectiveCapabilities, hasCapability, missingCapabilities, requireCapability } from "./capabilities.js";
export * from "./manifest.js";
export * from "./plugin.js";
export * from "./storage.js";
export * from "./testhost.js";
