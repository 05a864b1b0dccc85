import { type Capability } from "./capabilities.js";
export interface AiToolContribution {
    id: string;
    description: string;
    /** A write tool is put to a person before every call. */
    kind: "read" | "write";
    /** The JSON Schema of the one argument. */
    parameters?: unknown;
    /** The JSON Schema of the result. A result that breaks it is a failure. */
    output?: unknown;
    /** A key of the module's aiTools. */
    entry: string;
}
export interface CommandContribution {
    id: string;
    title: string;
    keybinding?: string;
}
/** A panel, post-processor or operation. `entry` names the module's export. */
export interface ExportContribution {
    id: string;
    title: string;
    entry: string;
}
export interface Contributions {
    aiTools?: AiToolContribution[];
    commands?: CommandContribution[];
    panels?: ExportContribution[];
    postProcessors?: ExportContribution[];
    operations?: ExportContribution[];
}
/** What the tools ask to reach, by name. A person binds each name to a value. */
export interface AccessRequest {
    /** `origin` is a suggestion. A read tool may use `readMethods`, besides GET and HEAD. */
    hosts?: Record<string, {
        why: string;
        origin?: string;
        readMethods?: string[];
    }>;
    /** `host` is a key of `hosts`. */
    secrets?: Record<string, {
        why: string;
        host: string;
    }>;
    folders?: Record<string, {
        why: string;
        write?: boolean;
    }>;
    storage?: {
        why: string;
    };
}
export interface PluginManifest {
    id: string;
    name: string;
    version: string;
    apiVersion: "1";
    entry: string;
    /** With "node", packages give their Node builds, and find process, require and a read-only fs. The default is "web". */
    platform?: "web" | "node";
    capabilities: Capability[];
    signature?: string;
    dev?: boolean;
    /** Says that module state is only a cache, so the host may run several workers and stop idle ones. */
    stateless?: boolean;
    contributes: Contributions;
    access?: AccessRequest;
}
export interface ManifestProblem {
    /** Such as contributes.aiTools[0].id; empty for the file as a whole. */
    field: string;
    message: string;
}
/** Lists every problem of a manifest. */
export declare class ManifestError extends Error {
    readonly problems: readonly ManifestProblem[];
    readonly name = "ManifestError";
    readonly _tag = "ManifestError";
    constructor(problems: readonly ManifestProblem[]);
}
/** Checks a plugin.json, as text or already parsed, and drops unknown keys. Throws ManifestError. */
export declare function parseManifest(json: unknown): PluginManifest;
/** `id@version` */
export declare function manifestKey(manifest: PluginManifest): string;
/** What the manifest asks for, with what that implies, sorted. */
export declare function requestedCapabilities(manifest: PluginManifest): Capability[];
export declare function isDevPlugin(manifest: PluginManifest): boolean;
/** Whether the manifest has a `signature`. The field alone proves nothing. */
export declare function isSigned(manifest: PluginManifest): boolean;
/** A minimal valid manifest, for tests. */
export declare function testManifest(overrides?: Partial<PluginManifest>): PluginManifest;
