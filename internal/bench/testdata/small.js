export const aiTools = {
  run: async ({ count, diameter }) => ({
    ok: true,
    holes: Array.from({ length: count }, (_, i) => {
      const angle = (2 * Math.PI * i) / count
      return { x: Math.round(500 * diameter * Math.cos(angle)) / 1000, y: Math.round(500 * diameter * Math.sin(angle)) / 1000 }
    }),
  }),
}
