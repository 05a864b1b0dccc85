import { hex, rejection, sleep, t, tag, u } from "./helpers.js";

const of = (...chunks) => new ReadableStream({ start(c) { chunks.forEach((x) => c.enqueue(x)); c.close(); } });
const all = async (stream) => { const l = []; for await (const x of stream) l.push(x); return l; };

export const aiTools = {
  blob_parts: async () => { const a = u(1, 2), b = new Blob(["ä\ud800", a, a.buffer, new DataView(a.buffer, 1), new Blob(["x"]), 5], { type: "A/B" }); a[0] = 9; return [b.size, b.type, hex(await b.arrayBuffer()), hex(await b.bytes()), tag(b), new Blob().size, t(() => new Blob("a"))]; },
  blob_slices: () => Promise.all([[], [1], [-2], [1, -1], [3, 1], [0, 99]].map((r) => new Blob(["abcd"]).slice(...r).text())),
  blob_is_immutable: async () => { const b = new Blob(["a"]); (await b.bytes())[0] = 0; return b.text(); },
  blob_text: async () => [await new Blob([u(0xef, 0xbb, 0xbf, 97, 0xff)]).text(), await new Blob(['{"a":1}']).json()],
  blob_stream: async () => [(await all(new Blob([new Uint8Array(200000)]).stream())).reduce((n, c) => n + c.length, 0), await all(new Blob().stream())],
  file: () => { const f = new File(["ab"], "a.nc", { type: "a/b", lastModified: 5 }); return [f.name, f.size, f.type, f.lastModified, f instanceof Blob]; },
  names: () => [ReadableStream.name, WritableStream.name, of().constructor.name, tag(new TransformStream()), new CountQueuingStrategy({ highWaterMark: 2 }).highWaterMark],
  reader: async () => { const s = of(1), r = s.getReader(); return [s.locked, t(() => s.getReader()), await r.read(), await r.read()]; },
  tee: () => Promise.all(of(1, 2).tee().map(all)),
  early_exit_cancels: async () => { let cancelled = false; for await (const _ of new ReadableStream({ pull: (c) => c.enqueue(1), cancel() { cancelled = true; } })) break; return cancelled; },
  errors: () => rejection(all(of(1).pipeThrough(new TransformStream({ transform() { throw new RangeError(); } })))),
  writable: async () => { const l = []; await of(1, 2).pipeTo(new WritableStream({ write: async (x) => { await sleep(1); l.push(x); }, close() { l.push("closed"); } })); return l; },
  aborted_pipe: () => { const c = new AbortController(), p = new ReadableStream().pipeTo(new WritableStream(), { signal: c.signal }); c.abort(); return rejection(p); },
  byob: async () => hex((await new ReadableStream({ type: "bytes", start: (c) => c.enqueue(u(1, 2, 3)) }).getReader({ mode: "byob" }).read(new Uint8Array(2))).value),
  text_streams: async () => [(await all(of("a\ud83d", "\udd27", "\ud83d").pipeThrough(new TextEncoderStream()))).map(hex), await all(of(u(97, 0xc3), u(0xa4), u(0xc3)).pipeThrough(new TextDecoderStream()))],
};
