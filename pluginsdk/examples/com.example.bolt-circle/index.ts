interface BoltCircle {
  count: number
  diameter: number
  startAngle: number
  centerX: number
  centerY: number
}

/** Four decimals are finer than a machine can position, in millimetres or inches. */
const round = (value: number) => Math.round(value * 1e4) / 1e4

function boltCircle({ count, diameter, startAngle, centerX, centerY }: BoltCircle) {
  const holes = Array.from({ length: count }, (_, i) => {
    const angle = (((startAngle + (360 * i) / count) % 360) + 360) % 360
    const radians = (angle * Math.PI) / 180
    return { angle: round(angle), x: round(centerX + (diameter / 2) * Math.cos(radians)), y: round(centerY + (diameter / 2) * Math.sin(radians)) }
  })
  return { chord: round(diameter * Math.sin(Math.PI / count)), holes }
}

export const aiTools = { boltCircle }
