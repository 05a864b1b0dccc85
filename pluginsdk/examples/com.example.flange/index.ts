import { defineTool, file, image } from "@cadcamfun/plugin-sdk/tool"
import { Picture } from "./picture.ts"

interface Hole {
  x: number
  y: number
}

const length = { type: "number", minimum: 0.01, maximum: 10000 } as const

export const aiTools = {
  drill_holes: defineTool({
    description: "Draws equally spaced holes on a bolt circle, and gives the G-code that drills them. Lengths are in millimetres. X0 Y0 is the centre, and Z0 the top face.",
    kind: "read",
    input: {
      type: "object",
      properties: {
        count: { type: "integer", minimum: 1, maximum: 200, description: "Number of holes" },
        diameter: { ...length, description: "Diameter of the circle through the holes' centres" },
        holeDiameter: length,
        depth: { ...length, description: "How far the drill's tip goes below the top face" },
        startAngle: { type: "number", default: 0, description: "Angle of the first hole in degrees, counter-clockwise from +X" },
        rpm: { type: "integer", minimum: 1, maximum: 100000, default: 1000 },
        feed: { ...length, default: 100, description: "Millimetres a minute" },
      },
      required: ["count", "diameter", "holeDiameter", "depth"],
      additionalProperties: false,
    },
    run({ count, diameter, holeDiameter, depth, startAngle, rpm, feed }) {
      const pitch = round(diameter * Math.sin(Math.PI / count))
      if (count > 1 && holeDiameter >= pitch) throw new RangeError(`the holes would meet, since their centres are ${pitch} mm apart: use fewer or smaller ones`)
      const holes = Array.from({ length: count }, (_, i) => {
        const angle = ((startAngle + (360 * i) / count) * Math.PI) / 180
        return { x: round((diameter / 2) * Math.cos(angle)), y: round((diameter / 2) * Math.sin(angle)) }
      })
      return {
        holes,
        view: image(draw(holes, diameter, holeDiameter), "image/png"),
        program: file("bolt-circle.nc", program(holes, round(depth), rpm, round(feed)), "text/plain"),
      }
    },
  }),
}

const round = (value: number) => Math.round(value * 1000) / 1000

/** Seen from above, with +X to the right. The first hole is red. */
function draw(holes: Hole[], diameter: number, holeDiameter: number) {
  const picture = new Picture(400)
  const scale = (picture.size * 0.9) / (diameter + holeDiameter)
  picture.axes("grey")
  picture.ring(0, 0, (diameter / 2) * scale, "grey")
  holes.forEach(({ x, y }, i) => picture.disc(x * scale, y * scale, Math.max((holeDiameter / 2) * scale, 2), i === 0 ? "red" : "blue"))
  return picture.png()
}

/** A G81 cycle for a drill that is in the spindle, with its length offset active. */
function program(holes: Hole[], depth: number, rpm: number, feed: number) {
  const [first, ...others] = holes.map(({ x, y }) => `X${x.toFixed(3)} Y${y.toFixed(3)}`)
  return [
    "%", `(BOLT CIRCLE, ${holes.length} HOLES)`, "G21 G17 G90 G94 G40 G80", "G0 Z25.000", `G0 ${first} S${rpm} M3`,
    `G98 G81 ${first} Z${(-depth).toFixed(3)} R2.000 F${feed.toFixed(2)}`, ...others, "G80", "M5", "M30", "%", "",
  ].join("\n")
}
