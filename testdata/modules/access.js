// Uses granted access. The tests declare each tool twice: as a read tool, and with "_w" as a write tool.
import { AccessError, folders, hosts, secrets, storage } from "@cadcamfun/plugin-sdk/tool"

const describe = (e) => `${e.name} ${e.code}: ${e.message}`
const outcome = async (work) => { try { return (await work()) ?? null } catch (e) { return describe(e) } }
const fill = (text) => text.replaceAll("$KEY", secrets.key).replaceAll("$ERP", hosts.erp)
const request = ({ url = "$ERP", basic, ...init }) => {
  init = JSON.parse(fill(JSON.stringify(init)))
  if (basic) init.headers = { authorization: `Basic ${btoa(fill(basic))}` }
  return fetch(fill(url), init)
}
const everything = () => Promise.all([() => fetch(hosts.erp).then((r) => r.text()), () => folders.parts.list(), () => storage.keys()].map(outcome))
const changes = () => Promise.all([() => fetch(hosts.erp, { method: "PUT" }).then((r) => r.text()), () => folders.parts.write("out.nc", "G21"), () => storage.set("k", "v")].map(outcome))

const early = { origin: Object.keys(hosts).includes("erp") && hosts.erp, top: await everything() }
let late, kept, release

export async function activate() {
  early.activate = await everything()
}

export const aiTools = {
  names: () => ({ hosts, secrets, folders: Object.keys(folders), fetch: typeof fetch }),
  early: () => early,
  // Calls all that a plugin can get from __sidecar with arguments that make no sense.
  natives() {
    const junk = [undefined, null, -1, 2 ** 53, "nothing", {}, new Uint8Array(2)], { folders, storage } = __sidecar("access")
    const functions = [__sidecar, __sidecar("web"), __sidecar("files"), ...[folders.parts, storage, __sidecar("call"), __sidecar("node"), __sidecar("fetch")].flatMap(Object.values)]
    return Promise.all(functions.flatMap((native) => junk.map((value) => outcome(() => native(value, value))))).then(() => "alive")
  },
  everything,
  changes,
  late() { late = new Promise((resolve) => (release = resolve)).then(changes); return 1 },
  lateOutcome() { release(); return late },
  inTimer: () => new Promise((resolve) => setTimeout(() => resolve(changes()), 1)),
  async wait() { console.log("waiting"); await new Promise((resolve) => (release = resolve)); return changes() },
  release() { release(); return 1 },
  caught: () => folders.parts.text("missing").catch((e) => [e instanceof AccessError, e instanceof Error, new TypeError() instanceof AccessError, e.code]),
  uncaught: () => folders.parts.text("missing"),

  text: (a) => outcome(async () => (await request(a)).text()),
  size: (a) => outcome(async () => (await (await request(a)).arrayBuffer()).byteLength),
  whole: (a) => outcome(async () => {
    const r = await request(a)
    return { status: r.status, statusText: r.statusText, url: r.url, redirected: r.redirected, headers: Object.fromEntries(r.headers), body: await r.text() }
  }),
  upload: ({ kind, size }) => outcome(async () => {
    const form = new FormData()
    form.append("file", new File(["G21"], "a.nc"))
    const bodies = { form: () => form, bytes: () => new Uint8Array(size), stream: () => new Blob(["G", "21"]).stream(), endless: () => new ReadableStream({ pull: (c) => c.enqueue(new Uint8Array(1 << 20)) }) }
    return (await fetch(hosts.erp, { method: "POST", body: bodies[kind](), duplex: "half" })).text()
  }),
  async many({ count }) {
    const responses = await Promise.all(Array.from({ length: count }, () => fetch(hosts.erp)))
    return (await Promise.all(responses.map((r) => r.arrayBuffer()))).reduce((sum, body) => sum + body.byteLength, 0)
  },
  lines: () => outcome(async () => {
    for await (const line of (await fetch(hosts.erp)).body.pipeThrough(new TextDecoderStream())) console.log(`got ${line}`)
  }),
  async abort({ when }) {
    const controller = new AbortController(), pending = fetch(hosts.erp, { signal: controller.signal })
    if (when === "body") await pending
    const done = pending.then((r) => (when === "cancel" ? r.body.cancel() : r.text())).then(() => "ended", (e) => e.name)
    await fetch(`${hosts.erp}/arrived`)
    if (when !== "cancel") controller.abort()
    await fetch(`${hosts.erp}/left`)
    return done
  },
  async keep() { kept = await fetch(hosts.erp); return kept.status },
  readKept: () => outcome(() => kept.text()),

  file: ({ folder = "parts", action, path, data }) => outcome(() => folders[folder][action](path, data)),
  bytes: ({ path }) => outcome(async () => (await folders.parts.read(path)).length),
  characters: ({ path }) => outcome(async () => (await folders.parts.text(path)).length),
  fill: ({ path, size }) => outcome(() => folders.parts.write(path, new Uint8Array(size).fill(71))),
  async binary() {
    const data = new Uint8Array([0, 1, 2, 255])
    const writes = Promise.all([data, data.buffer, new DataView(data.buffer, 1, 2), data.subarray(3)].map((view, i) => folders.parts.write(`${i}`, view)))
    data.fill(9)
    await writes
    return Promise.all([0, 1, 2, 3].map(async (i) => (await folders.parts.read(`${i}`)).toHex()))
  },
  async sum({ path, count }) {
    const sizes = await Promise.all(Array.from({ length: count }, async () => (await folders.parts.read(path)).length))
    return sizes.reduce((a, b) => a + b)
  },
  store: ({ action, key, value }) => outcome(() => storage[action](key, value)),

  async repeat({ count }) {
    for (let i = 0; i < count; i++) await (await fetch(`${hosts.erp}/stock`, { headers: { authorization: `Bearer ${secrets.key}` } })).json()
    return count
  },
}
