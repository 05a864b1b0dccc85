// Changes the drawing and the storage through ctx, from tools and from a command.
let ctx, late, release

const note = () => ({ _tag: "Text", id: crypto.randomUUID(), layerId: "0", visible: true, locked: false })
const attempt = (work) => { try { work(); return "done" } catch (e) { return e.code } }
const changes = () => [() => ctx.storage.set("k", "v"), () => ctx.storage.delete("other"), () => ctx.drawing.patch({ _tag: "AddEntity", entity: note() }), () => ctx.storage.keys()].map(attempt)

export function activate(given) {
  ctx = given
  ctx.storage.set("activated", "yes")
}

export const commands = { changes }

export const aiTools = {
  changes,
  late() { late = new Promise((resolve) => (release = resolve)).then(changes); return 1 },
  lateOutcome() { release(); return late },
}
