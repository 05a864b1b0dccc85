/** ISO 2768-1, linear dimensions: the ± deviation for sizes from 0.5 mm up to and including each bound. */
const bounds = [3, 6, 30, 120, 400, 1000, 2000, 4000]
const generalTolerances = {
  f: [0.05, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, undefined],
  m: [0.1, 0.1, 0.2, 0.3, 0.5, 0.8, 1.2, 2],
  c: [0.2, 0.3, 0.5, 0.8, 1.2, 2, 3, 4],
  v: [undefined, 0.5, 1, 1.5, 2.5, 4, 6, 8],
}

/** The handiest first, with a typical uncertainty and range in mm. Put your shop's own here. */
const instruments = [
  { name: "caliper", features: ["outside", "bore", "depth"], uncertainty: 0.03, from: 0, to: 300 },
  { name: "micrometer", features: ["outside"], uncertainty: 0.003, from: 0, to: 300 },
  { name: "bore gauge", features: ["bore"], uncertainty: 0.004, from: 6, to: 300 },
  { name: "pin gauges", features: ["bore"], uncertainty: 0.002, from: 0, to: 6 },
  { name: "depth micrometer", features: ["depth"], uncertainty: 0.005, from: 0, to: 150 },
  { name: "height gauge", features: ["outside", "depth"], uncertainty: 0.05, from: 0, to: 1000 },
]

interface Dimension {
  name: string
  nominal: number
  feature?: "outside" | "bore" | "depth"
  upper?: number
  lower?: number
  measured?: number
}

type Grade = keyof typeof generalTolerances

/** Rounding keeps a reading that is exactly on a limit inside it. */
const round = (mm: number) => Math.round(mm * 1e6) / 1e6

function deviations({ name, nominal, upper, lower }: Dimension, grade: Grade) {
  if (upper !== undefined && lower !== undefined) {
    if (upper <= lower) throw new RangeError(`${name}: the upper deviation must be above the lower one, and both are signed`)
    return { upper, lower, source: "drawing" }
  }
  const general = generalTolerances[grade][bounds.findIndex((bound) => nominal <= bound)]
  if (general === undefined || nominal < 0.5) throw new RangeError(`${name}: ISO 2768-${grade} does not cover ${nominal} mm, so give upper and lower`)
  return { upper: general, lower: -general, source: `ISO 2768-${grade}` }
}

function check(dimension: Dimension, grade: Grade) {
  const { name, nominal, measured, feature = "outside" } = dimension
  const { upper, lower, source } = deviations(dimension, grade)
  const [min, max] = [round(nominal + lower), round(nominal + upper)]
  // The 4:1 rule: an instrument may use up a quarter of the tolerance at most.
  const instrument = instruments.find((one) => one.features.includes(feature) && nominal >= one.from && nominal <= one.to && 4 * one.uncertainty <= round(max - min))
  const result = measured === undefined ? "open" : measured >= min && measured <= max ? "pass" : "fail"
  return { name, nominal, min, max, source, instrument: instrument?.name ?? "CMM", measured, result }
}

function checklist({ part, dimensions, generalTolerance }: { part: string; dimensions: Dimension[]; generalTolerance: Grade }) {
  const items = dimensions.map((dimension) => check(dimension, generalTolerance))
  const result = ["fail", "open"].find((worst) => items.some((item) => item.result === worst)) ?? "pass"
  return { part, result, before: ["Confirm the drawing's revision and the material", "Deburr and clean the part", "Let it reach 20 °C"], items }
}

export const aiTools = { checklist }
