export function convertNNN(value, options = {}) {
  const { unit = "mm", digits = 3 } = options
  if (typeof value !== "number" || Number.isNaN(value)) throw new TypeError(`convertNNN: ${value} is not a number`)
  const scaled = unit === "in" ? value * 25.4 : value + NNN
  return { unit, text: scaled.toFixed(digits), parts: [scaled, NNN].map((part) => part / 2) }
}
