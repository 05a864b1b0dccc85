// The modules for what a plugin cannot do. They load, because many packages import one for a feature that few use.
import { NO_PROCESSES, refusing, USE_A_PACKAGE } from "./lib/errors";

declare const native: {
  /** 4, 6, or 0 for what is no address. */
  ipVersion(text: string): number;
  statusTexts(): [code: number, text: string][];
};

const NO_SOCKETS = 'a plugin has no sockets, so use fetch with "access" in plugin.json, or write an add-on';
const NO_DEBUGGER = "a plugin cannot look into its engine";

export const child_process = refusing("child_process", "ChildProcess spawn spawnSync exec execSync execFile execFileSync fork", NO_PROCESSES);
export const cluster = { isPrimary: true, isMaster: true, isWorker: false, ...refusing("cluster", "Worker fork setupPrimary setupMaster disconnect on", NO_PROCESSES) };

const lookups = refusing("dns", `Resolver lookup lookupService reverse getServers setServers setDefaultResultOrder resolve resolve4 resolve6
  resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTxt`, NO_SOCKETS);
export const dns = { ...lookups, promises: lookups };
export const dgram = refusing("dgram", "Socket createSocket", NO_SOCKETS);
export const tls = refusing("tls", "Server TLSSocket connect createServer createSecureContext checkServerIdentity", NO_SOCKETS);

const isIP = (text: unknown) => native.ipVersion(`${text}`);
export const net = {
  isIP, isIPv4: (text: unknown) => isIP(text) === 4, isIPv6: (text: unknown) => isIP(text) === 6,
  ...refusing("net", "Server Socket Stream BlockList SocketAddress connect createConnection createServer", NO_SOCKETS),
};

// Clients make one as they load. It holds settings for requests that cannot be made.
function Agent(this: { options: unknown }, options = {}) {
  this.options = options;
}
Agent.prototype.destroy = () => {};

const requests = (module: string) => ({ Agent, globalAgent: Reflect.construct(Agent, []), ...refusing(module, "Server createServer get request", NO_SOCKETS) });
export const https = requests("https");
export const http = {
  ...requests("http"),
  ...refusing("http", "ClientRequest IncomingMessage OutgoingMessage ServerResponse validateHeaderName validateHeaderValue", NO_SOCKETS),
  STATUS_CODES: Object.fromEntries(native.statusTexts()),
  METHODS: `ACL BIND CHECKOUT CONNECT COPY DELETE GET HEAD LINK LOCK M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL MOVE NOTIFY OPTIONS PATCH POST
    PROPFIND PROPPATCH PURGE PUT QUERY REBIND REPORT SEARCH SOURCE SUBSCRIBE TRACE UNBIND UNLINK UNLOCK UNSUBSCRIBE`.split(/\s+/),
};
export const http2 = { constants: {}, ...refusing("http2", "Http2ServerRequest Http2ServerResponse connect createServer createSecureServer", NO_SOCKETS) };

export const tty = { isatty: () => false, ...refusing("tty", "ReadStream WriteStream", "a plugin has no terminal") };
export const repl = refusing("repl", "REPLServer start", "a plugin has no terminal");
export const domain = refusing("domain", "Domain create createDomain", "use try and catch");
export const inspector = refusing("inspector", "Session open close url waitForDebugger", NO_DEBUGGER);
export const trace_events = refusing("trace_events", "createTracing getEnabledCategories", NO_DEBUGGER);
export const v8 = refusing("v8", "Serializer Deserializer serialize deserialize getHeapStatistics getHeapSnapshot setFlagsFromString writeHeapSnapshot", NO_DEBUGGER);
export const vm = {
  isContext: () => false,
  ...refusing("vm", "Script createContext compileFunction runInContext runInNewContext runInThisContext", "a plugin has one context, so use new Function"),
};
export const wasi = refusing("wasi", "WASI", USE_A_PACKAGE);
export const sqlite = refusing("sqlite", "DatabaseSync StatementSync backup", "use a package such as sql.js");
const testing = refusing("test", "test it describe suite before after beforeEach afterEach", 'import from "@cadcamfun/plugin-sdk/test"');
export const test = Object.assign(testing.test, testing);
export { lookups as "dns/promises", inspector as "inspector/promises" };
