import { hosts, secrets } from "@cadcamfun/plugin-sdk/tool"
import unit from "units"

export const aiTools = {
  look: async () => ({
    unit,
    signedIn: await (await fetch(hosts.erp, { headers: { authorization: secrets.key } })).json(),
    hour: new Date(0).toLocaleTimeString("en-GB", { timeZone: "Europe/Rome", hour: "2-digit" }),
  }),
}
