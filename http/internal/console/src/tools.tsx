// Every tool, beside the playground of the chosen one.
import type { Tool } from "./api"
import { link, matches, shortName, summary } from "./format"
import { reveal } from "./json"
import { useKept } from "./kept"
import { Badge, Empty, Filter } from "./parts"
import { Playground, Run } from "./playground"
import { Split } from "./split"
import { useTranscript } from "./transcript"

export function ToolsPage({ tools, chosen }: { tools: Tool[]; chosen?: string }) {
  const [query, setQuery] = useKept("tools filter", "")
  if (tools.length === 0 && !chosen) {
    return <Empty title="No tools yet"><p>Tools come from plugins and add-ons. <a href={link("plugins")}>Switch one on</a>, then try its tools here.</p></Empty>
  }
  const shown = tools.filter((tool) => matches(query, tool.name, tool.description))
  const current = tools.find((tool) => tool.name === chosen)
  const list = (
    <>
      <div class="toolbar"><Filter label="Filter tools" value={query} onInput={setQuery} /></div>
      <div class="rows">
        {[...Map.groupBy(shown, (tool) => `${tool.origin}/${tool.owner}`)].map(([owner, members]) => (
          <section key={owner}>
            <h2>{reveal(members[0]!.ownerName)}</h2>
            <ul>
              {members.map((tool) => (
                <li class="row" key={tool.name}>
                  <a href={link("tools", tool.name)} aria-current={tool === current}>
                    <span class="title"><strong class="mono">{shortName(tool)}</strong>{tool.kind === "write" && <Badge tone="warn">write</Badge>}</span>
                    <span class="sub">{summary(tool)}</span>
                  </a>
                </li>
              ))}
            </ul>
          </section>
        ))}
        {shown.length === 0 && <p class="none">Nothing matches.</p>}
      </div>
    </>
  )
  return (
    <Split list={list} chosen={chosen} home={link("tools")}>
      {current ? <Playground tool={current} />
        : chosen ? <Gone name={chosen} />
        : <Empty title="Try a tool"><p>Choose one to call it as the assistant would. A write tool asks you before it runs.</p></Empty>}
    </Split>
  )
}

/** A call that began before its tool went still shows how it ended. */
const Gone = ({ name }: { name: string }) => (
  <>
    <Empty title="That tool is not available"><p>Its plugin is off, faulted or not loaded. <a href={link("plugins")}>See why</a>.</p></Empty>
    <Run transcript={useTranscript(link("tools", name))} />
  </>
)
