import { type Drawing, emptyDrawing, type Program, type Toolpath } from "./cad.js"
import { type Capability, effectiveCapabilities, missingCapabilities } from "./capabilities.js"
import { type CommandContribution, type ExportContribution, manifestKey, type PluginManifest, testManifest } from "./manifest.js"
import { Document } from "./patch.js"
import type { Command, CommandHandler, Json, Logger, PluginContext, PluginModule, StorageSurface, UiSurface } from "./plugin.js"
import { storageKey, storageNamespace } from "./storage.js"

export interface TestHostOptions {
  /** Defaults to `testManifest()`, asking for what is `granted`. */
  manifest?: PluginManifest
  /** Defaults to all that the manifest asks for. */
  granted?: readonly Capability[]
  drawing?: Drawing
  toolpaths?: readonly Toolpath[]
  /** By the id of a toolpath, or as a list that is searched for it. */
  programs?: Readonly<Record<string, Program>> | readonly Program[]
  config?: Record<string, Json>
}

export interface TestHost {
  readonly manifest: PluginManifest
  /** `id@version` */
  readonly key: string
  /** What was granted, with what that implies, sorted. */
  readonly capabilities: readonly Capability[]
  readonly toolpaths: readonly Toolpath[]
  readonly context: PluginContext
  /** Runs `activate`. The function that it resolves to runs the cleanup, then `deactivate`. */
  activate(plugin: PluginModule | { default: PluginModule }): Promise<() => Promise<void>>
  /** The drawing as it is now. */
  drawing(): Drawing
  /** What the plugin has registered. */
  readonly ui: { readonly commands: readonly CommandContribution[]; readonly panels: readonly ExportContribution[] }
  /** The storage when the host was made. `context.storage` is the live one. */
  readonly storage: Readonly<Record<string, string>>
  /** What the plugin gave to `context.log`. */
  readonly logs: readonly { level: keyof Logger; values: unknown[] }[]
  /** Sets the handler of a command. */
  on(id: string, handler: CommandHandler): void
  /**
   * Runs a command now: its handler, or else the plugin's `commands[id]`. Only an async command gives a promise.
   * A failure is thrown, unless the host was given a `manifest`. Then it is a rejected promise, for `assert.rejects`.
   */
  invoke(id: string, args?: unknown): any
}

/** Values reach and leave the real host as JSON, so the two sides never share one. */
const copy = <T>(value: T): T => (value === undefined ? value : JSON.parse(JSON.stringify(value)))

function memoryStorage(pluginId: string, stored: Map<string, string>): StorageSurface {
  return {
    get: (key) => stored.get(storageKey(pluginId, key)),
    set(key, value) {
      if (typeof value !== "string") throw new TypeError("a stored value must be a string: use JSON.stringify")
      stored.set(storageKey(pluginId, key), value)
    },
    delete: (key) => void stored.delete(storageKey(pluginId, key)),
    keys: () => [...stored.keys()].map((key) => key.slice(storageNamespace(pluginId).length)).sort(),
  }
}

function findProgram(programs: TestHostOptions["programs"] = {}, toolpathId: string): Program | undefined {
  const byId = Object.entries(programs).find(([id]) => id === toolpathId && !Array.isArray(programs))
  return byId?.[1] ?? Object.values(programs).find((program) => program.toolpaths.some(({ id }) => id === toolpathId))
}

function register<T extends { id: string }>(all: T[], one: T): void {
  const index = all.findIndex(({ id }) => id === one.id)
  all[index < 0 ? all.length : index] = copy(one)
}

/** A host in memory, with the real one's rules for capabilities, keys and patches, and none of its limits. */
export function createTestHost(options: TestHostOptions = {}): TestHost {
  const { manifest = testManifest({ capabilities: [...(options.granted ?? [])] }), granted = manifest.capabilities } = options
  const unasked = missingCapabilities(granted, manifest.capabilities)
  if (unasked.length > 0) throw new RangeError(`cannot grant ${unasked.join(", ")}: the manifest of ${manifest.id} does not ask for it`)

  const capabilities = effectiveCapabilities(granted)
  const document = new Document(copy(options.drawing) ?? emptyDrawing("drawing", "Untitled"))
  const toolpaths = copy([...(options.toolpaths ?? [])])
  const stored = new Map<string, string>()
  const handlers = new Map<string, CommandHandler>()
  const ui = { commands: [] as CommandContribution[], panels: [] as ExportContribution[] }
  const logs: { level: keyof Logger; values: unknown[] }[] = []
  let commands: Record<string, Command> = {}

  const read = () => copy(document.read())
  const logger = (level: keyof Logger) => (...values: unknown[]) => void logs.push({ level, values })
  const given = <T>(capability: Capability, members: T) => (capabilities.includes(capability) ? members : {})
  const uiSurface: UiSurface = {
    registerCommand(command, handler) {
      register(ui.commands, command)
      if (handler) handlers.set(command.id, handler)
    },
    registerPanel: (panel) => register(ui.panels, panel),
  }
  const context: PluginContext = {
    pluginId: manifest.id,
    capabilities,
    config: copy(options.config ?? {}),
    log: { debug: logger("debug"), info: logger("info"), warn: logger("warn"), error: logger("error") },
    ...given("drawing:read", { drawing: { read, ...given("drawing:write", { patch: (patch: unknown) => document.apply(copy(patch)) }) } }),
    ...given("toolpath:read", {
      toolpath: { list: () => copy(toolpaths), program: (id: string) => copy(findProgram(options.programs, id)) },
    }),
    ...given("storage", { storage: memoryStorage(manifest.id, stored) }),
    ...given("ui:panel", { ui: uiSurface }),
  }

  function run(id: string, args: unknown): unknown {
    const handler = handlers.get(id)
    if (!handler && !Object.hasOwn(commands, id)) throw new Error(`Plugin ${manifest.id} has no command "${id}"`)
    const result: any = handler ? handler(copy(args)) : commands[id]!(copy(args), context)
    return typeof result?.then === "function" ? Promise.resolve(result).then(copy) : copy(result)
  }

  return {
    manifest, capabilities, toolpaths, context, ui, logs,
    key: manifestKey(manifest),
    drawing: read,
    storage: Object.fromEntries(stored),
    on: (id, handler) => void handlers.set(id, handler),
    async activate(plugin: PluginModule & { default?: PluginModule }) {
      const ownerOf = (name: keyof PluginModule) => (plugin[name] ? plugin : (plugin.default ?? plugin))
      commands = ownerOf("commands").commands ?? {}
      const cleanup = await ownerOf("activate").activate?.(context)
      let stopped = false
      return async () => {
        if (stopped) return
        stopped = true
        try {
          if (typeof cleanup === "function") await cleanup()
        } finally {
          await ownerOf("deactivate").deactivate?.()
        }
      }
    },
    invoke(id, args = {}) {
      try {
        return run(id, args)
      } catch (error) {
        if (options.manifest) return Promise.reject(error)
        throw error
      }
    },
  }
}
