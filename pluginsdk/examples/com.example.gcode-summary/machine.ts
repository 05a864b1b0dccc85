import { centreOf, measureArc, type Plane, type Position } from "./arc.ts"

type Words = Partial<Record<string, number>>

const planes: Partial<Record<number, Plane>> = { 17: [0, 1, 2], 18: [2, 0, 1], 19: [1, 2, 0] }
const motions = [0, 1, 2, 3, 73, 81, 82, 83, 85]
/** Offsets and path modes, which leave the programmed path as it is. */
const harmless = [40, 43, 49, 54, 55, 56, 57, 58, 59, 61, 64, 91.1, 94]

/** Follows a program block by block, in millimetres and in work coordinates. */
export class Machine {
  readonly tools = new Set<number>()
  /** Each warning, with the first line that it applies to. */
  readonly warnings = new Map<string, number>()
  readonly min = [Infinity, Infinity, Infinity]
  readonly max = [-Infinity, -Infinity, -Infinity]
  complete = true
  maxRpm = 0
  holes = 0
  cutDistance = 0
  rapidDistance = 0
  cutMinutes = 0

  private line = 0
  private ended = false
  /** An axis is NaN until the program has put it somewhere, and travel from there is not counted. */
  private at: Position = [NaN, NaN, NaN]
  private motion?: number
  private plane: Plane = [0, 1, 2]
  private scale = 1
  private incremental = false
  private feed = 0
  private spindleOn = false
  private nextTool?: number
  private retractToR = false
  private cycle?: { startZ: number; words: Words }

  run(text: string): void {
    this.line++
    const block = text.replace(/\([^)]*\)|;.*|[\s%]/g, "").replace(/^\//, "").toUpperCase()
    if (this.ended) return
    const word = /([A-Z])([+-]?(?:\d+\.?\d*|\.\d+))/g
    if (block.replace(word, "") !== "") return this.skip("macros, expressions and other text are not followed")

    const words: Words = {}
    const codes = { G: [] as number[], M: [] as number[] }
    for (const [, letter, number] of block.matchAll(word)) {
      if (letter === "G" || letter === "M") codes[letter].push(Number(number))
      else words[letter] = Number(number)
    }
    const axesTaken = codes.G.map((code) => this.setMode(code, words)).includes(true)
    if (words.F !== undefined) this.feed = words.F * this.scale
    this.maxRpm = Math.max(this.maxRpm, words.S ?? 0)
    this.nextTool = words.T ?? this.nextTool
    for (const code of codes.M) this.switch(code)
    if ((words.A ?? words.B ?? words.C) !== undefined) this.skip("rotary axes are not followed")
    if (!axesTaken) this.move(words)
  }

  private warn(warning: string): void {
    if (!this.warnings.has(warning) && this.warnings.size < 20) this.warnings.set(warning, this.line)
  }

  private skip(warning: string): void {
    this.complete = false
    this.warn(warning)
  }

  private switch(code: number): void {
    if (code === 6 && this.nextTool !== undefined) this.tools.add(this.nextTool)
    if ([3, 4, 5, 6].includes(code)) this.spindleOn = code < 5
    if (code === 2 || code === 30) this.ended = true
    if ([97, 98, 99].includes(code)) this.skip("subprograms are not followed")
  }

  /** Returns whether the code uses the block's axis words for something other than a move. */
  private setMode(code: number, words: Words): boolean {
    if (motions.includes(code) || code === 80) {
      if (code !== 80 || this.cycle) this.motion = code === 80 ? undefined : code
      this.cycle = code > 3 && code !== 80 ? (this.cycle ?? { startZ: this.at[2], words: {} }) : undefined
    } else if (planes[code]) this.plane = planes[code]
    else if (code === 20 || code === 21) this.scale = code === 20 ? 25.4 : 1
    else if (code === 90 || code === 91) this.incremental = code === 91
    else if (code === 98 || code === 99) this.retractToR = code === 99
    else if (code === 4) {
      this.dwell(words.X ?? words.P)
      return true
    } else if ([28, 30, 53].includes(code)) {
      const named = [..."XYZ"].map((letter) => words[letter] !== undefined)
      this.at = this.at.map((value, axis) => (named[axis] || !named.includes(true) ? NaN : value)) as Position
      return true
    } else if (!harmless.includes(code)) {
      this.skip(`G${code} is not followed`)
      if (code > 73 && code < 90) this.motion = undefined
      return [10, 51, 52, 65, 68, 92].includes(code)
    }
    return false
  }

  private dwell(seconds = 0): void {
    if (seconds >= 100) this.skip("a dwell of 100 or more is left out: controls differ on whether it is in milliseconds")
    else this.cutMinutes += seconds / 60
  }

  private move(words: Words): void {
    const isArc = this.motion === 2 || this.motion === 3
    if (![...(isArc ? "XYZIJK" : "XYZ")].some((letter) => words[letter] !== undefined)) return
    const to = [..."XYZ"].map((letter, axis) => {
      const value = words[letter]
      return value === undefined ? this.at[axis] : value * this.scale + (this.incremental ? this.at[axis] : 0)
    }) as Position
    if (this.motion === undefined) this.skip("a move without a known motion mode is left out")
    else if (this.cycle) this.drill(to, this.cycle.startZ, Object.assign(this.cycle.words, words))
    else if (this.motion === 0) this.rapid(to)
    else if (isArc) this.arc(to, words)
    else this.cut(to)
  }

  private distance(to: Position): number {
    return Math.hypot(...to.map((value, axis) => value - this.at[axis] || 0))
  }

  private rapid(to: Position): void {
    this.rapidDistance += this.distance(to)
    this.at = to
  }

  private cut(to: Position, length = this.distance(to), bulges: Position[] = []): void {
    if (!this.spindleOn) this.warn("a feed move with the spindle stopped")
    if (to.every(Number.isNaN) || to.some((value, axis) => !Number.isNaN(value) && Number.isNaN(this.at[axis]))) this.skip("a feed move from an unknown position")
    if (this.feed > 0) this.cutMinutes += length / this.feed
    else this.skip("a feed move with no feed rate")
    this.cutDistance += length
    for (const point of [this.at, to, ...bulges]) {
      point.forEach((value, axis) => {
        if (value < this.min[axis]) this.min[axis] = value
        if (value > this.max[axis]) this.max[axis] = value
      })
    }
    this.at = to
  }

  private arc(to: Position, words: Words): void {
    const clockwise = this.motion === 2
    const offset = (axis: number) => this.at[axis] + (words["IJK"[axis]] ?? 0) * this.scale
    const centre: [number, number] = words.R === undefined ? [offset(this.plane[0]), offset(this.plane[1])] : centreOf(this.at, to, this.plane, words.R * this.scale, clockwise)
    const { length, bulges } = measureArc(this.at, to, this.plane, centre, clockwise)
    if (words.P !== undefined && words.P !== 1) this.skip("the extra turns of an arc are left out")
    if (!Number.isNaN(length)) return this.cut(to, length, bulges)
    this.skip("an arc whose ends are not on one circle is counted as a line")
    this.cut(to)
  }

  private drill([x, y]: Position, startZ: number, { R, Z, Q, P, L, K }: Words): void {
    if (R === undefined || Z === undefined) return this.skip("a drilling cycle needs R and Z")
    if ((L ?? K ?? 1) !== 1) this.skip("repeats of a drilling cycle are left out")
    const top = R * this.scale + (this.incremental ? startZ : 0)
    const bottom = Z * this.scale + (this.incremental ? top : 0)
    this.rapid([x, y, this.at[2]])
    this.rapid([x, y, top])
    this.cut([x, y, bottom])
    if (this.motion === 82) this.dwell(P)
    if (this.motion === 83 && Q) {
      // Every peck but the last goes out to R and back: twice Q, 2Q, 3Q and so on.
      const peck = Math.abs(Q) * this.scale
      const retracts = Math.ceil((top - bottom) / peck - 1e-9) - 1
      this.rapidDistance += peck * retracts * (retracts + 1)
    }
    if (this.motion === 85) this.cut([x, y, top])
    this.rapid([x, y, this.retractToR || !(startZ > top) ? top : startZ])
    this.holes++
  }
}
