import { folders, hosts, secrets } from "@cadcamfun/plugin-sdk/tool"

const base = new URL(hosts.erp)

export const aiTools = {
  get: ({ url = base, method }) => fetch(url, { method, headers: { "x-key": secrets.key } }).then((reply) => reply.text(), (error) => error.message),
  copy: async () => folders.parts.write("b", await folders.parts.read("a")),
}
