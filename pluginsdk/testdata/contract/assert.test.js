import { assert, AssertionError, test } from "@cadcamfun/plugin-sdk/test"

// Without assert, which is what is being tested.
function fails(run, message) {
  try {
    run()
  } catch (error) {
    if (error instanceof AssertionError && (message === undefined || error.message === message)) return
    throw error
  }
  throw new Error(`passed: ${run}`)
}

const cycle = () => ((one) => (one.self = one))({})
const makers = [
  () => null, () => 0, () => "0", () => NaN, () => 1n, () => [], () => ({}), () => [undefined], () => [1], () => ({ 0: 1 }), () => new Date(1), () => new Date(2),
  () => /a/, () => /b/, () => new Map([[1, 2]]), () => new Map([[1, 3]]), () => new Set([1]), () => new Set([2]), () => new Uint8Array([1]),
  () => new Uint8Array([1]).buffer, () => new Uint8Array([2]).buffer, () => new Error("a"), () => new Error("b"), () => ({ toString: 1 }), () => ({ constructor: 1 }), cycle,
]

test("deepEqual tells every kind of value from every other", () => {
  for (const a of makers) for (const b of makers) a === b ? assert.deepEqual(a(), b()) : fails(() => assert.deepEqual(a(), b()))
  assert.deepEqual(Object.create(null), { absent: undefined })
})

test("failures say where values differ", () => {
  fails(() => assert.deepEqual({ holes: [{ x: 1 }] }, { holes: [{ x: 2 }] }), "at holes[0].x: expected 2, got 1")
  fails(() => assert.equal("G0\nG1", "G0\nG2"), 'line 2: expected "G2", got "G1"')
  fails(() => assert.equal([], []), "these are two objects with the same contents: use assert.deepEqual")
  fails(() => assert.ok(0, "teeth"), "teeth: expected a truthy value, got 0")
})

test("nothing passes by accident", async () => {
  fails(() => assert.closeTo(NaN, 1))
  fails(() => assert.closeTo(null, 0))
  fails(() => assert.match(undefined, /undefined/))
  fails(() => assert.notEqual(1, 1))
  fails(() => assert.throws(() => 1))
  fails(() => assert.throws(() => JSON.parse("{"), RangeError))
  const error = await assert.rejects(Promise.resolve(1)).catch((error) => error)
  if (!(error instanceof AssertionError)) throw new Error("a promise that resolved passed")
})
