// Models see PNG and not SVG, so this paints pixels.
import { crc32, deflateSync } from "node:zlib"

const palette = { white: [255, 255, 255], grey: [150, 150, 150], blue: [30, 90, 170], red: [200, 40, 40] }
type Colour = keyof typeof palette
const indexOf = (colour: Colour) => Object.keys(palette).indexOf(colour)

/** A white square. Places are in pixels from its centre, with Y upwards. */
export class Picture {
  /** Each row starts with a zero, which tells a PNG reader that it is not filtered. */
  private readonly rows: Uint8Array

  constructor(readonly size: number) {
    this.rows = new Uint8Array((size + 1) * size)
  }

  axes(colour: Colour) {
    const index = indexOf(colour)
    for (let y = -this.size / 2; y < this.size / 2; y++) this.stroke(0, 0, y, index)
    this.stroke(-this.size / 2, this.size / 2, 0, index)
  }

  ring(x: number, y: number, radius: number, colour: Colour) {
    const index = indexOf(colour)
    for (let angle = 0; angle < 2 * Math.PI; angle += 1 / radius) {
      const at = x + radius * Math.cos(angle)
      this.stroke(at, at, y + radius * Math.sin(angle), index)
    }
  }

  disc(x: number, y: number, radius: number, colour: Colour) {
    const index = indexOf(colour)
    for (let row = Math.ceil(y - radius); row <= y + radius; row++) {
      const reach = Math.sqrt(Math.max(radius ** 2 - (row - y) ** 2, 0))
      this.stroke(x - reach, x + reach, row, index)
    }
  }

  private stroke(fromX: number, toX: number, y: number, index: number) {
    const middle = this.size / 2
    const row = Math.round(middle - y)
    if (row < 0 || row >= this.size) return
    const start = row * (this.size + 1) + 1
    this.rows.fill(index, start + Math.max(Math.round(middle + fromX), 0), start + Math.min(Math.round(middle + toX) + 1, this.size))
  }

  png() {
    const [bitsPerPixel, usesPalette] = [8, 3]
    return Uint8Array.from([
      0x89, ...ascii("PNG\r\n\x1a\n"),
      ...chunk("IHDR", [...uint32(this.size), ...uint32(this.size), bitsPerPixel, usesPalette, 0, 0, 0]),
      ...chunk("PLTE", Object.values(palette).flat()),
      ...chunk("IDAT", deflateSync(this.rows)),
      ...chunk("IEND", []),
    ])
  }
}

const ascii = (text: string) => new TextEncoder().encode(text)
const uint32 = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255)

function chunk(type: string, data: Iterable<number>) {
  const body = Uint8Array.from([...ascii(type), ...data])
  return [...uint32(body.length - type.length), ...body, ...uint32(crc32(body))]
}
