var open
var gate = new Promise((resolve) => (open = resolve))

async function waits() {
  await gate
}

async function opens() {
  open()
  await null
}
