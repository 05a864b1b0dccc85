import { t, tag } from "./helpers.js";

const parts = (u) => [u.href, u.origin, u.protocol, u.username, u.password, u.host, u.hostname, u.port, u.pathname, u.search, u.hash].join("|");
const set = (href, part, values) => values.map((v) => t(() => { const u = new URL(href); u[part] = v; return u.href; }));

export const aiTools = {
  absolute: () => [
    "HTTP://User:p@ss@Example.COM:80/a/./b/../c d?q=ä '\"#h ä`", "https://example.com:8443", "https://münchen.de/ü", "https://faß.example", "https://ＥＸＡＭＰＬＥ。com", "http://0x7f.1/", "http://[::FFFF:1.2.3.4]:1/", "http://[2001:db8:0:0:1:0:0:1]",
    "file:///C|/a/../b", "file://localhost/etc", "mailto:a@b.example?subject=x y", "data:text/plain,a b#c", "blob:https://example.com/id", "git+ssh://git@Host/a", "ws://a:80", " \thttps://a\n.example\\b ", "https:example.com", "https://a/%2e%2E/%zz{|}", "https://a/?", "https://a/#", "a:/.//b", "https://a/\ud800", "http://a_b.example", "http://a:0", "http://a..b./", "https://xn--mnchen-3ya.de", "http://-a-.example", "https://a/^",
  ].map((s) => t(() => parts(new URL(s)))),
  invalid: () => ["", "nope", "/a", "http://", "http://a b", "http://a:99999", "http://a:b", "http://[::1", "http://1.2.3.256", "http://a%00", "http://a<", "1a://b", undefined].map((s) => [t(() => new URL(s).href), URL.canParse(s), URL.parse(s)]),
  relative: () => ["", ".", "..", "../../../x", "g/", "/g", "//h/g", "?y", "#s", "https:g", "http:g", "\\g", ";x"].map((s) => new URL(s, "https://a/b/c/d?q#f").href),
  bases: () => [["a", "nope"], ["https://a", "nope"], ["a", ""], ["a", new URL("https://b/c/")], ["a", "mailto:x"], ["#a", "mailto:x"], ["b", "file:///c:/a"]].map((a) => t(() => new URL(...a).href)),
  error_code: () => { try { new URL("nope"); } catch (e) { return e.code; } },
  setters: () => Object.entries({ protocol: ["http", "ws:x", "foo", ""], username: ["ä:@", ""], password: ["/"], host: ["b:1", "b", "", "b c"], hostname: ["B", "[::1]"], port: ["1", 443, "", "x", "2x", "99999"], pathname: ["a b?#", "", "../x"], search: ["a b#", "?", "", "??a"], hash: ["a b", "#", ""], href: ["http://z", "nope"] }).map(([part, values]) => set("https://u:p@a:8/b?c#d", part, values)),
  live_params: () => { const u = new URL("https://a/?x=1%202&y"), p = u.searchParams, l = [u.search]; p.append("z", "ä b"); l.push(u.href); u.search = "k=v"; l.push([...p]); p.delete("k"); l.push(u.href); p.set("lost", "1"); u.href = "https://b/?n=1"; l.push(p.get("n"), p === u.searchParams, u.href); p.set("?", "1"); u.hash = "h"; l.push(String(u)); return l; },
  shape: () => { const u = new URL("https://a/"); return [JSON.stringify({ u }), Object.keys(u), tag(u), tag(u.searchParams), URL.name, u.searchParams instanceof URLSearchParams]; },
  params_from: () => [undefined, "", "?a=1&&b&=c&d=e=f", "??a", "a=%ff%zz%4&b=%C3%A4+%2B%", { a: 1, b: [1, 2], c: undefined }, [["a", 1], ["a", 2]], new Map([["a", "b"]]), new URLSearchParams("a=1"), [["a"]], ["ab"], 5].map((init) => t(() => [...new URLSearchParams(init)])),
  params_escaping: () => String(new URLSearchParams({ "ä k": Array.from({ length: 128 }, (_, i) => String.fromCharCode(i)).join("") + "%2A\ud800" })),
  params_methods: () => { const p = new URLSearchParams("b=1&a=2&b=3&c=4&a=1"), l = [p.get("b"), p.get("x"), p.getAll("a"), p.has("a", "1"), p.has("a", "9"), p.size, JSON.stringify(p)]; p.set("b", 0); l.push(`${p}`); p.sort(); l.push(`${p}`); p.delete("a", 2); p.forEach((v, k) => l.push(k + v)); return [l, [...p.keys()], [...p.values()], Object.fromEntries(p), t(() => p.append("a"))]; },
};
