import { folders } from "@cadcamfun/plugin-sdk/tool"
import { Machine } from "./machine.ts"

const round = (value: number) => Math.round(value * 1000) / 1000

async function summarize({ path, rapidRate }: { path: string; rapidRate: number }) {
  const gcode = await folders.programs.text(path)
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

async function list({ path }: { path: string }) {
  const names = (await folders.programs.list(path)).filter((name) => !name.startsWith("."))
  const describe = async (name: string) => {
    const info = await folders.programs.stat(`${path}/${name}`).catch(() => undefined) // a link may lead nowhere, or out of the folder
    return info?.isFile ? { name, bytes: info.size, modified: new Date(info.modified) } : { name, kind: info?.isDirectory ? "folder" : "unreadable" }
  }
  return { entries: await Promise.all(names.slice(0, 500).map(describe)), more: Math.max(names.length - 500, 0) }
}

export const aiTools = { list, summarize }
