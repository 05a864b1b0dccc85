let ctx
const note = (event) => ctx.storage?.set("events", `${ctx.storage.get("events") ?? ""}${event};`)
const forever = () => new Promise(() => {})

export default {
  async activate(context) {
    ctx = context
    if (ctx.config.activate === "throw") throw new Error("no licence")
    if (ctx.config.activate === "hang") await forever()
    if (ctx.config.activate === "spin") for (;;);
    note(`activate ${ctx.config.name ?? ""}`.trim())
    ctx.ui?.registerCommand({ id: "registered", title: "Registered" }, (args) => ({ handled: args }))
    ctx.ui?.registerPanel({ id: "late", title: "Late", entry: "livePanel" })
    return ctx.config.cleanup === "hang" ? forever : async () => {
      if (ctx.config.cleanup === "slow") await new Promise((resolve) => setTimeout(resolve, 300))
      note("cleanup")
    }
  },
  deactivate: () => note("deactivate"),
  aiTools: { config: () => ctx.config },
  commands: {
    surfaces: () => Object.fromEntries(Object.entries(ctx).map(([name, value]) => [name, name === "capabilities" || name === "pluginId" ? value : Object.keys(value)])),
    use: ({ surface, method, args = [] }) => ctx[surface][method](...args),
    caught({ surface, method, args }) {
      try { ctx[surface][method](...args) } catch (error) { return [error.name, error instanceof RangeError] }
    },
    fill: ({ key, megabytes, unit = "x" }) => ctx.storage.set(key, unit.repeat(megabytes << 20)),
    draw({ count }) {
      let revision
      for (let i = 0; i < count; i++) {
        const entity = { _tag: "Circle", id: `c${revision}-${Math.random()}`, layerId: "layer-0", visible: true, locked: false, center: { x: i, y: 0 }, radius: 1 }
        revision = ctx.drawing.patch({ _tag: "AddEntity", entity })
      }
      return revision
    },
  },
}

export const fixedPanel = { type: "text" }
export const livePanel = async () => ({ type: "list" })
export const post = (program, options) => options.text ?? `(${program.name})`
export const drill = { schema: { type: "object" }, generate: ({ z }, geometry, tool, stock) => ({ tool, stock, moves: [{ _tag: "Rapid", to: { x: geometry.length, y: 0, z: Number(z) } }] }) }
