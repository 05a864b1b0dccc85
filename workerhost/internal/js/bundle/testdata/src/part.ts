declare const native: { log(step: string): void };

function* plain() {
  yield* ["plain"];
}

async function* steps() {
  try {
    yield* plain();
  } finally {
    await 0;
    native.log("finally");
  }
}

export async function run() {
  for await (const step of steps()) return native.log?.(...([step] as const));
}
