const held = []

export const aiTools = {
  hold: () => held.push(new Uint8Array(55 << 20).fill(1)),
}

export async function deactivate() {
  console.log("cleaning up")
  await new Promise((resolve) => setTimeout(resolve, 300))
}
