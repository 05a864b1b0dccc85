// The first page: everything that is installed, and why it does not run.
import { useEffect, useMemo, useState } from "preact/hooks"
import { identityOf, setEnabled, type Extension, type Kind, type LogLine, type Overview, type Tool } from "./api"
import { Consent } from "./consent"
import { clock, count, link, matches, megabytes, shellWord } from "./format"
import { Access } from "./grant"
import { messageOf, usePoll } from "./hooks"
import { reveal } from "./json"
import { useKept } from "./kept"
import { OwnTools } from "./owntools"
import { Badge, Choice, Empty, Figure, Filter, Notice, Tail, Toast, type Tone } from "./parts"
import { Split } from "./split"

const groups: [Kind, string][] = [["plugin", "Plugins"], ["addon", "Add-ons"], ["browser_plugin", "Browser plugins"]]

const keyOf = (extension: Extension) => `${extension.kind}/${identityOf(extension)}`

const hasTwin = (extension: Extension, all: Extension[]) => all.some((other) => other !== extension && other.kind === extension.kind && other.id === extension.id)

const addressOf = (extension: Extension, all: Extension[]) => link("plugins", extension.kind, extension.package && hasTwin(extension, all) ? extension.package : extension.id)

/** A tool's link has only its owner's name, which means the one of that name that runs. */
function find(all: Extension[], [kind, id]: string[]) {
  const named = all.filter((extension) => extension.kind === kind && extension.id === id)
  return all.find((extension) => keyOf(extension) === `${kind}/${id}`) ?? named.find(({ state }) => state === "enabled") ?? named[0]
}

const folderFlags = ({ dataDir, stateDir }: Overview) => `--data-dir ${shellWord(dataDir)}${stateDir === dataDir ? "" : ` --state-dir ${shellWord(stateDir)}`}`

const hasProblem = (extension: Extension) => !!extension.error && (extension.enabled || extension.state === "error")

export const problemCount = ({ extensions, problems }: Overview) => extensions.filter(hasProblem).length + problems.length

function statusOf({ enabled, state, error, warnings, running }: Extension): { tone: Tone; label: string } {
  if (!enabled && state !== "error") return { tone: "quiet", label: "Off" }
  if (state === "loading") return { tone: "quiet", label: "Loading" }
  if (state === "needs_grant") return { tone: "warn", label: "Needs a grant" }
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

interface Props {
  overview: Overview
  tools: Tool[]
  chosen: string[]
  /** Whether the sidecar answered the last poll. */
  reachable: boolean
  refresh: () => Promise<unknown>
}

export function ExtensionsPage({ overview, tools, chosen, reachable, refresh }: Props) {
  const { extensions } = overview
  const [query, setQuery] = useKept("plugins filter", "")
  const [view, setView] = useKept<keyof typeof views>("plugins view", "all")
  // A row stays in a view that its switch has taken it out of, so that the next one does not slide into its place.
  const switched = useMemo(() => new Set<string>(), [view, query])
  const [busy, setBusy] = useState<string[]>([])
  const [failure, setFailure] = useState<{ key: string; text: string }>()
  const [unconfirmed, setUnconfirmed] = useState<Extension>()
  // A failure is shown until the person moves on, or what it was about has changed.
  const { enabled, state, version, error } = extensions.find((extension) => keyOf(extension) === failure?.key) ?? {}
  const situation = JSON.stringify([chosen, view, enabled, state, version, error, overview.problems, reachable])
  const situationAtFailure = useMemo(() => situation, [failure])
  useEffect(() => {
    if (situation !== situationAtFailure) setFailure(undefined)
  }, [situation])

  async function change(extension: Extension, enabled: boolean) {
    const key = keyOf(extension)
    if (busy.includes(key)) return
    setBusy((keys) => [...keys, key])
    switched.add(key)
    setFailure(undefined)
    const text = await setEnabled(extension, enabled).then(() => "", (error) => `${extension.name}: ${messageOf(error)}`)
    await refresh()
    if (text) setFailure({ key, text })
    setBusy((keys) => keys.filter((other) => other !== key))
  }
  const turnOn = (extension: Extension) => (extension.kind === "addon" ? setUnconfirmed(extension) : change(extension, true))
  const switchOf = (extension: Extension) => (
    <button type="button" role="switch" aria-label={`Enable ${extension.name}`} aria-checked={extension.enabled} aria-busy={busy.includes(keyOf(extension))}
      onClick={() => (extension.enabled ? change(extension, false) : turnOn(extension))} />
  )

  const problems = overview.problems.map((problem) => <Notice>{reveal(problem)}</Notice>)
  if (extensions.length === 0) {
    return (
      <Empty title="No plugins yet">
        {problems}
        <p>Make one, install it, and switch it on here. This page follows the data directory.</p>
        <pre>{`sidecar plugin new com.example.hello\nsidecar plugin install com.example.hello ${reveal(folderFlags(overview))}`}</pre>
      </Empty>
    )
  }

  const shown = extensions.filter((extension) => (views[view](extension) || switched.has(keyOf(extension))) && matches(query, extension.name, extension.id, extension.error))
  const current = find(extensions, chosen)
  const tally = (name: keyof typeof views) => extensions.filter(views[name]).length
  const list = (
    <>
      <div class="toolbar">
        <Filter label="Filter plugins" value={query} onInput={setQuery} />
        <Choice label="Show" value={view} onChange={setView}
          options={[["all", `All ${tally("all")}`], ["problems", `Problems ${problemCount(overview)}`], ["running", `Running ${tally("running")}`], ["off", `Off ${tally("off")}`]]} />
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
                  <li class="row" key={keyOf(extension)} data-id={extension.id}>
                    <a href={addressOf(extension, extensions)} aria-current={extension === current}><Summary extension={extension} /></a>
                    {switchOf(extension)}
                  </li>
                ))}
              </ul>
            </section>
          )
        })}
        {shown.length === 0 && !(view === "problems" && problems.length > 0) && <p class="none">{view === "problems" && !query ? "Everything that is switched on has loaded." : "Nothing matches."}</p>}
      </div>
    </>
  )
  return (
    <>
      <Split list={list} chosen={current && keyOf(current)} home={link("plugins")}>
        {current
          ? <Detail extension={current} toggle={switchOf(current)} retry={() => turnOn(current)} refresh={refresh} tools={tools.filter((tool) => current.tools > 0 && tool.origin === current.kind && tool.owner === current.id)} />
          : <Totals overview={overview} tools={tools} />}
      </Split>
      {failure && <Toast onDismiss={() => setFailure(undefined)}>{reveal(failure.text)}</Toast>}
      {unconfirmed && <Consent key={keyOf(unconfirmed)} addon={unconfirmed} onClose={() => { switched.add(keyOf(unconfirmed)); setUnconfirmed(undefined); refresh() }} />}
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

function Totals({ overview: { extensions, problems }, tools }: { overview: Overview; tools: Tool[] }) {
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
      {problems.map((problem) => <Notice>{reveal(problem)}</Notice>)}
      {troubled.length + problems.length === 0 && <p class="muted">Nothing. Choose a plugin to see its tools and its log.</p>}
      <ul class="cards">
        {troubled.map((extension) => (
          <li>
            <a href={addressOf(extension, extensions)}>
              <span class="title"><strong>{reveal(extension.name)}</strong><Badge tone={statusOf(extension).tone}>{statusOf(extension).label}</Badge></span>
              <span class="sub mono">{reveal(extension.error!)}</span>
            </a>
          </li>
        ))}
      </ul>
    </>
  )
}

function Detail({ extension, tools, toggle, retry, refresh }: { extension: Extension; tools: Tool[]; toggle: preact.ComponentChild; retry: () => void; refresh: Props["refresh"] }) {
  const { kind, id, name, version, enabled, state, dir, error, warnings, sandbox, running, memoryBytes, crashes = 0, pending = 0 } = extension
  const { tone, label } = statusOf(extension)
  return (
    <>
      <header>
        <div>
          <h1>{reveal(name)} <Badge tone={tone}>{label}</Badge><Provenance extension={extension} /></h1>
          <p class="mono muted">{reveal(id)}{version && ` · ${reveal(version)}`}</p>
          {dir && <p class="mono muted">{reveal(dir)}</p>}
        </div>
        {toggle}
      </header>
      {error && (
        <Notice tone={tone}>
          {state === "enabled" && <p>The last change did not load, so the version before it keeps serving.</p>}
          <pre id="reason">{reveal(error)}</pre>
          {enabled && state !== "enabled" && state !== "needs_grant" && <button type="button" onClick={retry}>Enable again</button>}
        </Notice>
      )}
      {warnings?.map((warning) => <Notice tone="warn"><pre>{reveal(warning)}</pre></Notice>)}
      {extension.asksAccess && <Access key={id} plugin={extension} />}
      {(sandbox || state === "enabled") && (
        <dl class="figures">
          {kind === "plugin" && (
            <>
              <Figure label="Memory">{memoryBytes ? megabytes(memoryBytes) : running ? "Not measured" : "No worker"}</Figure>
              <Figure label="Pending calls">{pending}</Figure>
              <Figure label="Crashes">{crashes}</Figure>
            </>
          )}
          {sandbox && <Figure label="Sandbox">{sandbox}</Figure>}
        </dl>
      )}
      {extension.limits && <p class="muted">Its own limits: {Object.entries(extension.limits).map((limit) => limit.join(" ")).join(", ")}.</p>}
      {kind !== "browser_plugin" && <OwnTools key={id} extension={extension} tools={tools} refresh={refresh} />}
      {kind !== "browser_plugin" && enabled && <Log kind={kind} id={id} />}
    </>
  )
}

function Log({ kind, id }: { kind: Kind; id: string }) {
  const lines = usePoll<{ lines: LogLine[] }>(`api/ai/extensions/${kind}s/${encodeURIComponent(id)}/log`, 750).data?.lines
  return (
    <>
      <h2>Log</h2>
      <Tail class="log" aria-label={kind === "addon" ? "The add-on's log" : "The plugin's log"}>
        {lines?.length === 0 && <p class="muted">{kind === "addon" ? "What its tools write to standard error appears here after each call." : "What the plugin writes with console.log appears here as it happens."}</p>}
        {lines?.map(({ seq, time, level, message }) => <div key={seq} class={level}><time>{clock(time)}</time><b>{level}</b><span>{reveal(message)}</span></div>)}
      </Tail>
    </>
  )
}
