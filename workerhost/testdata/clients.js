// The same requests through two published clients.
import { hosts, secrets } from "@cadcamfun/plugin-sdk/tool"
import axios from "axios"
import ky from "ky"

const headers = { authorization: `Bearer ${secrets.key}` }
const failure = (error) => `${error.name} ${error.response?.status ?? error.cause?.code ?? error.code}`
const outcomes = (...requests) => Promise.all(requests.map((request) => request.catch(failure)))

export const aiTools = {
  viaKy() {
    const erp = ky.create({ prefixUrl: hosts.erp, headers, retry: 0, timeout: false })
    return outcomes(
      erp.get("stock", { searchParams: { sku: "M 6" } }).json(), erp.post("stock", { json: { n: 2 } }).json(),
      erp.get("missing").json(), erp.delete("stock").json(), erp.get("hang", { timeout: 20 }).json().catch((error) => error.name),
    )
  },
  viaAxios() {
    const erp = axios.create({ baseURL: hosts.erp, headers, adapter: "fetch" }), data = (response) => response.data
    return outcomes(
      erp.get("stock", { params: { sku: "M 6" } }).then(data), erp.post("stock", { n: 2 }).then(data),
      erp.get("missing"), erp.delete("stock"), erp.get("hang", { timeout: 20 }).catch((error) => error.code),
    )
  },
}
