import { folders, hosts, secrets, storage } from "@cadcamfun/plugin-sdk/tool"

const origin = hosts.erp

export const aiTools = {
  run: async ({ path = "/" }) => (await fetch(origin + path, { headers: { "x-key": secrets.key } })).text(),
  async save() {
    await folders.parts.write("private-name.nc", "G21")
    storage.set("saves", String(Number(storage.get("saves") ?? 0) + 1))
    return Number(storage.get("saves"))
  },
}
