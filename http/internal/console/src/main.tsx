import { render } from "preact"
import { useEffect } from "preact/hooks"
import type { Overview, Tool } from "./api"
import { CallsPage } from "./calls"
import { ChatPage } from "./chat"
import { ignoreRepeatedClicks } from "./clicks"
import { ExtensionsPage, problemCount } from "./extensions"
import { link } from "./format"
import { usePoll, useWindow } from "./hooks"
import { parseExact, reveal } from "./json"
import { Badge, Notice } from "./parts"
import { Gate, SignOut } from "./signin"
import { ToolsPage } from "./tools"
import { useWaiting } from "./transcript"

const pages = { plugins: "Plugins", tools: "Tools", calls: "Calls", chat: "Chat" }

function route(hash: string) {
  try {
    const parts = hash.split("/").slice(1).map(decodeURIComponent)
    if (Object.hasOwn(pages, parts[0] ?? "")) return parts
  } catch {} // a mistyped address leads to the first page
  return ["plugins"]
}

function Console() {
  const [page, ...chosen] = route(useWindow("hashchange", () => location.hash))
  const overview = usePoll<Overview>("api/console/overview", 2000)
  const tools = usePoll<{ tools: Tool[] }>("api/console/tools", 2000, parseExact)
  const problems = overview.data && problemCount(overview.data)
  const error = overview.error ?? tools.error
  const waiting = useWaiting()
  const elsewhere = waiting.find(({ address }) => address !== link(page!, ...chosen))
  const waitingIn = (name: string) => waiting.find(({ address }) => address.startsWith(link(name)))
  const refresh = () => Promise.all([overview.refresh(), tools.refresh()])
  const title = `${waiting.length > 0 ? "Approval waiting · " : ""}${pages[page as keyof typeof pages]} · Sidecar`
  useEffect(() => void (document.title = title), [title])
  return (
    <>
      <header class="top">
        <span class="brand"><img src="icon.svg" alt="" /><span>Sidecar</span></span>
        <nav aria-label="Pages">
          {Object.entries(pages).map(([name, title]) => (
            <a href={(name !== page && waitingIn(name)?.address) || link(name)} aria-current={name === page ? "page" : undefined}>
              {title}{name === "plugins" && !!problems && <Badge tone="bad" title="With a problem">{problems}</Badge>}
              {waitingIn(name) && <Badge tone="warn" title="An approval is waiting">!</Badge>}
            </a>
          ))}
        </nav>
        {elsewhere && <a class="waiting notice warn" href={elsewhere.address}><span role="alert">{reveal(elsewhere.question!.pluginName)} is waiting for your approval</span></a>}
        <span class="version">{overview.data?.version}</span>
        <SignOut key={page} />
      </header>
      {error && <div class="banner"><Notice tone="warn">{error} What you see may be out of date.</Notice></div>}
      {overview.data && tools.data && (
        <main>
          {page === "plugins" && <ExtensionsPage overview={overview.data} tools={tools.data.tools} chosen={chosen} reachable={!error} refresh={refresh} />}
          {page === "tools" && <ToolsPage tools={tools.data.tools} chosen={chosen[0]} />}
          {page === "calls" && <CallsPage tools={tools.data.tools} />}
          {page === "chat" && <ChatPage model={overview.data.model} />}
        </main>
      )}
    </>
  )
}

addEventListener("keydown", (event) => {
  const filter = document.querySelector<HTMLElement>("input[type=search]")
  if (event.key !== "/" || !filter || (event.target as Element).matches("input, textarea, select")) return
  event.preventDefault()
  filter.focus()
})

ignoreRepeatedClicks()
render(<Gate><Console /></Gate>, document.getElementById("app")!)
