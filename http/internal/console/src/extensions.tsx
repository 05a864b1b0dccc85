// The first page: everything that is installed, and why it does not run.
import { useEffect, useRef, useState } from "preact/hooks"
import { setEnabled, type Extension, type Kind, type LogLine, type Overview, type Tool } from "./api"
import { clock, count, link, matches, megabytes, shortName, summary } from "./format"
import { messageOf, usePoll } from "./hooks"
import { reveal } from "./json"
import { Badge, Choice, Empty, Figure, Filter, Notice, RowLink, Split, Tail, type Tone } from "./parts"

const groups: [Kind, string][] = [["plugin", "Plugins"], ["addon", "Add-ons"], ["browser_plugin", "Browser plugins"]]

const keyOf = ({ kind, id }: Extension) => `${kind}/${id}`

export const hasProblem = (extension: Extension) => !!extension.error && (extension.enabled || extension.state === "error")

function statusOf({ enabled, state, error, warnings, running }: Extension): { tone: Tone; label: string } {
  if (!enabled && state !== "error") return { tone: "quiet", label: "Off" }
  if (state === "faulted") return { tone: "bad", label: "Faulted" }
  if (state !== "enabled") return { tone: "bad", label: "Not loaded" }
  return { tone: error || warnings ? "warn" : "good", label: running ? "Running" : "Ready" }
}

const views = {
  all: () => true,
  problems: hasProblem,
  running: (extension: Extension) => !!extension.running,
  off: (extension: Extension) => !extension.enabled,
}

export function ExtensionsPage({ overview, tools, chosen, refresh }: { overview: Overview; tools: Tool[]; chosen: string[]; refresh: () => Promise<unknown> }) {
  const { extensions } = overview
  const [query, setQuery] = useState("")
  const [view, setView] = useState<keyof typeof views>("all")
  const [busy, setBusy] = useState<string[]>([])
  const [failure, setFailure] = useState<string>()
  const [unconfirmed, setUnconfirmed] = useState<Extension>()

  async function change(extension: Extension, enabled: boolean) {
    const key = keyOf(extension)
    if (busy.includes(key)) return
    setBusy((keys) => [...keys, key])
    setFailure(undefined)
    await setEnabled(extension, enabled).catch((error) => setFailure(`${extension.name}: ${messageOf(error)}`))
    await refresh()
    setBusy((keys) => keys.filter((other) => other !== key))
  }
  const turnOn = (extension: Extension) => (extension.kind === "addon" ? setUnconfirmed(extension) : change(extension, true))
  const switchOf = (extension: Extension, stop: boolean) => (
    <button type="button" role="switch" aria-label={`Enable ${extension.name}`} aria-checked={extension.enabled} aria-busy={busy.includes(keyOf(extension))}
      tabIndex={stop ? 0 : -1} onClick={() => (extension.enabled ? change(extension, false) : turnOn(extension))} />
  )

  const problems = overview.problems.map((problem) => <Notice>{reveal(problem)}</Notice>)
  if (extensions.length === 0) {
    return (
      <Empty title="No plugins yet">
        {problems}
        <p>Make one, install it, and switch it on here. This page follows the data directory.</p>
        <pre>{"sidecar plugin new com.example.hello\nsidecar plugin install com.example.hello"}</pre>
      </Empty>
    )
  }

  const shown = extensions.filter((extension) => views[view](extension) && matches(query, extension.name, extension.id, extension.error))
  const current = extensions.find((extension) => keyOf(extension) === chosen.join("/"))
  const stop = current && shown.includes(current) ? current : shown[0]
  const tally = (name: keyof typeof views) => extensions.filter(views[name]).length
  const list = (
    <>
      <div class="toolbar">
        <Filter label="Filter plugins" value={query} onInput={setQuery} />
        <Choice label="Show" value={view} onChange={setView}
          options={[["all", `All ${tally("all")}`], ["problems", `Problems ${tally("problems")}`], ["running", `Running ${tally("running")}`], ["off", `Off ${tally("off")}`]]} />
        {problems}
      </div>
      <div class="rows">
        {groups.map(([kind, title]) => {
          const members = shown.filter((extension) => extension.kind === kind)
          return members.length > 0 && (
            <section key={kind}>
              <h2>{title}</h2>
              <ul>
                {members.map((extension) => (
                  <li class="row" key={extension.id} data-id={extension.id}>
                    <RowLink href={link("plugins", kind, extension.id)} current={extension === current} stop={extension === stop}><Summary extension={extension} /></RowLink>
                    {switchOf(extension, extension === stop)}
                  </li>
                ))}
              </ul>
            </section>
          )
        })}
        {shown.length === 0 && <p class="none">{view === "problems" && !query ? "Everything that is switched on has loaded." : "Nothing matches."}</p>}
      </div>
    </>
  )
  return (
    <>
      <Split list={list} chosen={current && keyOf(current)} back={link("plugins")}>
        {current
          ? <Detail extension={current} toggle={switchOf(current, true)} retry={() => turnOn(current)} tools={tools.filter((tool) => tool.origin === current.kind && tool.owner === current.id)} />
          : <Totals extensions={extensions} tools={tools} />}
      </Split>
      {failure && <div class="toast"><Notice>{reveal(failure)}</Notice><button type="button" onClick={() => setFailure(undefined)}>Dismiss</button></div>}
      {unconfirmed && <Consent addon={unconfirmed} onClose={(agreed) => { setUnconfirmed(undefined); if (agreed) change(unconfirmed, true) }} />}
    </>
  )
}

const Provenance = ({ extension: { signer, dev } }: { extension: Extension }) => (
  <>
    {signer && <Badge title="Installed from a package with this signature">signed: {reveal(signer)}</Badge>}
    {dev && <Badge tone="warn" title="An unsigned development build">dev</Badge>}
  </>
)

function Summary({ extension }: { extension: Extension }) {
  const { name, id, version, error, running, memoryBytes, crashes } = extension
  const { tone, label } = statusOf(extension)
  return (
    <>
      <span class={`dot ${tone} ${running ? "filled" : ""}`} role="img" aria-label={label} title={label} />
      <span class="title"><strong>{reveal(name)}</strong><Provenance extension={extension} /></span>
      <span class="aside">{[crashes && count(crashes, "crash", "crashes"), memoryBytes && megabytes(memoryBytes)].filter(Boolean).join(" · ")}</span>
      <span class={error ? `sub reason ${tone}` : "sub"}>{reveal(error ?? (id === name ? version : id))}</span>
    </>
  )
}

function Totals({ extensions, tools }: { extensions: Extension[]; tools: Tool[] }) {
  const troubled = extensions.filter(hasProblem)
  const memory = extensions.reduce((sum, { memoryBytes = 0 }) => sum + memoryBytes, 0)
  return (
    <>
      <header><h1>Overview</h1></header>
      <dl class="figures">
        <Figure label="Switched on">{extensions.filter(({ enabled }) => enabled).length} of {extensions.length}</Figure>
        <Figure label="Tools">{tools.length}</Figure>
        <Figure label="Workers">{extensions.filter(views.running).length}</Figure>
        <Figure label="Resident memory">{memory ? megabytes(memory) : "–"}</Figure>
      </dl>
      <h2>Needs attention</h2>
      {troubled.length === 0 && <p class="muted">Nothing. Choose a plugin to see its tools and its log.</p>}
      <ul class="cards">
        {troubled.map((extension) => (
          <li>
            <a href={link("plugins", extension.kind, extension.id)}>
              <span class="title"><strong>{reveal(extension.name)}</strong><Badge tone={statusOf(extension).tone}>{statusOf(extension).label}</Badge></span>
              <span class="sub mono">{reveal(extension.error!)}</span>
            </a>
          </li>
        ))}
      </ul>
    </>
  )
}

function Detail({ extension, tools, toggle, retry }: { extension: Extension; tools: Tool[]; toggle: preact.ComponentChild; retry: () => void }) {
  const { kind, id, name, version, enabled, state, error, warnings, sandbox, running, memoryBytes, crashes = 0, pending = 0 } = extension
  const { tone, label } = statusOf(extension)
  return (
    <>
      <header>
        <div>
          <h1>{reveal(name)} <Badge tone={tone}>{label}</Badge><Provenance extension={extension} /></h1>
          <p class="mono muted">{reveal(id)}{version && ` · ${reveal(version)}`}</p>
        </div>
        {toggle}
      </header>
      {error && (
        <Notice tone={tone}>
          {state === "enabled" && <p>The last change did not load, so the version before it keeps serving.</p>}
          <pre id="reason">{reveal(error)}</pre>
          {enabled && state !== "enabled" && <button type="button" onClick={retry}>Enable again</button>}
        </Notice>
      )}
      {warnings?.map((warning) => <Notice tone="warn"><pre>{reveal(warning)}</pre></Notice>)}
      {sandbox && (
        <dl class="figures">
          {kind === "plugin" && (
            <>
              <Figure label="Memory">{memoryBytes ? megabytes(memoryBytes) : running ? "Not measured" : "No worker"}</Figure>
              <Figure label="Pending calls">{pending}</Figure>
              <Figure label="Crashes">{crashes}</Figure>
            </>
          )}
          <Figure label="Sandbox">{sandbox}</Figure>
        </dl>
      )}
      {kind !== "browser_plugin" && <h2>Tools</h2>}
      {kind !== "browser_plugin" && tools.length === 0 && <p class="muted">{!enabled ? "Switch it on to offer its tools." : state === "enabled" ? "It declares none." : "None is offered while it does not run."}</p>}
      <ul class="cards">
        {tools.map((tool) => (
          <li>
            <a href={link("tools", tool.name)}>
              <span class="title"><strong class="mono">{shortName(tool)}</strong>{tool.kind === "write" && <Badge tone="warn">write</Badge>}</span>
              <span class="sub">{summary(tool)}</span>
            </a>
          </li>
        ))}
      </ul>
      {kind === "plugin" && sandbox && <Log id={id} />}
    </>
  )
}

function Log({ id }: { id: string }) {
  const lines = usePoll<{ lines: LogLine[] }>(`api/ai/extensions/plugins/${encodeURIComponent(id)}/log`, 750).data?.lines
  return (
    <>
      <h2>Log</h2>
      <Tail class="log" aria-label="The plugin's log">
        {lines?.length === 0 && <p class="muted">What the plugin writes with console.log appears here as it happens.</p>}
        {lines?.map(({ seq, time, level, message }) => <div key={seq} class={level}><time>{clock(time)}</time><b>{level}</b><span>{reveal(message)}</span></div>)}
      </Tail>
    </>
  )
}

function Consent({ addon, onClose }: { addon: Extension; onClose: (agreed: boolean) => void }) {
  const dialog = useRef<HTMLDialogElement>(null)
  useEffect(() => dialog.current!.showModal(), [])
  return (
    <dialog ref={dialog} aria-labelledby="consent" onClose={() => onClose(dialog.current!.returnValue === "enable")}>
      <h1 id="consent">Enable {reveal(addon.name)}?</h1>
      <p>An add-on has no sandbox. It runs with the permissions of the sidecar's user, and can reach that user's files and the network.</p>
      {addon.environment && <p>It is also given these variables: <code>{reveal(addon.environment.join(", "))}</code></p>}
      <div class="actions">
        <button type="button" onClick={() => dialog.current!.close()}>Cancel</button>
        <button type="button" class="primary" onClick={() => dialog.current!.close("enable")}>Enable</button>
      </div>
    </dialog>
  )
}
