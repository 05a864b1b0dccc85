import { render } from "preact"
import { useEffect, useState } from "preact/hooks"
import { isSignedIn, signIn, signOut, type Overview, type Tool } from "./api"
import { CallsPage } from "./calls"
import { ChatPage } from "./chat"
import { ExtensionsPage, hasProblem } from "./extensions"
import { link } from "./format"
import { usePoll, useWindow } from "./hooks"
import { parseExact } from "./json"
import { Badge, Notice } from "./parts"
import { SignIn } from "./signin"
import { ToolsPage } from "./tools"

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
  const problems = overview.data?.extensions.filter(hasProblem).length
  const refresh = () => Promise.all([overview.refresh(), tools.refresh()])
  useEffect(() => void (document.title = `${pages[page as keyof typeof pages]} · Sidecar`), [page])
  return (
    <>
      <header class="top">
        <span class="brand"><img src="icon.svg" alt="" /><span>Sidecar</span></span>
        <nav aria-label="Pages">
          {Object.entries(pages).map(([name, title]) => (
            <a href={link(name)} aria-current={name === page ? "page" : undefined}>
              {title}{name === "plugins" && !!problems && <Badge tone="bad" title="With a problem">{problems}</Badge>}
            </a>
          ))}
        </nav>
        <span class="version">{overview.data?.version}</span>
        <button type="button" class="plain" id="sign-out" onClick={signOut}>Sign out</button>
      </header>
      {overview.error && <div class="banner"><Notice tone="warn">{overview.error} What you see may be out of date.</Notice></div>}
      {overview.data && tools.data && (
        <main>
          {page === "plugins" && <ExtensionsPage overview={overview.data} tools={tools.data.tools} chosen={chosen} refresh={refresh} />}
          {page === "tools" && <ToolsPage tools={tools.data.tools} chosen={chosen[0]} />}
          {page === "calls" && <CallsPage tools={tools.data.tools} />}
          {/* A conversation outlives a look at another page. */}
          <ChatPage model={overview.data.model} hidden={page !== "chat"} />
        </main>
      )}
    </>
  )
}

const linkCode = () => location.hash.match(/^#code=(.*)/)?.[1]

function App() {
  const signedIn = useWindow("storage", isSignedIn)
  const code = useWindow("hashchange", linkCode)
  const [refusal, setRefusal] = useState<string>()
  useEffect(() => {
    if (code === undefined) return
    signIn(code)
      .then(() => setRefusal(undefined), () => setRefusal("That link was used already, or has expired."))
      .then(() => location.replace(link("plugins"))) // the code leaves the address bar and the history
  }, [code])
  if (code !== undefined) return null
  return signedIn ? <Console /> : <SignIn refusal={refusal} />
}

addEventListener("keydown", (event) => {
  const filter = document.querySelector<HTMLElement>("input[type=search]")
  if (event.key !== "/" || !filter || (event.target as Element).matches("input, textarea, select")) return
  event.preventDefault()
  filter.focus()
})

render(<App />, document.getElementById("app")!)
