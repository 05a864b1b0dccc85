export const aiTools = {
  run: ({ count }) => ({ ok: true, rows: Array.from({ length: count }, (_, i) => ({ n: 100000 + i, text: `G1 X${100000 + i}.5 Y20 F300 (Fräser ${"=".repeat(44)})` })) }),
}
