import { readFileSync } from "node:fs"

const atLoad = readFileSync("data.txt", "utf8")
if (atLoad === "bad") throw new Error("bad data")

export const aiTools = { read: () => [atLoad, readFileSync("data.txt", "utf8")] }
