let api;

async function attempt(read) {
  try {
    return `got ${await read()}`;
  } catch (error) {
    return error.name;
  }
}

export default {
  activate({ pluginApi }) {
    api = pluginApi;
  },
  reach: async (sidecar) => ({
    origin,
    parentVariable: await attempt(() => parent.token),
    parentPage: await attempt(() => parent.document.cookie),
    cookie: await attempt(() => document.cookie),
    localStorage: await attempt(() => localStorage.token),
    list: await attempt(() => fetch(sidecar)),
    ticketAsToken: await attempt(() => fetch(sidecar, { headers: { Authorization: `Bearer ${import.meta.url.split("/").at(-2)}` } })),
    blindDisable: await attempt(async () => (await fetch(`${sidecar}/probe/disable`, { method: "POST", mode: "no-cors" })).type),
    otherPlugin: await attempt(() => import("../throwing/main.js")),
    ownFile: await attempt(async () => (await fetch(new URL("manifest.json", import.meta.url))).status),
  }),
  ask: async (n) => (await api.ui).confirm({ n }),
  refused: (n) => api.storage.set("key", n),
  math: { double: (n) => 2 * n },
  double: () => "the plain name",
  fail() {
    throw new Error("it broke");
  },
  uncloneable: () => () => {},
};
