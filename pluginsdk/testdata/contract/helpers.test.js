import { cad } from "@cadcamfun/core"
import * as sdk from "@cadcamfun/plugin-sdk"
import { assert, test } from "@cadcamfun/plugin-sdk/test"
import helpers from "./helpers.cases.json"
import manifests from "./manifest.cases.json"

test("capabilities", () => {
  for (const { granted, want } of helpers.effective) assert.deepEqual(sdk.effectiveCapabilities(granted), want)
  for (const { needed, granted, want } of helpers.missing) {
    assert.deepEqual(sdk.missingCapabilities(needed, granted), want)
    for (const one of needed) assert.equal(sdk.hasCapability(granted, one), !want.includes(one))
  }
})

test("requireCapability", () => {
  const ctx = { pluginId: "com.example.gear", capabilities: ["drawing:read"], drawing: {} }
  assert.equal(sdk.requireCapability(ctx, "drawing:read", ctx.drawing), ctx.drawing)
  assert.equal(sdk.requireCapability(ctx, "drawing:read", "drawing"), ctx.drawing)
  const error = assert.throws(() => sdk.requireCapability(ctx, "drawing:write", ctx.drawing), sdk.CapabilityError)
  assert.equal(error._tag, "CapabilityDenied")
  assert.equal(error.message, 'Plugin com.example.gear may not use "drawing:write": it was not granted at install time')
})

test("storage keys", () => {
  const id = "com.example.gear"
  for (const { key, want, error } of helpers.keys) {
    if (error) assert.equal(assert.throws(() => sdk.storageKey(id, key), RangeError).message, error)
    else assert.deepEqual([sdk.storageKey(id, key), sdk.keyOf({ pluginId: id }, key), sdk.storageNamespace(id) + key], [want, want, want])
  }
})

test("manifest rules", () => {
  for (const { name, set, problems, entry } of manifests.cases) {
    const text = JSON.stringify({ ...manifests.base, ...set }, (_, value) => (value === "<absent>" ? undefined : value))
    if (problems.length === 0) assert.equal(sdk.parseManifest(text).entry, entry ?? "index.js", name)
    else assert.deepEqual(assert.throws(() => sdk.parseManifest(text), sdk.ManifestError).problems.map(({ field }) => field), problems, name)
  }
  assert.throws(() => sdk.parseManifest("{"), sdk.ManifestError)
  assert.equal(sdk.parseManifest("\ufeff" + JSON.stringify(manifests.base)).id, manifests.base.id)
})

test("manifest helpers", () => {
  const plain = sdk.testManifest()
  assert.deepEqual([sdk.manifestKey(plain), plain.entry, plain.capabilities, sdk.isDevPlugin(plain), sdk.isSigned(plain)], ["com.example.test-plugin@1.0.0", "index.js", [], false, false])
  const full = sdk.testManifest({ dev: true, signature: "x", capabilities: ["drawing:write"] })
  assert.deepEqual([sdk.requestedCapabilities(full), sdk.isDevPlugin(full), sdk.isSigned(full)], [["drawing:read", "drawing:write"], true, true])
})

test("runPostProcessor", () => {
  assert.equal(sdk.runPostProcessor((program, options) => program.name + JSON.stringify(options), { name: "P" }), "P{}")
  assert.throws(() => sdk.runPostProcessor(() => ["G0"], {}), /must return a string/)
})

test("core", () => {
  assert.deepEqual(cad.baseEntity("e1"), { id: "e1", layerId: "layer-0", visible: true, locked: false })
  const { schemaVersion, id, name, layers, entities } = cad.emptyDrawing("d", "Part")
  assert.deepEqual([schemaVersion, id, name, layers.map((layer) => layer.id), entities], [1, "d", "Part", ["layer-0"], []])
})
