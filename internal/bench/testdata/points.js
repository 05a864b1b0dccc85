export const aiTools = {
  run: ({ points }) => ({ ok: true, points: points.map((p) => ({ label: p.label, x: p.x + 10, y: p.y })) }),
}
