import { answerFetch, assert, callTool, test } from "@cadcamfun/plugin-sdk/test"

test("each article is looked up with the key", async () => {
  answerFetch((request) => {
    assert.equal(request.headers.get("authorization"), "Bearer test-secret-erpKey")
    return request.url.endsWith("/stock/EM%2F10") ? Response.json({ onHand: 7, reserved: 2, location: "B4" }) : new Response(null, { status: 404 })
  })
  assert.deepEqual((await callTool("lookup", { skus: ["EM/10", "none"] })).stock, [
    { sku: "EM/10", known: true, onHand: 7, free: 5, location: "B4" },
    { sku: "none", known: false },
  ])
})

test("a reservation is posted", async () => {
  answerFetch(async (request) => Response.json({ method: request.method, ...(await request.json()) }, { status: 201 }))
  assert.deepEqual(await callTool("reserve", { sku: "EM-10", quantity: 2, job: "J7" }), { method: "POST", sku: "EM-10", quantity: 2, job: "J7" })
})

test("a wrong key says what to do", async () => {
  answerFetch(() => new Response("no", { status: 401 }))
  assert.match((await callTool("lookup", { skus: ["EM-10"] })).error, /plugin secret com.example.stock erpKey/)
})
