/**
 * Cautious starting values for solid carbide: cutting speed in m/min, chip
 * thickness per millimetre of diameter, and specific cutting force in N/mm².
 */
const materials = {
  aluminium: { speed: 300, chip: 0.008, force: 800 },
  brass: { speed: 180, chip: 0.006, force: 900 },
  cast_iron: { speed: 90, chip: 0.005, force: 1500 },
  mild_steel: { speed: 110, chip: 0.005, force: 2200 },
  alloy_steel: { speed: 80, chip: 0.004, force: 2600 },
  stainless: { speed: 60, chip: 0.0035, force: 2800 },
  titanium: { speed: 45, chip: 0.003, force: 2200 },
}

interface Cut {
  material: keyof typeof materials
  diameter: number
  flutes: number
  maxRpm: number
  widthOfCut?: number
  depthOfCut?: number
  cuttingSpeed?: number
  chipLoad?: number
}

const round = (value: number, decimals: number) => Number(value.toFixed(decimals))

/** Below half the diameter a tooth leaves the cut before its chip is full, so the feed may rise. */
function chipThinning(width: number, diameter: number): number {
  const engagement = Math.min(width / diameter, 0.5)
  // The formula grows without bound for a grazing cut; the finish does not bear that.
  return Math.min(1 / (2 * Math.sqrt(engagement * (1 - engagement))), 3)
}

function milling(cut: Cut) {
  const { speed, chip, force } = materials[cut.material]
  const { diameter, cuttingSpeed = speed, chipLoad = Math.min(chip * diameter, chip * 20), widthOfCut = diameter, depthOfCut } = cut
  if (widthOfCut > diameter) throw new RangeError(`a ${diameter} mm cutter cannot take a cut ${widthOfCut} mm wide`)

  const idealRpm = (1000 * cuttingSpeed) / (Math.PI * diameter)
  const rpm = Math.floor(Math.min(idealRpm, cut.maxRpm))
  const feedPerToothMm = chipLoad * chipThinning(widthOfCut, diameter)
  const feed = rpm * cut.flutes * feedPerToothMm
  const removal = depthOfCut && (widthOfCut * depthOfCut * feed) / 1000
  return {
    rpm,
    feedMmPerMin: round(feed, 0),
    feedPerToothMm: round(feedPerToothMm, 4),
    cuttingSpeedMPerMin: round((Math.PI * diameter * rpm) / 1000, 1),
    limitedBySpindle: idealRpm > cut.maxRpm,
    removalCm3PerMin: removal && round(removal, 2),
    cuttingPowerKw: removal && round((removal * force) / 60_000, 2),
  }
}

export const aiTools = { milling }
