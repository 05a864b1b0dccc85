import { useState } from "preact/hooks"
import { ApiError, signIn } from "./api"
import { messageOf } from "./hooks"
import { Notice } from "./parts"

export function SignIn({ refusal }: { refusal?: string }) {
  const [token, setToken] = useState("")
  const [error, setError] = useState<string>()
  function onSubmit(event: Event) {
    event.preventDefault()
    signIn(token.trim()).catch((error) => setError(error instanceof ApiError && error.status === 401 ? "That is not this sidecar's token." : messageOf(error)))
  }
  return (
    <form class="sign-in" onSubmit={onSubmit}>
      <h1 class="brand"><img src="icon.svg" alt="" />Sidecar</h1>
      <p>Open the link that <code>sidecar serve</code> printed, or paste the token. It is <code>SIDECAR_TOKEN</code>, or the file <code>token</code> in the state directory.</p>
      <label for="token">Token</label>
      <input id="token" type="password" autocomplete="off" required autofocus value={token} onInput={(event) => setToken(event.currentTarget.value)} />
      <Notice>{error ?? refusal}</Notice>
      <button class="primary">Sign in</button>
    </form>
  )
}
