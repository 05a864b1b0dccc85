import { type Drawing, type Program, type Toolpath } from "./cad.js";
import { type Capability } from "./capabilities.js";
import { type CommandContribution, type ExportContribution, type PluginManifest } from "./manifest.js";
import type { CommandHandler, Json, Logger, PluginContext, PluginModule } from "./plugin.js";
export interface TestHostOptions {
    /** Defaults to `testManifest()`, asking for what is `granted`. */
    manifest?: PluginManifest;
    /** Defaults to all that the manifest asks for. */
    granted?: readonly Capability[];
    drawing?: Drawing;
    toolpaths?: readonly Toolpath[];
    /** By the id of a toolpath, or as a list that is searched for it. */
    programs?: Readonly<Record<string, Program>> | readonly Program[];
    config?: Record<string, Json>;
}
export interface TestHost {
    readonly manifest: PluginManifest;
    /** `id@version` */
    readonly key: string;
    /** What was granted, with what that implies, sorted. */
    readonly capabilities: readonly Capability[];
    readonly toolpaths: readonly Toolpath[];
    readonly context: PluginContext;
    /** Runs `activate`. The function that it resolves to runs the cleanup, then `deactivate`. */
    activate(plugin: PluginModule | {
        default: PluginModule;
    }): Promise<() => Promise<void>>;
    /** The drawing as it is now. */
    drawing(): Drawing;
    /** What the plugin has registered. */
    readonly ui: {
        readonly commands: readonly CommandContribution[];
        readonly panels: readonly ExportContribution[];
    };
    /** The storage when the host was made. `context.storage` is the live one. */
    readonly storage: Readonly<Record<string, string>>;
    /** What the plugin gave to `context.log`. */
    readonly logs: readonly {
        level: keyof Logger;
        values: unknown[];
    }[];
    /** Sets the handler of a command. */
    on(id: string, handler: CommandHandler): void;
    /**
     * Runs a command now: its handler, or else the plugin's `commands[id]`. Only an async command gives a promise.
     * A failure is thrown, unless the host was given a `manifest`. Then it is a rejected promise, for `assert.rejects`.
     */
    invoke(id: string, args?: unknown): any;
}
/** A host in memory, with the real one's rules for capabilities, keys and patches, and none of its limits. */
export declare function createTestHost(options?: TestHostOptions): TestHost;
