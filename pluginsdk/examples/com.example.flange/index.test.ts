import { assert, callTool, test } from "@cadcamfun/plugin-sdk/test"

const flange = { count: 4, diameter: 100, holeDiameter: 11, depth: 15 }

test("the program drills each hole once", async () => {
  const { program } = await callTool("drill_holes", flange)
  assert.equal(program.name, "bolt-circle.nc")
  assert.match(program.text, /\nG98 G81 X50.000 Y0.000 Z-15.000 R2.000 F100.00\nX0.000 Y50.000\nX-50.000 Y0.000\nX0.000 Y-50.000\nG80\n/)
})

test("the picture is a PNG of 400 by 400", async () => {
  const { view } = await callTool("drill_holes", flange)
  assert.equal(view.mimeType, "image/png")
  assert.ok(atob(view.data).startsWith("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x90\0\0\x01\x90"))
})

test("holes that meet are refused", async () => {
  assert.match((await callTool("drill_holes", { ...flange, count: 40 })).error, /would meet/)
})
