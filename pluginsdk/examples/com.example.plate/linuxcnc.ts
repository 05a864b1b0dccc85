import type { Move, Point, PostProcessor, Toolpath } from "@cadcamfun/plugin-sdk"

/** LinuxCNC acts on a comment such as (MSG,…) or (ABORT,…), so no comma may stay. */
const comment = (text: string) => `(${text.replace(/[^ -~]|[(),%]/g, " ").slice(0, 200)})`

const coolantCodes = new Map<unknown, string[]>([["flood", ["M8"]], [true, ["M8"]], ["mist", ["M7"]], ["off", []], ["none", []], [false, []]])

/** Toolpaths are in millimetres, whatever unit the program is to be written in. */
class Writer {
  private at: Partial<Point> = {}
  private feed?: number

  constructor(private readonly inch: boolean) {}

  private word(letter: string, mm: number | undefined): string {
    if (mm === undefined || !Number.isFinite(mm)) throw new RangeError(`a move has no number for ${letter}`)
    return letter + Number((this.inch ? mm / 25.4 : mm).toFixed(this.inch ? 5 : 4))
  }

  private moveTo(to: Point): string[] {
    this.at = { ...this.at, ...to }
    return [this.word("X", to.x), this.word("Y", to.y), ...(to.z === undefined ? [] : [this.word("Z", to.z)])]
  }

  private feedAt(feed: number): string[] {
    if (!(feed > 0)) throw new RangeError("a cutting move needs a feed above 0")
    return feed === this.feed ? [] : [this.word("F", (this.feed = feed))]
  }

  blocks(move: Move): string[][] {
    const from = this.at
    switch (move._tag) {
      case "Comment": return [[comment(move.text)]]
      case "Dwell": return [["G4", `P${move.seconds.toFixed(3)}`]]
      case "Linear": return [["G1", ...this.moveTo(move.to), ...this.feedAt(move.feed)]]
      case "Rapid": {
        // Up before across, and across before down: a diagonal rapid can hit a clamp.
        const [x, y, z] = this.moveTo(move.to)
        const across = from.x === move.to.x && from.y === move.to.y ? [] : [["G0", x, y]]
        if (!z) return across
        return move.to.z! > (from.z ?? Infinity) ? [["G0", z], ...across] : [...across, ["G0", z]]
      }
      case "Arc": {
        if (from.x === undefined || from.y === undefined) throw new RangeError("an arc cannot be a toolpath's first move")
        const centre = [this.word("I", move.center.x - from.x), this.word("J", move.center.y - from.y)]
        return [[move.clockwise ? "G2" : "G3", ...this.moveTo(move.to), ...centre, ...this.feedAt(move.feed)]]
      }
      case "Cycle": {
        if (!["drill", "peck", "dwell"].includes(move.cycle)) throw new RangeError(`this post-processor has no "${move.cycle}" cycle`)
        if (!(move.to.z! < move.retractHeight)) throw new RangeError("a cycle must end below its retract height")
        const code = move.peckDepth ? ["G83", this.word("Q", move.peckDepth)] : move.dwellSeconds ? ["G82", `P${move.dwellSeconds.toFixed(3)}`] : ["G81"]
        const block = ["G98", code[0], ...this.moveTo(move.to), this.word("R", move.retractHeight), ...code.slice(1), ...this.feedAt(move.feed)]
        this.at.z = from.z === undefined ? undefined : Math.max(from.z, move.retractHeight)
        return [block]
      }
      default: throw new RangeError(`this post-processor has no "${(move as Move)._tag}" move`)
    }
  }
}

function section({ name, toolId, spindleRpm, coolant, moves }: Toolpath, inch: boolean): string[] {
  const tool = /^(?:t|tool-?)?(\d+)$/i.exec(toolId)?.[1]
  if (!tool) throw new RangeError(`the tool "${toolId}" has no number: name it like T4`)
  const coolantOn = coolantCodes.get(coolant)
  if (!coolantOn) throw new RangeError(`the coolant "${coolant}" is not flood, mist or off`)
  if (!(spindleRpm > 0)) throw new RangeError(`"${name}" needs a spindle speed above 0`)
  const writer = new Writer(inch)
  const body = moves.flatMap((move, i) => {
    const blocks = writer.blocks(move).map((words) => words.join(" "))
    return move._tag === "Cycle" && moves[i + 1]?._tag !== "Cycle" ? [...blocks, "G80"] : blocks
  })
  return [comment(name), `T${tool} M6`, `G43 H${tool}`, `S${Math.round(spindleRpm)} M3`, ...coolantOn, ...body, "M9", "M5", "G53 G0 Z0"]
}

/** A 3-axis LinuxCNC mill whose machine Z0 is the top of its travel. */
export const linuxcnc: PostProcessor<{ lineNumbers?: boolean }> = (program, options) => {
  const inch = ["in", "inch"].includes(program.units)
  if (!inch && program.units !== "mm") throw new RangeError(`the units "${program.units}" are not mm or inch`)
  if (!/^G5[4-9]$/.test(String(program.workOffset))) throw new RangeError(`the work offset "${program.workOffset}" is not one of G54 to G59`)
  const safeStart = [`${inch ? "G20" : "G21"} G17 G40 G49 G80 G90 G91.1 G94`, String(program.workOffset), "G53 G0 Z0"]
  const blocks = [comment(program.name), ...safeStart, ...program.toolpaths.flatMap((toolpath) => section(toolpath, inch)), "M30"]
  return ["%", ...blocks.map((block, i) => (options?.lineNumbers ? `N${10 * (i + 1)} ${block}` : block)), "%", ""].join("\n")
}
