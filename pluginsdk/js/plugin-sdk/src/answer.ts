// The network of `sidecar plugin test`. The host passes on each request of the plugin, after all its checks.

/** Stands in for the plugin's hosts. */
export type FetchAnswer = (request: Request) => Response | Promise<Response>

let handler: FetchAnswer | undefined

/**
 * Answers the plugin's requests, from now until the next call or the end of the file. The secret NAME arrives as
 * "test-secret-NAME". A handler that throws is a network failure, and a failed assertion in it also fails the test.
 */
export function answerFetch(answer: FetchAnswer): void {
  if (typeof answer !== "function") throw new TypeError("answerFetch takes a function from a Request to a Response")
  handler = answer
}

/** @internal */
export interface Asked {
  url: string
  method: string
  headers: [string, string][]
  /** In base64. */
  body: string | null
}

// The worker has these, and this library's types do not.
const bytes = Uint8Array as unknown as { fromBase64(text: string): Uint8Array<ArrayBuffer>; new (buffer: ArrayBuffer): { toBase64(): string } }

/** @internal */
export async function answer({ url, method, headers, body }: Asked): Promise<object> {
  if (!handler) throw new Error('a test has no network: call answerFetch from "@cadcamfun/plugin-sdk/test" first')
  const response = await handler(new Request(url, { method, headers, body: body ? bytes.fromBase64(body) : null }))
  if (!(response instanceof Response)) throw new TypeError("the function given to answerFetch must return a Response")
  const answered: [string, string][] = []
  response.headers.forEach((value, name) => answered.push([name, value]))
  const { status, statusText } = response
  return { status, statusText, headers: answered, body: new bytes(await response.arrayBuffer()).toBase64(), error: "the answer is a network error" }
}
