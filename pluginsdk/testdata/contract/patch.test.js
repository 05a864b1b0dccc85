import { baseEntity, cad, emptyDrawing } from "@cadcamfun/core"
import { createTestHost, testManifest } from "@cadcamfun/plugin-sdk"
import { assert, test } from "@cadcamfun/plugin-sdk/test"
import { cases, empty, first } from "./patch.cases.json"

test("patch rules", () => {
  assert.deepEqual(emptyDrawing("d", "Part"), empty)
  assert.deepEqual(cad, { baseEntity, emptyDrawing })
  for (const { patch, ids, error, revision = 2 } of cases) {
    const { drawing } = createTestHost({ manifest: testManifest({ capabilities: ["drawing:write"] }), drawing: empty }).context
    drawing.patch(first)
    if (error) assert.equal(assert.throws(() => drawing.patch(patch), TypeError).message, error)
    else assert.equal(drawing.patch(patch), revision)
    assert.deepEqual(drawing.read().entities.map(({ id }) => id), ids ?? ["old"])
  }
})
