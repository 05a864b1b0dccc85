import type { Call, Tool } from "./api"
import { clock, day, duration, link, matches, shortName } from "./format"
import { usePoll } from "./hooks"
import { reveal } from "./json"
import { useKept } from "./kept"
import { Empty, Figure, Filter, Notice, Outcome, toneOf } from "./parts"

export function CallsPage({ tools }: { tools: Tool[] }) {
  const { data, error } = usePoll<{ calls: Call[]; problem?: string }>("api/console/calls", 1000)
  const [query, setQuery] = useKept("calls filter", "")
  const problem = <Notice tone="warn">{reveal(error ?? data?.problem ?? "")}</Notice>
  if (!data) return <div class="page">{problem}</div>
  const all = data.calls
  if (all.length === 0) {
    return <Empty title="No calls yet">{problem}<p>Calls over HTTP, MCP, chat and the command line appear here as they finish. <a href={link("tools")}>Run a tool</a> to see one.</p></Empty>
  }
  const calls = all.filter((call) => matches(query, call.tool, call.interface, call.who, call.whoName, call.outcome))
  const times = calls.map((call) => call.durationMs).sort((a, b) => a - b)
  const percentile = (share: number) => (times.length ? duration(times[Math.ceil(share * times.length) - 1]!) : "–")
  return (
    <div class="page">
      <header><h1>Recent calls</h1><Filter label="Filter calls" value={query} onInput={setQuery} /></header>
      {problem}
      <dl class="figures">
        <Figure label="Calls">{calls.length}</Figure>
        <Figure label="Not ok">{calls.filter((call) => call.outcome !== "ok").length}</Figure>
        <Figure label="Median">{percentile(0.5)}</Figure>
        <Figure label="95th percentile">{percentile(0.95)}</Figure>
      </dl>
      {calls.length === 0 ? <p class="none">Nothing matches.</p> : <><Plot calls={calls.toReversed()} /><Table calls={calls} tools={new Map(tools.map((tool) => [tool.name, tool]))} /></>}
    </div>
  )
}

/** One dot for each call, oldest first, on a logarithmic scale: times range from microseconds to a timeout. */
function Plot({ calls }: { calls: Call[] }) {
  const decades = calls.map((call) => Math.log10(Math.max(call.durationMs, 0.01)))
  const low = Math.floor(Math.min(...decades))
  const high = Math.max(Math.ceil(Math.max(...decades)), low + 1)
  const y = (decade: number) => `${100 - (100 * (decade - low)) / (high - low)}%`
  const lines = Array.from({ length: high - low + 1 }, (_, i) => low + i)
  return (
    <figure class="plot">
      <svg role="img" aria-label="The time of each call, oldest first">
        {lines.map((decade) => <><line x2="100%" y1={y(decade)} y2={y(decade)} /><text x="-8" y={y(decade)}>{duration(10 ** decade)}</text></>)}
        {calls.map((call, i) => (
          <circle class={toneOf(call.outcome)} r="2.5" cx={`${(100 * (i + 0.5)) / calls.length}%`} cy={y(decades[i]!)}>
            <title>{`${call.tool}: ${call.outcome}, ${duration(call.durationMs)}`}</title>
          </circle>
        ))}
      </svg>
      <figcaption>{[calls[0]!, calls.at(-1)!].map(({ time }) => <span>{day(time)} {clock(time)}</span>)}</figcaption>
    </figure>
  )
}

const Named = ({ tool }: { tool: Tool }) =>
  <a href={link("tools", tool.name)} title={tool.name}><span class="mono">{shortName(tool)}</span> <span class="muted">{reveal(tool.ownerName)}</span></a>

const Table = ({ calls, tools }: { calls: Call[]; tools: Map<string, Tool> }) => (
  <table>
    <thead><tr><th>Time</th><th>Tool</th><th class="roomy">Through</th><th class="roomy">By</th><th>Outcome</th><th>Took</th></tr></thead>
    <tbody>
      {calls.map((call) => (
        <tr>
          <td class="muted"><time dateTime={call.time}><span>{day(call.time)}</span> {clock(call.time)}</time></td>
          <td class="tool">{tools.has(call.tool) ? <Named tool={tools.get(call.tool)!} /> : <span class="mono">{reveal(call.tool)}</span>}</td>
          <td class="roomy">{reveal(call.interface)}</td>
          <td class="roomy muted who" title={call.who}>{reveal(call.whoName ?? call.who)}</td>
          <td><Outcome outcome={call.outcome} /></td>
          <td>{duration(call.durationMs)}</td>
        </tr>
      ))}
    </tbody>
  </table>
)
