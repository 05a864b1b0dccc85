import { currentCall, file, image } from "@cadcamfun/plugin-sdk/tool"

let sum = 0

export const aiTools = {
  add: ({ by }) => ({ sum: (sum += by) }),
  draw: () => ({ view: image(new Uint8Array([137, 80, 78, 71, 9, 9]), "image/png"), program: file("a.nc", "G21\nM30", "text/plain") }),
  slow() {
    const { progress } = currentCall()
    progress(0, 4, "roughing")
    progress(0, 4, "no further")
    progress(2, 4, "finishing")
    return new Promise(() => {})
  },
  echo: (input) => input,
  refuse: () => ({ ok: false, error: "not today" }),
  never: () => new Promise(() => {}),
  noisy() {
    console.log("this must stay out of the protocol")
    return [1, 2]
  },
}
