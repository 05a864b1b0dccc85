// Runs one browser plugin in the sandboxed iframe that holds this script.
// The server appends the call of startPlugin.
"use strict";

/**
 * @typedef {{ id?: unknown, type?: string, method?: unknown, params?: unknown, result?: unknown, error?: any }} Message
 * @typedef {(params: unknown) => unknown} Handler
 */

/** @param {{ pluginId: string, mainUrl: string }} settings */
async function startPlugin({ pluginId, mainUrl }) {
  const host = window.parent;
  /** @type {Map<unknown, { resolve: (result: unknown) => void, reject: (error: Error) => void }>} */
  const pending = new Map();
  /** @type {Set<{ method: string, handler: Handler }>} */
  const subscriptions = new Set();
  // A reloaded iframe must not take the answers that were meant for its last page.
  const idPrefix = `${pluginId}:${Math.random().toString(36).slice(2)}:`;
  let requests = 0;

  /** @param {object} message */
  const post = (message) => host.postMessage({ pluginId, ...message }, "*");
  /** @param {any} error */
  const describe = (error) => String(error?.message ?? error);

  /** @param {string} method @param {unknown[]} args */
  function askHost(method, args) {
    return new Promise((resolve, reject) => {
      const id = idPrefix + ++requests;
      post({ id, type: "request", method, params: args.length > 1 ? args : args[0] });
      pending.set(id, { resolve, reject });
    });
  }

  /** @param {string} method @param {Handler} handler */
  function subscribe(method, handler) {
    if (typeof handler !== "function") throw new TypeError(`the handler of ${method} must be a function`);
    const subscription = { method, handler };
    subscriptions.add(subscription);
    return () => void subscriptions.delete(subscription);
  }

  // Which methods exist is the host's business, so every name is one, except those that the language probes for.
  /** @param {string} space */
  function namespace(space) {
    return new Proxy(/** @type {any} */ ({}), {
      get(own, name) {
        if (typeof name !== "string" || name in own || name === "then" || name === "toJSON") return own[name];
        if (!/^on[A-Z]/.test(name)) return (/** @type {unknown[]} */ ...args) => askHost(`${space}.${name}`, args);
        const event = `${space}.${name.charAt(2).toLowerCase()}${name.slice(3)}`;
        return (/** @type {Handler} */ handler) => subscribe(event, handler);
      },
    });
  }

  async function load() {
    if (window.frameElement || (window.origin && mainUrl.startsWith(`${window.origin}/`))) {
      throw new Error('a plugin must run in an iframe with sandbox="allow-scripts", and without allow-same-origin');
    }
    return import(mainUrl);
  }

  /**
   * Finds a function of the default export or the module: [space][name], or else [name].
   * @param {any} module @param {string} name @param {string} [space]
   * @returns {((params?: unknown) => unknown) | undefined}
   */
  function exported(module, name, space) {
    const roots = [module.default, module];
    const owners = space === undefined ? roots : [...roots.map((root) => root?.[space]), ...roots];
    const owner = owners.find((one) => typeof one?.[name] === "function" && !(name in Object.prototype));
    return owner?.[name].bind(owner);
  }

  /** @param {string} method @param {unknown} params */
  async function run(method, params) {
    const module = await loading;
    if (method === "_lifecycle.deactivate") return exported(module, "deactivate")?.();
    const dot = method.indexOf(".");
    const target = dot < 0 ? exported(module, method) : exported(module, method.slice(dot + 1), method.slice(0, dot));
    if (!target) throw new Error(`the plugin has no method ${method}`);
    return target(params);
  }

  /** @param {Message} message */
  async function receive({ id, type, method, params, result, error }) {
    if (type === "response") {
      const call = pending.get(id);
      pending.delete(id);
      if (error == null) call?.resolve(result);
      else call?.reject(new Error(describe(error)));
    } else if (type === "event") {
      // Each handler runs by itself, so one that throws stops no other.
      for (const one of subscriptions) if (one.method === method) Promise.resolve(params).then(one.handler);
    } else if (type === "request") {
      try {
        post({ id, type: "response", result: await run(String(method), params) });
      } catch (failure) {
        post({ id, type: "response", error: describe(failure) || "the plugin failed" });
      }
    }
  }

  window.addEventListener("message", (event) => {
    if (event.source === host && event.data) receive(event.data);
  });
  const loading = load();
  try {
    const activate = exported(await loading, "activate");
    if (!activate) throw new Error("the plugin exports no activate function");
    if (document.readyState === "loading") await new Promise((ready) => document.addEventListener("DOMContentLoaded", ready));
    const spaces = ["model", "ui", "file", "network", "storage", "host"];
    const pluginApi = Object.fromEntries(spaces.map((space) => [space, namespace(space)]));
    await activate({ pluginId, pluginApi, pluginRoot: document.getElementById("plugin-root") });
    post({ type: "plugin-init-result", success: true });
  } catch (failure) {
    post({ type: "plugin-init-result", success: false, error: describe(failure) });
  }
}
