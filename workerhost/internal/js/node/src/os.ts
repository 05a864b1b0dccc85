// A system that tells nothing of the host, and is the same on every one.
import { errno, fsConstants } from "./lib/constants";
import { NO_PROCESSES, refusing } from "./lib/errors";
import { HOME, load } from "./lib/host";

declare const native: { memory(): [used: number, limit: number] };

const signals = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGABRT: 6, SIGKILL: 9, SIGUSR1: 10, SIGUSR2: 12, SIGPIPE: 13, SIGALRM: 14, SIGTERM: 15 };

export const os = {
  EOL: "\n",
  devNull: "/dev/null",
  constants: { errno, signals },
  platform: () => "linux",
  type: () => "Linux",
  release: () => "0.0.0",
  version: () => "0.0.0",
  arch: () => "x64",
  machine: () => "x86_64",
  endianness: () => "LE",
  hostname: () => "localhost",
  homedir: () => HOME,
  tmpdir: () => "/tmp",
  userInfo: () => ({ username: "plugin", uid: -1, gid: -1, shell: null, homedir: HOME }),
  availableParallelism: () => 1,
  cpus: () => [{ model: "unknown", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  loadavg: () => [0, 0, 0],
  networkInterfaces: () => ({}),
  uptime: () => load("process").uptime(),
  totalmem: () => native.memory()[1],
  freemem: () => Math.max(native.memory()[1] - native.memory()[0], 0),
  ...refusing("os", "getPriority setPriority", NO_PROCESSES),
};

export const constants = { ...errno, ...signals, ...fsConstants };
