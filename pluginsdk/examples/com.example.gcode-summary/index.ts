import { Machine } from "./machine.ts"

const round = (value: number) => Math.round(value * 1000) / 1000

function summarize({ gcode, rapidRate }: { gcode: string; rapidRate: number }) {
  const machine = new Machine()
  for (const line of gcode.split(/\r\n?|\n/)) machine.run(line)
  const range = (axis: number) => (machine.min[axis] <= machine.max[axis] ? [round(machine.min[axis]), round(machine.max[axis])] : null)
  return {
    complete: machine.complete,
    tools: [...machine.tools],
    maxRpm: machine.maxRpm,
    holes: machine.holes,
    cutExtentsMm: { x: range(0), y: range(1), z: range(2) },
    cutMm: round(machine.cutDistance),
    rapidMm: round(machine.rapidDistance),
    minutes: round(machine.cutMinutes + machine.rapidDistance / rapidRate),
    warnings: [...machine.warnings].map(([warning, line]) => `line ${line}: ${warning}`),
  }
}

export const aiTools = { summarize }
