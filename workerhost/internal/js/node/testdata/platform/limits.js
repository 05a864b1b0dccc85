// Where a plugin has less than Bun. Each probe must throw.
import { AsyncLocalStorage } from "node:async_hooks";
import { spawn } from "node:child_process";
import { createCipheriv, createSecretKey } from "node:crypto";
import fs from "node:fs";
import { Agent, get } from "node:https";
import { builtinModules, createRequire } from "node:module";
import { Socket } from "node:net";

class Client extends Socket {}
const agent = new Agent({ keepAlive: true }), context = new AsyncLocalStorage();

const probes = {
  spawn: () => spawn("ls"),
  socket: () => new Client(),
  request: () => get("https://localhost", { agent }),
  context: () => context.run(1, () => context.getStore()),
  cipher: () => createCipheriv("aes-128-cbc"),
  publicKeyAsSecret: () => createSecretKey("\n-----BEGIN PUBLIC KEY-----"),
  exit: () => process.exit(1),
  write: () => fs.writeFileSync("a", ""),
  writeLater: () => fs.promises.mkdir("a"),
  openToWrite: () => fs.openSync("plugin.json", "r+"),
  outside: () => fs.readFileSync("../pure/util.js"),
  sibling: () => fs.readdirSync("/plugin2"),
  computedCode: () => createRequire(import.meta.url)(["./data", "counter.cjs"].join("/")),
};

export const aiTools = {
  ...Object.fromEntries(Object.entries(probes).map(([name, probe]) => [name, async () => {
    try { await probe(); } catch (error) { return error.message; }
  }])),
  modules: () => builtinModules.filter((name) => Object.keys(process.getBuiltinModule(name) ?? {}).length === 0),
  overflow() {
    process.nextTick(() => {});
    return (function deeper() { return 1 + deeper(); })();
  },
  tick: () => new Promise((resolve) => process.nextTick(resolve, "tick")),
  inert() {
    process.stdout.write("out\n");
    fs.writeSync(2, "error");
    return [process.env, process.cwd(), process.platform, fs.readdirSync("/"), fs.statSync("plugin.json").mtimeMs];
  },
};
