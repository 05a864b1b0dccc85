// The tools of one plugin or add-on. Each of a plugin's has a switch.
import { useState } from "preact/hooks"
import { setToolEnabled, type Extension, type Tool } from "./api"
import { link, shortName, summary } from "./format"
import { messageOf } from "./hooks"
import { reveal } from "./json"
import { Badge, Notice } from "./parts"

export function OwnTools({ extension, tools, refresh }: { extension: Extension; tools: Tool[]; refresh: () => Promise<unknown> }) {
  const { kind, id, enabled, state, disabledTools = [] } = extension
  const [busy, setBusy] = useState<string[]>([])
  const [failure, setFailure] = useState("")
  async function change(tool: string, on: boolean) {
    if (busy.includes(tool)) return
    setBusy((tools) => [...tools, tool])
    const text = await setToolEnabled(id, tool, on).then(() => "", messageOf)
    await refresh()
    setFailure(text)
    setBusy((tools) => tools.filter((other) => other !== tool))
  }
  // A row keeps its place and the focus when it is switched, although the two lists change at different moments.
  const offered = new Map(tools.map((tool) => [tool.id ?? shortName(tool), tool]))
  const names = [...new Set([...offered.keys(), ...disabledTools, ...busy])].sort()
  return (
    <>
      <h2>Tools</h2>
      {failure && <Notice>{reveal(failure)}</Notice>}
      {tools.length === 0 && (state !== "enabled" || names.length === 0) && (
        <p class="muted">{!enabled ? "Switch it on to offer its tools." : state === "enabled" ? "It declares none." : "None is offered while it does not run."}</p>
      )}
      <ul class="cards">
        {names.map((name) => {
          const tool = disabledTools.includes(name) ? undefined : offered.get(name)
          return (
            <li class="switched" key={name} data-tool={name}>
              <a href={tool && link("tools", tool.name)}>
                <span class="title"><strong class="mono">{reveal(name)}</strong>{tool?.kind === "write" && <Badge tone="warn">write</Badge>}{!tool && <Badge>off</Badge>}</span>
                <span class="sub">{tool ? summary(tool) : "No interface lists it or runs it."}</span>
              </a>
              {kind === "plugin" && (
                <button type="button" role="switch" aria-label={`Enable the tool ${name}`} aria-checked={!!tool} aria-busy={busy.includes(name)} onClick={() => change(name, !tool)} />
              )}
            </li>
          )
        })}
      </ul>
    </>
  )
}
