// Signing in by a link or by the token, and signing out.
import type { ComponentChildren } from "preact"
import { useEffect, useState } from "preact/hooks"
import { isRefusal, isSignedIn, request, signIn, signOut } from "./api"
import { link } from "./format"
import { messageOf, useWindow } from "./hooks"
import { forgetAll } from "./kept"
import { Notice, Toast } from "./parts"
import { resetAll, stopAll } from "./transcript"

const linkCode = () => location.hash.match(/^#code=(.*)/)?.[1]

/** Shows its children to a person who is signed in. */
export function Gate({ children }: { children: ComponentChildren }) {
  const signedIn = useWindow("storage", isSignedIn)
  const code = useWindow("hashchange", linkCode)
  const [refused, setRefused] = useState(false)
  useEffect(() => {
    if (signedIn) setRefused(false)
  }, [signedIn])
  async function onLinkSpent(accepted: boolean) {
    // A refusal matters only if no earlier session lives, which one request finds out.
    if (!accepted && isSignedIn()) await request("GET", "api/console/overview").catch(() => {})
    setRefused(!isSignedIn())
    location.replace(link("plugins")) // the code leaves the address bar and the history
  }
  if (code !== undefined) return <ByLink key={code} code={code} onSpent={onLinkSpent} />
  return signedIn ? <>{children}</> : <ByToken linkRefused={refused} />
}

const Brand = () => <h1 class="brand"><img src="icon.svg" alt="" />Sidecar</h1>

/** The code stays in the address until the server has judged it. */
function ByLink({ code, onSpent }: { code: string; onSpent: (accepted: boolean) => void }) {
  const [error, setError] = useState<string>()
  const attempt = () => signIn(code).then(() => onSpent(true), (error) => (isRefusal(error) ? onSpent(false) : setError(messageOf(error))))
  useEffect(() => void attempt(), [])
  if (!error) return null
  return (
    <div class="sign-in">
      <Brand />
      <Notice>{error}</Notice>
      <button type="button" class="primary" onClick={attempt}>Try again</button>
    </div>
  )
}

function ByToken({ linkRefused }: { linkRefused: boolean }) {
  const [token, setToken] = useState("")
  const [error, setError] = useState<string>()
  function onSubmit(event: Event) {
    event.preventDefault()
    signIn(token.trim()).catch((error) => setError(isRefusal(error) ? "That is not this sidecar's token." : messageOf(error)))
  }
  return (
    <form class="sign-in" onSubmit={onSubmit}>
      <Brand />
      <p>Open the link that <code>sidecar serve</code> printed, or paste the token. It is <code>SIDECAR_TOKEN</code>, or the file <code>token</code> in the state directory.</p>
      <label for="token">Token</label>
      <input id="token" type="password" autocomplete="off" required autofocus value={token} onInput={(event) => setToken(event.currentTarget.value)} />
      <Notice>{error ?? (linkRefused && "That link was used already, or has expired.")}</Notice>
      <button class="primary">Sign in</button>
    </form>
  )
}

export function SignOut() {
  const [error, setError] = useState<string>()
  async function leave() {
    setError(undefined)
    try {
      await stopAll()
      await signOut()
      resetAll()
      forgetAll()
    } catch (error) {
      setError(messageOf(error))
    }
  }
  return (
    <>
      <button type="button" class="plain" id="sign-out" onClick={leave}>Sign out</button>
      {error && <Toast onDismiss={() => setError(undefined)}>You are still signed in: signing out failed. {error}</Toast>}
    </>
  )
}
