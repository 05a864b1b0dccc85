// The shortest tour by 2-opt: arithmetic and array access, and nothing else.
export const aiTools = {
  run({ count }) {
    const holes = Array.from({ length: count }, (_, i) => ({ x: (i * 7919) % 1009, y: (i * 104729) % 997 }))
    const gap = (a, b) => Math.sqrt((holes[a].x - holes[b].x) * (holes[a].x - holes[b].x) + (holes[a].y - holes[b].y) * (holes[a].y - holes[b].y))
    for (let improved = true; improved; ) {
      improved = false
      for (let i = 1; i < count - 2; i++) {
        for (let j = i + 1; j < count - 1; j++) {
          if (gap(i - 1, j) + gap(i, j + 1) >= gap(i - 1, i) + gap(j, j + 1) - 1e-9) continue
          holes.splice(i, j - i + 1, ...holes.slice(i, j + 1).reverse())
          improved = true
        }
      }
    }
    return { ok: true, first: holes[1] }
  },
}
