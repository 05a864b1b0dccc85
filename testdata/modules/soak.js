const misdeeds = {
  spin() { for (;;); },
  hang: () => new Promise(() => {}),
  fail() { throw new Error("no stock") },
  swell() { for (const kept = []; ;) kept.push(new Uint8Array(2 ** 22).fill(1)) },
  recurse: () => misdeeds.recurse() + 1,
  flood() { for (let i = 0; i < 2000; i++) console.log("noise"); throw new Error("flooded") },
  reject: () => Promise.reject(new Error("late")),
}

export const aiTools = {
  async run({ token, times = 1, wait, work, misdeed }) {
    if (misdeed) return misdeeds[misdeed]()
    if (wait) await new Promise((resolve) => setTimeout(resolve, wait))
    if (work) for (const end = Date.now() + work; Date.now() < end;);
    return { token: token?.repeat(times) }
  },
}
