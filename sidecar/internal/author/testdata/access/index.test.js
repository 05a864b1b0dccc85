import { answerFetch, assert, callTool, folders, hosts, test } from "@cadcamfun/plugin-sdk/test"

test("there is no network", async () => assert.match(await callTool("get"), /call answerFetch/))

test("the host's rules hold", async () => {
  answerFetch((request) => new Response(`${request.url} ${request.headers.get("x-key")}`))
  assert.equal(await callTool("get"), `${hosts.erp}/ sidecar-secret-key-placeholder`)
  assert.match(await callTool("get", { method: "POST" }), /is a read tool/)
  assert.match(await callTool("get", { url: "https://other.invalid" }), /not.* granted/)
})

test("a test fills a folder that the plugin may only read", async () => {
  assert.deepEqual(await folders.parts.list(), [])
  await Promise.all([folders.parts.write("a", "1"), folders.parts.write("c", "2")])
  assert.match((await callTool("copy")).error, /write/)
  assert.deepEqual(await folders.parts.list(), ["a", "c"])
  assert.equal(await folders.parts.text("b").catch((error) => error.code), "ENOENT")
})

test("must fail: an assertion in the answer", async () => {
  answerFetch(() => assert.equal("asked", "expected"))
  await callTool("get")
})
