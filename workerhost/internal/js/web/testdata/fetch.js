import { hex, rejection, t, tag, u } from "./helpers.js";

const url = "https://example.com/a";
const of = (...chunks) => new ReadableStream({ start(c) { chunks.forEach((x) => c.enqueue(x)); c.close(); } });
const all = async (stream) => { const l = []; for await (const x of stream) l.push(...x); return l; };
const post = (body, init) => new Request(url, { method: "POST", body, ...init });
const shown = (form) => Promise.all([...form].map(async ([name, value]) => [name, typeof value === "string" ? value : [value.name, hex(await value.arrayBuffer())]]));

export const aiTools = {
  names: () => [Request, Response, Headers, FormData].map((type) => type.name).concat(tag(new Headers()), tag(new FormData()), tag(new Response()), tag(post(""))),
  headers: () => { const h = new Headers({ B: " 1\t", a: 2 }); h.append("b", "3"); h.set("C", "ä"); h.delete("A"); return [[...h], [...h.keys()], [...h.values()], h.get("B"), h.get("z"), h.has("c"), h.has("constructor")]; },
  headers_sources: () => [new Headers([["a", "1"], ["A", "2"]]), new Headers(new Map([["a", "1"]])), new Headers(new Headers({ a: "1" }))].map((h) => [...h]),
  headers_refused: () => [() => new Headers({ "a b": "1" }), () => new Headers({ "": "1" }), () => new Headers({ a: "1\r\nb: 2" }), () => new Headers({ a: "€" }), () => new Headers([["a"]]), () => new Headers("a"), () => new Headers().get("ä")].map(t),
  headers_cookies: () => { const h = new Headers([["set-cookie", "a=1"], ["Set-Cookie", "b=2"], ["cookie", "a"], ["cookie", "b"]]); return [[...h], h.getSetCookie(), h.get("set-cookie")]; },
  request: () => { const r = new Request("HTTPS://Example.com:443/a/../b c?d", { method: "post", headers: { a: "1" }, redirect: "manual" }); return [r.url, r.method, r.headers.get("a"), r.redirect, r.body, r.bodyUsed, r.signal.aborted]; },
  request_refused: () => [() => new Request("/a"), () => new Request(url, { signal: {} }), () => new Request(url, { redirect: "no" })].map(t),
  request_of_request: async () => { const a = post("x", { headers: { a: "1" } }), b = new Request(a, { method: "PUT" }); b.headers.set("a", "2"); return [b.method, b.url, await b.text(), a.headers.get("a")]; },
  request_signal: () => { const c = new AbortController(), r = new Request(url, { signal: c.signal }), s = r.signal, copy = r.clone(); c.abort("why"); return [s.aborted, s.reason, copy.signal.aborted]; },
  response: () => { const r = new Response(null, { status: 404, statusText: "Gone", headers: { a: "1" } }); return [r.status, r.ok, r.statusText, r.url, r.redirected, r.type, r.body, [...r.headers], t(() => new Response("", { status: 99 }))]; },
  response_statics: async () => [await Response.json({ a: 1 }, { status: 201 }).json(), Response.redirect(url, 307).headers.get("location"), t(() => Response.redirect(url, 200)), Response.error().status, Response.error().type],
  bodies: () => Promise.all(["ä", u(97, 98).subarray(1), u(97).buffer, new Blob(["b"]), new URLSearchParams({ a: "1 2" }), of(u(0xc3), u(0xa4)), 5, u(0xef, 0xbb, 0xbf, 97), null].map((body) => new Response(body).text())),
  body_types: () => [new URLSearchParams("a=1"), new Blob(["a"], { type: "a/b" }), u(1)].map((body) => post(body).headers.get("content-type")),
  body_is_a_copy: async () => { const bytes = u(1), r = new Response(bytes); bytes[0] = 2; return hex(await r.arrayBuffer()); },
  body_is_used_once: async () => { const r = new Response("a"); await r.text(); return [r.bodyUsed, await rejection(r.text()), t(() => r.clone())]; },
  body_as_stream: async () => { const r = new Response("ab"); return [r.body === r.body, r.bodyUsed, await all(r.body), r.bodyUsed, await rejection(r.text())]; },
  body_after_a_look_at_its_stream: () => { const r = new Response("ab"); r.body; return r.text(); },
  body_errors: async () => [await rejection(new Response("{").json()), await rejection(new Response(new ReadableStream({ pull() { throw new RangeError(); } })).text())],
  clones: () => Promise.all([new Response("a"), new Response(of(u(98))), post("c"), post(of(u(100)), { duplex: "half" })].flatMap((m) => [m.clone(), m]).map((m) => m.text())),
  form: async () => { const f = new FormData(); f.append("a", 1); f.append("b", new Blob(["x"]), "x.nc"); f.append("a", "2"); f.append("c", "3"); f.set("a", "4"); f.delete("c"); return [await shown(f), f.getAll("a"), f.get("z"), f.has("b"), f.get("b") instanceof File]; },
  form_round_trip: async () => { const f = new FormData(); f.append("Fräser", "ö"); f.append("f", new File([u(0, 255, 13, 10)], "dir/ä.bin")); const r = post(f); return [r.headers.get("content-type").split("=")[0], await shown(await r.formData())]; },
  form_of_a_query: async () => [await shown(await new Response("a=1+2&b=%C3%A4", { headers: { "content-type": "application/x-www-form-urlencoded" } }).formData()), await rejection(new Response("a").formData())],
};
