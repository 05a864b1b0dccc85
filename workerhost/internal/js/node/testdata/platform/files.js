import fs from "node:fs";
import promises from "node:fs/promises";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const data = `${import.meta.dirname}/data`, lines = `${data}/lines.txt`;
const failure = (f) => { try { return f(); } catch (e) { return [e.code, e.errno].join(); } };

export const aiTools = {
  readFile: async () => [fs.readFileSync(lines, "utf8"), fs.readFileSync(new URL("./data/lines.txt", import.meta.url)).length, fs.readFileSync(Buffer.from(lines), { encoding: "hex" }),
    await promises.readFile(`${data}/deep/../lines.txt`, "latin1"), Buffer.isBuffer(await promisify(fs.readFile)(lines))],
  failures: async () => [...[`${data}/none`, data, `${lines}/below`, ""].map((path) => failure(() => fs.readFileSync(path))), failure(() => fs.readdirSync(lines)), failure(() => fs.readlinkSync(lines)),
    failure(() => fs.closeSync(999)), await promises.stat(`${data}/none`).catch((e) => [e.code, e.syscall]), await new Promise((resolve) => fs.readFile(`${data}/none`, (e) => resolve(e.code)))],
  stat: () => [fs.statSync(lines).size, fs.statSync(lines).isFile(), fs.lstatSync(data).isDirectory(), fs.statSync(`${data}/none`, { throwIfNoEntry: false }), typeof fs.statSync(lines, { bigint: true }).size,
    [lines, `${data}/`, `${lines}/`, `${data}/none`, "/", undefined].map((path) => fs.existsSync(path)), fs.realpathSync(`${data}/deep/..`) === data, failure(() => fs.accessSync(lines, fs.constants.R_OK))],
  async readdir() {
    const names = [];
    for await (const entry of await promises.opendir(data)) names.push(entry.name);
    return [names.sort(), fs.readdirSync(data, { recursive: true }).sort(), fs.readdirSync(data, { withFileTypes: true }).map((e) => [e.name, e.isFile(), e.parentPath === data]).sort()];
  },
  async descriptors() {
    const fd = fs.openSync(lines, "r"), bytes = Buffer.alloc(6, ".");
    const got = [fs.readSync(fd, bytes, 1, 2, null), fs.readSync(fd, bytes, { offset: 3, length: 2, position: 5 }), `${bytes}`, fs.fstatSync(fd).size, fs.readFileSync(fd, "utf8"), fs.readSync(fd, bytes)];
    got.push((await promisify(fs.read)(fd, bytes, 0, 6, 14)).bytesRead);
    fs.closeSync(fd);
    await using file = await promises.open(lines);
    return [...got, `${(await file.read(Buffer.alloc(3), 0, 3, 0)).buffer}`, (await file.stat()).size];
  },
  streams: async () => [(await fs.createReadStream(lines, { start: 5, end: 10, highWaterMark: 5, encoding: "utf8" }).toArray()).join(""),
    await Array.fromAsync(createInterface({ input: fs.createReadStream(lines, { highWaterMark: 4 }), crlfDelay: Infinity })), await fs.createReadStream(`${data}/none`).toArray().catch((e) => e.code)],
};
