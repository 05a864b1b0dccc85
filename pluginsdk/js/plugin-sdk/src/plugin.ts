import type { Drawing, Entity, Patch, Program, Toolpath } from "./cad.js"
import type { Capability } from "./capabilities.js"
import type { CommandContribution, ExportContribution } from "./manifest.js"

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }

export type Logger = Record<"debug" | "info" | "warn" | "error", (...values: unknown[]) => void>

export interface DrawingSurface {
  /** A copy of the drawing: changing it changes nothing. */
  read(): Drawing
  /** Needs drawing:write. Returns the new revision. A malformed patch throws, and removing an absent entity does nothing. */
  patch?(patch: Patch): number
}

export interface ToolpathSurface {
  list(): Toolpath[]
  program(toolpathId: string): Program | undefined
}

/** Text that outlives the worker, up to 16 MiB. A key with a leading "/" or a ".." is a RangeError. */
export interface StorageSurface {
  get(key: string): string | undefined
  set(key: string, value: string): void
  delete(key: string): void
  /** Sorted. */
  keys(): string[]
}

export interface UiSurface {
  /** Without a handler, the command runs the export `commands[id]`. */
  registerCommand(command: CommandContribution, handler?: CommandHandler): void
  registerPanel(panel: ExportContribution): void
}

/** Holds exactly the surfaces that were granted. Every method is synchronous. */
export interface PluginContext {
  readonly pluginId: string
  /** With what they imply, sorted. */
  readonly capabilities: readonly Capability[]
  /** What `sidecar plugin config` set. */
  readonly config: Readonly<Record<string, Json | undefined>>
  readonly log: Logger
  /** Needs drawing:read. */
  readonly drawing?: DrawingSurface
  /** Needs toolpath:read. */
  readonly toolpath?: ToolpathSurface
  /** Needs storage. */
  readonly storage?: StorageSurface
  /** Needs ui:panel. */
  readonly ui?: UiSurface
}

/** Gets arguments that passed its schema, with the defaults filled in, and returns what JSON can hold. */
export type AiTool<Args = any> = (args: Args) => unknown
export type CommandHandler<Args = any> = (args: Args) => unknown
/** A member of the export `commands`, which also gets the context. */
export type Command<Args = any> = (args: Args, ctx: PluginContext) => unknown
export type Panel = Json | (() => Json | Promise<Json>)
export type PostProcessor<Options = any> = (program: Program, options: Options) => string

export interface Operation<Params = any, Tool = any, Stock = any> {
  /** The JSON Schema of `params`. */
  schema: object
  generate(params: Params, geometry: Entity[], tool: Tool, stock: Stock): Toolpath | Promise<Toolpath>
}

export type Cleanup = () => unknown

/** A plugin's exports: by name, or together as the default export. */
export interface PluginModule {
  /** Runs when the plugin is enabled, and again in each fresh worker. */
  activate?(ctx: PluginContext): void | Cleanup | Promise<void | Cleanup>
  /** Runs when the plugin is disabled, after the cleanup that activate returned. */
  deactivate?(): unknown
  aiTools?: Record<string, AiTool>
  commands?: Record<string, Command>
}

/** Returns its argument, typed. Panels, post-processors and operations are further keys. */
export function definePlugin<Module extends PluginModule & Record<string, unknown>>(module: Module): Module {
  return module
}

/** Runs a post-processor as the host does: on a copy of the program, and it must return text. */
export function runPostProcessor<Options>(post: PostProcessor<Options>, program: Program, options?: Options): string {
  const text: unknown = post(JSON.parse(JSON.stringify(program)), options ?? ({} as Options))
  if (typeof text !== "string") throw new TypeError(`a post-processor must return a string, not ${typeof text}`)
  return text
}
