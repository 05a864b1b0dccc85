import { createTestHost, type Drawing, parseManifest, type Program, runPostProcessor } from "@cadcamfun/plugin-sdk"
import { assert, test } from "@cadcamfun/plugin-sdk/test"
import drawingJson from "./drawing.json"
import * as plugin from "./index.ts"
import manifestJson from "./plugin.json"
import programJson from "./program.json"

const manifest = parseManifest(manifestJson)
const drawing = drawingJson as Drawing
const program = programJson as Program

test("the frame is drawn once, and its margin is remembered", async () => {
  const host = createTestHost({ manifest, drawing })
  await host.activate(plugin)
  assert.deepEqual(host.invoke("frame", { margin: 5 }), { revision: 1, width: 75, height: 45 })
  assert.deepEqual(host.invoke("frame"), { revision: 2, width: 75, height: 45 })
  assert.equal(host.drawing().entities.length, drawing.entities.length + 1)
})

test("the panel needs only to read, and the frame to write", async () => {
  const host = createTestHost({ manifest, drawing, granted: ["drawing:read"] })
  await host.activate(plugin)
  assert.deepEqual(plugin.holeTable(), { type: "table", columns: ["Diameter", "Holes"], rows: [[5, 4], [22, 1]] })
  await assert.rejects(host.invoke("frame"), /may not use "drawing:write"/)
})

test("deep holes are pecked, the nearest next", async () => {
  const toolpath = await plugin.drill.generate({ depth: 20 }, drawing.entities, { id: "T1", diameter: 5 }, { top: 0 })
  assert.equal(runPostProcessor(plugin.linuxcnc, { ...program, toolpaths: [toolpath] }), `%
(Motor plate)
G21 G17 G40 G49 G80 G90 G91.1 G94
G54
G53 G0 Z0
(Drill 5 mm)
T1 M6
G43 H1
S1500 M3
M8
G0 X10 Y10
G0 Z10
G98 G83 X10 Y10 Z-20 R2 Q5 F100
G98 G83 X10 Y40 Z-20 R2 Q5
G98 G83 X70 Y40 Z-20 R2 Q5
G98 G83 X70 Y10 Z-20 R2 Q5
G80
M9
M5
G53 G0 Z0
M30
%
`)
})

test("arc centres are relative, in either unit", () => {
  assert.match(runPostProcessor(plugin.linuxcnc, program), /^G3 X48 Y25 Z-1 I-8 J0 F600$/m)
  assert.match(runPostProcessor(plugin.linuxcnc, { ...program, units: "inch" }), /^G3 X1.88976 Y0.98425 Z-0.03937 I-0.31496 J0 F23.62205$/m)
})

test("a name cannot break out of its comment", () => {
  assert.match(runPostProcessor(plugin.linuxcnc, { ...program, name: "a)\nG0 Z-9" }), /^\(a {2}G0 Z-9\)$/m)
})
