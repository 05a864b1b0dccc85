export const aiTools = {
  echo: (input) => input,
  refuse: () => ({ ok: false, error: "not today" }),
  never: () => new Promise(() => {}),
  noisy() {
    console.log("this must stay out of the protocol")
    return [1, 2]
  },
}
