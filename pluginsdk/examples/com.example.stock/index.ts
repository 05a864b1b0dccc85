// It expects GET /stock/SKU and POST /reservations. Change those two to suit your ERP.
import { hosts, secrets } from "@cadcamfun/plugin-sdk/tool"

// secrets.erpKey is a placeholder. The sidecar puts the key in its place, on the way to this host alone.
const headers = { authorization: `Bearer ${secrets.erpKey}`, "content-type": "application/json" }

async function jsonOf(reply: Response) {
  if (reply.status === 401) throw new Error('the ERP refuses the key: set it with "sidecar plugin secret com.example.stock erpKey"')
  if (!reply.ok) throw new Error(`the ERP answered ${reply.status}: ${(await reply.text()).slice(0, 200)}`)
  return reply.json()
}

async function stockOf(sku: string) {
  const reply = await fetch(`${hosts.erp}/stock/${encodeURIComponent(sku)}`, { headers })
  if (reply.status === 404) return { sku, known: false }
  const { onHand, reserved = 0, location } = await jsonOf(reply)
  if (typeof onHand !== "number") throw new Error(`the ERP's answer for ${sku} has no onHand`)
  return { sku, known: true, onHand, free: onHand - reserved, location }
}

export const aiTools = {
  lookup: async ({ skus }: { skus: string[] }) => ({ stock: await Promise.all(skus.map(stockOf)) }),

  // Only an approved call of a write tool may POST.
  reserve: async (reservation: { sku: string; quantity: number; job: string }) =>
    jsonOf(await fetch(`${hosts.erp}/reservations`, { method: "POST", headers, body: JSON.stringify(reservation) })),
}
