// A plugin's access: all that it asks for, and the person's answer. The server grants only the request that was shown.
import { useLayoutEffect, useState } from "preact/hooks"
import { ApiError, request, type Extension } from "./api"
import { useDialog } from "./dialog"
import { messageOf, usePoll } from "./hooks"
import { reveal } from "./json"
import { Badge, Notice } from "./parts"

interface Review {
  name: string
  version: string
  signer?: string
  digest: string
  granted: boolean
  revocable: boolean
  added?: string[]
  hosts: { name: string; why: string; suggested?: string; readMethods?: string[]; origin: string; private?: boolean }[]
  secrets: { name: string; why: string; host: string; set: boolean; file?: string }[]
  folders: { name: string; why: string; write: boolean; path: string }[]
  storage?: { why: string }
}

/** Runs one change at a time, and keeps its failure. */
function useAttempt() {
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<unknown>()
  async function attempt(action: () => Promise<unknown>) {
    if (busy) return
    setBusy(true)
    setError(undefined)
    await action().catch(setError)
    setBusy(false)
  }
  return { busy, error, attempt }
}

export function Access({ plugin }: { plugin: Extension }) {
  const path = `api/ai/extensions/plugins/${encodeURIComponent(plugin.id)}/grant`
  const { data: review, refresh } = usePoll<Review>(path, 1500)
  const [shown, setShown] = useState<Review>()
  const [revoking, setRevoking] = useState(false)
  if (!review) return null
  const { granted, revocable, hosts, secrets, folders, storage } = review
  const complete = granted && secrets.every(({ set }) => set)
  const valueOf = (value: string) => (granted ? <span class="mono">{reveal(value)}</span> : <span class="muted">Not granted</span>)
  return (
    <section class="access">
      <h2>Access</h2>
      <dl class="facts">
        {hosts.map(({ name, origin, private: isPrivate }) => <><dt>Host {name}</dt><dd>{valueOf(origin)} {granted && isPrivate && <Badge tone="warn">private</Badge>}</dd></>)}
        {secrets.map(({ name, set, file }) => <><dt>Secret {name}</dt><dd class={set ? "" : "muted"}>{file ? <>From <span class="mono">{reveal(file)}</span></> : set ? "Set" : "Not set"}</dd></>)}
        {folders.map(({ name, path, write }) => <><dt>Folder {name}</dt><dd>{valueOf(path)} {write && <Badge tone="warn">write</Badge>}</dd></>)}
        {storage && <><dt>Storage</dt><dd class={granted ? "" : "muted"}>{granted ? "Granted" : "Not granted"}</dd></>}
      </dl>
      <div class="actions">
        <button type="button" class={complete ? "" : "primary"} onClick={() => setShown(review)}>{complete ? "Change…" : granted ? "Set the secrets…" : "Review and grant…"}</button>
        {revocable && <button type="button" onClick={() => setRevoking(true)}>Revoke…</button>}
      </div>
      {shown && <GrantDialog key={shown.digest} path={path} review={shown} onReview={setShown} onClose={() => { setShown(undefined); refresh() }} />}
      {revoking && <RevokeDialog path={path} name={review.name} onClose={() => { setRevoking(false); refresh() }} />}
    </section>
  )
}

const Why = ({ text }: { text: string }) => <q>{reveal(text)}</q>

const byName = <T extends { name: string }, V>(items: T[], valueOf: (item: T) => V) => Object.fromEntries(items.map((item) => [item.name, valueOf(item)]))

function cautionFor(origin: string) {
  const url = URL.parse(origin)
  if (/^(localhost|(10|127|192\.168|172\.(1[6-9]|2\d|3[01]))\.[.\d]+|\[(::1|f[cd].*)\])$/.test(url?.hostname ?? "")) return " It is on this machine or on a private network."
  return url?.protocol === "http:" ? " Requests to it are not encrypted." : ""
}

const asTyped = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const

function GrantDialog({ path, review, onReview, onClose }: { path: string; review: Review; onReview: (review: Review) => void; onClose: () => void }) {
  const { busy, error, attempt } = useAttempt()
  const dialog = useDialog(onClose, busy)
  useLayoutEffect(dialog.open, [])
  const { hosts, secrets, folders, storage, added } = review
  const [bound, setBound] = useState(byName(hosts, (host) => ({ origin: host.origin, private: !!host.private })))
  const [paths, setPaths] = useState(byName(folders, (folder) => folder.path))
  const [typed, setTyped] = useState(byName(secrets, () => ""))
  // The server leaves out a suggested private address, and takes it only with the tick.
  const originOf = (name: string) => bound[name]!.origin || (bound[name]!.private && hosts.find((host) => host.name === name)!.suggested) || ""
  const stale = error instanceof ApiError && error.message.includes("review it again")
  function submit(event: Event) {
    event.preventDefault()
    attempt(async () => {
      const changed = !review.granted || !hosts.every(({ name, origin, private: was }) => bound[name]!.origin === origin && bound[name]!.private === !!was)
        || !folders.every(({ name, path }) => paths[name] === path)
      const given = secrets.filter(({ name }) => typed[name])
      // Secrets alone need no write to the data directory, which may be read-only.
      if (!changed) for (const { name } of given) await request("PUT", path.replace(/grant$/, `secrets/${name}`), JSON.stringify({ value: typed[name] }))
      else await request("PUT", path, JSON.stringify({
        digest: review.digest,
        hosts: byName(hosts, ({ name }) => ({ ...bound[name]!, origin: bound[name]!.origin.trim() })),
        folders: byName(folders, ({ name }) => paths[name]!.trim().replace(/^"(.*)"$/, "$1")), // Windows copies a path with its quotes
        secrets: byName(given, ({ name }) => ({ value: typed[name] })),
      }))
      dialog.close()
    })
  }
  const lookAgain = () => attempt(async () => onReview(await (await request("GET", path)).json()))
  return (
    <dialog {...dialog.props} class="grant" aria-labelledby="grant">
      <form onSubmit={submit}>
        <h1 id="grant" tabIndex={-1} autofocus>Grant access to {reveal(review.name)}?</h1>
        <p class="muted">Version {reveal(review.version)}, {review.signer ? `signed by ${reveal(review.signer)}` : "unsigned"}. The reasons are its author's words.</p>
        {added && <Notice tone="warn">New since the last grant: {reveal(added.join("; "))}.</Notice>}
        {hosts.map(({ name, why, origin, suggested, readMethods = [] }) => (
          <div class="asked">
            <label for={`host-${name}`}>Host <b>{name}</b></label>
            <Why text={why} />
            <input id={`host-${name}`} required={originOf(name) === ""} inputMode="url" placeholder={originOf(name) || "https://erp.example.com"} {...asTyped} value={bound[name]!.origin}
              onInput={(event) => setBound({ ...bound, [name]: { ...bound[name]!, origin: event.currentTarget.value } })} />
            <small>
              {suggested && `The author suggests ${suggested}. `}
              {suggested && !origin && !originOf(name) && "That is on this machine or on a private network: type it, or tick the box, if it is meant. "}
              Read tools may use {["GET", "HEAD", ...readMethods].join(", ")} without approval.
              {cautionFor(originOf(name))}
            </small>
            <label class="check">
              <input type="checkbox" id={`private-${name}`} checked={bound[name]!.private} onChange={(event) => setBound({ ...bound, [name]: { ...bound[name]!, private: event.currentTarget.checked } })} />
              This name may lead to a private network, or to this machine
            </label>
          </div>
        ))}
        {secrets.map(({ name, why, host, set, file }) => (
          <div class="asked">
            <label for={`secret-${name}`}>Secret <b>{name}</b></label>
            <Why text={why} />
            <input id={`secret-${name}`} type="password" autocomplete="new-password" value={typed[name]}
              placeholder={file ? `From ${reveal(file)}: type to replace it` : set ? "Set: type to replace it" : "Not set"} onInput={(event) => setTyped({ ...typed, [name]: event.currentTarget.value })} />
            <small>It is sent only to {reveal(originOf(host)) || `the host ${host}`}. The plugin never holds it.</small>
          </div>
        ))}
        {folders.map(({ name, why, write }) => (
          <div class="asked">
            <label for={`folder-${name}`}>Folder <b>{name}</b> {write && <Badge tone="warn">write</Badge>}</label>
            <Why text={why} />
            <input id={`folder-${name}`} required placeholder="A full path on the sidecar's machine" {...asTyped} value={paths[name]} onInput={(event) => setPaths({ ...paths, [name]: event.currentTarget.value })} />
            <small>It can read every file in it{write && ", and its write tools can change and delete them"}.</small>
          </div>
        ))}
        {storage && <div class="asked"><span>Storage</span><Why text={storage.why} /></div>}
        {hosts.length > 0 && <p>It can send all that it reads or is given to any of its hosts.</p>}
        {!!error && <Notice><pre>{reveal(messageOf(error))}</pre></Notice>}
        <div class="actions">
          <button type="button" disabled={busy} onClick={dialog.close}>Cancel</button>
          {stale ? <button type="button" key="look" onClick={lookAgain}>Review again</button> : <button key="grant" class="primary" aria-busy={busy}>Grant</button>}
        </div>
      </form>
    </dialog>
  )
}

function RevokeDialog({ path, name, onClose }: { path: string; name: string; onClose: () => void }) {
  const { busy, error, attempt } = useAttempt()
  const dialog = useDialog(onClose, busy)
  useLayoutEffect(dialog.open, [])
  return (
    <dialog {...dialog.props} aria-labelledby="revoke">
      <h1 id="revoke">Revoke the access of {reveal(name)}?</h1>
      <p>Its tools are withdrawn, calls under way lose their access, and its secrets are deleted. Its storage stays.</p>
      {!!error && <Notice><pre>{reveal(messageOf(error))}</pre></Notice>}
      <div class="actions">
        <button type="button" onClick={dialog.close}>Cancel</button>
        <button type="button" class="primary" aria-busy={busy} onClick={() => attempt(() => request("DELETE", path).then(dialog.close))}>Revoke</button>
      </div>
    </dialog>
  )
}
