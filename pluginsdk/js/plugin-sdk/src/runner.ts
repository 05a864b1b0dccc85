// The worker's half of `sidecar plugin test`. A worker cannot call another, so the host drives:
// each call of `start` or `resume` returns the test's outcome, or a tool call that it waits for.

import { answer, type Asked } from "./answer.js"

type Step = { done: true } | { tool: string; args: string }

/** @internal */
export function declare(name: string, run?: () => unknown): void {
  if (current) throw new Error("declare tests at the top level, not inside another test")
  tests.push({ name: String(name), run })
}

const tests: { name: string; run?: () => unknown }[] = []

class Run {
  private readonly calls: { tool: string; args: string; answer: (result: any) => void; refuse: (reason: string) => void }[] = []
  private readonly chores: (() => Promise<void>)[] = []
  /** An assertion that failed in answerFetch, where the plugin may have caught it. */
  failure?: Error
  private outcome?: Promise<Step>
  private wake = () => {}

  constructor(body: () => unknown) {
    const finished = Promise.resolve().then(body).then((): Step => ({ done: true }))
    const settle = () => ((this.outcome = finished), this.wake())
    finished.then(settle, settle)
  }

  ask(tool: string, args: string): Promise<any> {
    const error = new Error() // made here, its stack shows the test's line
    return new Promise((answer, reject) => {
      this.calls.push({ tool, args, answer, refuse: (message) => reject(Object.assign(error, { message })) })
      this.wake()
    })
  }

  /** Access ends with its call, and a test outlasts several. So its files are used by whichever call is under way. */
  perform<T>(chore: () => Promise<T>): Promise<T> {
    const here = new Error()
    return new Promise((resolve, reject) => {
      this.chores.push(() => Promise.resolve().then(chore).then(resolve, (error) => reject(Object.assign(error, { stack: here.stack }))))
      this.wake()
    })
  }

  reply({ result, error }: Reply): void {
    const call = this.calls.shift()
    if (error) call?.refuse(error)
    else call?.answer(result)
  }

  async next(): Promise<Step> {
    if (this.failure) throw this.failure
    while (this.chores.length > 0 || (!this.outcome && this.calls.length === 0)) {
      await (this.chores.shift()?.() ?? new Promise<void>((wake) => (this.wake = wake)))
    }
    const [call] = this.calls
    if (!this.outcome && call) return { tool: call.tool, args: call.args }
    await this.outcome
    if (call) throw new Error(`the test ended before callTool("${call.tool}") did: await it`)
    return { done: true }
  }
}

interface Reply {
  result?: unknown
  error?: string
}

let current: Run | undefined

/** @internal */
export async function askHost(tool: string, args: object): Promise<any> {
  if (!current) throw new Error('callTool works only inside a test that "sidecar plugin test" runs')
  return current.ask(String(tool), JSON.stringify(args))
}

/** @internal */
export async function perform<T>(chore: () => Promise<T>): Promise<T> {
  if (!current) throw new Error('folders work only inside a test that "sidecar plugin test" runs')
  return current.perform(chore)
}

/** @internal */
export const aiTools = {
  list: () => tests.map(({ name, run }) => ({ name, skipped: !run })),
  start: ({ index }: { index: number }) => (current = new Run(tests[index]!.run!)).next(),
  resume: (reply: Reply) => (current!.reply(reply), current!.next()),
  answer: (asked: Asked) => answer(asked).catch((error) => {
    if (error?.name === "AssertionError") current!.failure ??= error
    return { error: String(error?.message ?? error) }
  }),
  end: () => null,
}
