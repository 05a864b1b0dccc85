// Enabling an add-on. The server enables only the files that this dialog described.
import { useEffect, useLayoutEffect, useState } from "preact/hooks"
import { enableAddon, reviewAddon, type AddonReview, type Extension } from "./api"
import { useDialog } from "./dialog"
import { shellWord } from "./format"
import { messageOf } from "./hooks"
import { reveal } from "./json"
import { Badge, Notice } from "./parts"

export function Consent({ addon, onClose }: { addon: Extension; onClose: () => void }) {
  const [review, setReview] = useState<AddonReview>()
  const [error, setError] = useState<string>()
  const [busy, setBusy] = useState(true)
  const enabling = busy && !!review // too late to cancel
  const dialog = useDialog(onClose, enabling)
  async function attempt(action: () => Promise<void>) {
    setBusy(true)
    setError(undefined)
    await action().catch((error) => setError(messageOf(error)))
    setBusy(false)
  }
  const look = () => attempt(async () => {
    setReview(undefined)
    setReview(await reviewAddon(addon))
  })
  const enable = () => attempt(async () => {
    await enableAddon(addon, review!)
    dialog.close()
  })
  useEffect(() => void look(), [])
  // It opens with its content, so that its buttons do not move under the pointer.
  useLayoutEffect(() => {
    if (!busy) dialog.open()
  }, [busy])
  return (
    <dialog {...dialog.props} aria-labelledby="consent">
      <h1 id="consent">Enable {reveal(review?.name ?? addon.name)}?</h1>
      <p>An add-on has no sandbox. It runs with the permissions of the sidecar's user, and can reach that user's files and the network.</p>
      {review && <Facts review={review} />}
      {error && <Notice><pre>{reveal(error)}</pre></Notice>}
      <div class="actions">
        {enabling && <span class="muted">Starting it once, to check that it answers…</span>}
        <button type="button" disabled={enabling} onClick={dialog.close}>Cancel</button>
        {error ? <button type="button" key="look" onClick={look}>Review again</button> : <button type="button" key="enable" class="primary" disabled={busy} onClick={enable}>Enable</button>}
      </div>
    </dialog>
  )
}

const Facts = ({ review: { version, dir, command, tools, environment } }: { review: AddonReview }) => (
  <dl class="facts">
    <dt>Version</dt><dd>{reveal(version)}</dd>
    <dt>Folder</dt><dd class="mono">{reveal(dir)}</dd>
    <dt>Command</dt><dd class="mono">{reveal(command.map(shellWord).join(" "))}</dd>
    <dt>Tools</dt>
    <dd>{tools.length === 0 ? "None" : <ul>{tools.map(({ name, kind }) => <li><span class="mono">{reveal(name)}</span> {kind === "write" && <Badge tone="warn">write</Badge>}</li>)}</ul>}</dd>
    <dt>Variables</dt><dd>{environment.length === 0 ? "Only the usual ones, such as PATH and HOME" : <code>{reveal(environment.join(", "))}</code>}</dd>
  </dl>
)
