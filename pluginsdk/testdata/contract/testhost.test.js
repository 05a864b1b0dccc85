import { cad } from "@cadcamfun/core"
import { createTestHost, definePlugin, testManifest } from "@cadcamfun/plugin-sdk"
import { assert, test } from "@cadcamfun/plugin-sdk/test"

const manifest = testManifest({ capabilities: ["drawing:write", "toolpath:read", "storage", "ui:panel"] })

test("the context holds exactly what was granted", () => {
  const always = ["pluginId", "capabilities", "config", "log"]
  assert.deepEqual(Object.keys(createTestHost({ manifest }).context), [...always, "drawing", "toolpath", "storage", "ui"])
  const { context } = createTestHost({ manifest, granted: ["drawing:read"] })
  assert.deepEqual([Object.keys(context), Object.keys(context.drawing)], [[...always, "drawing"], ["read"]])
  assert.throws(() => createTestHost({ manifest, granted: ["ai:tool"] }), /does not ask for it/)
})

test("stopping runs the cleanup, then deactivate, once", async () => {
  const order = []
  const stop = await createTestHost({ manifest }).activate({ default: definePlugin({ activate: async () => () => order.push("cleanup"), deactivate: () => order.push("deactivate") }) })
  await stop()
  await stop()
  assert.deepEqual(order, ["cleanup", "deactivate"])
})

test("a command runs its handler, or else the export", async () => {
  const host = createTestHost({ manifest })
  await host.activate({
    activate: (ctx) => ctx.ui.registerCommand({ id: "a", title: "A" }, () => "handler"),
    commands: { a: () => "export", b: ({ n }) => n + 1 },
  })
  host.on("c", () => "on")
  assert.deepEqual([await host.invoke("a"), await host.invoke("b", { n: 1 }), await host.invoke("c")], ["handler", 2, "on"])
  assert.deepEqual(host.ui.commands, [{ id: "a", title: "A" }])
  await assert.rejects(host.invoke("toString"), /has no command/)
})

test("context.storage is live, and host.storage a snapshot", () => {
  const { context: { storage }, storage: snapshot } = createTestHost({ manifest })
  for (const key of ["b", "a", "c"]) storage.set(key, key.toUpperCase())
  storage.delete("c")
  assert.deepEqual([storage.keys(), storage.get("a"), storage.get("c"), snapshot], [["a", "b"], "A", undefined, {}])
  assert.throws(() => storage.get("../x"), RangeError)
  assert.throws(() => storage.set("n", 1), TypeError)
})

test("the drawing is changed only by patches", () => {
  const host = createTestHost({ manifest, drawing: { ...cad.emptyDrawing("d", "Part"), author: "kept" } })
  const entity = { ...cad.baseEntity("c"), _tag: "Circle", center: { x: 0, y: 0 }, radius: 1 }
  assert.equal(host.context.drawing.patch({ _tag: "AddEntity", entity }), 1)
  entity.radius = 2
  host.context.drawing.read().entities.pop()
  assert.deepEqual([host.drawing().entities[0].radius, host.drawing().author], [1, "kept"])
})

test("programs are found by toolpath", () => {
  const toolpaths = [{ id: "t1", moves: [] }]
  const program = { name: "P", toolpaths }
  for (const programs of [[program], { t1: program }]) {
    const { toolpath } = createTestHost({ manifest, toolpaths, programs }).context
    assert.deepEqual([toolpath.list(), toolpath.program("t1"), toolpath.program("0")], [toolpaths, program, undefined])
  }
})

test("a host needs no options, and describes itself", () => {
  const bare = createTestHost()
  assert.deepEqual([bare.manifest, bare.key, bare.capabilities, bare.toolpaths], [testManifest(), "com.example.test-plugin@1.0.0", [], []])
  const toolpaths = [{ id: "t1", moves: [] }]
  const host = createTestHost({ granted: ["drawing:write"], toolpaths })
  assert.deepEqual([host.capabilities, host.toolpaths], [["drawing:read", "drawing:write"], toolpaths])
})

test("invoke is synchronous, unless the command is not", async () => {
  for (const host of [createTestHost(), createTestHost({ manifest })]) {
    host.on("now", ({ n }) => n + 1)
    host.on("later", async () => new Date(0))
    assert.equal(host.invoke("now", { n: 1 }), 2)
    assert.equal(await host.invoke("later"), "1970-01-01T00:00:00.000Z")
  }
  assert.throws(() => createTestHost().invoke("absent"), /has no command/)
})

test("a cleanup may remove what is gone already", async () => {
  const host = createTestHost({ manifest })
  const stop = await host.activate({ activate: (ctx) => () => ctx.drawing.patch({ _tag: "RemoveEntity", id: "never drawn" }) })
  await stop()
  assert.equal(host.drawing().version, 0)
})
