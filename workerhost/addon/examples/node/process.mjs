// One request on standard input, one answer on standard output.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} guest @param {string} stateDir */
function sign(guest, stateDir) {
  if (!guest.trim()) {
    return { result: { status: "invalid", reason: "empty_guest", fix: "Give a name." }, exit_code: 2 };
  }
  // Two calls may run at once, and appending a line loses neither.
  const book = join(stateDir, "guests.jsonl");
  appendFileSync(book, JSON.stringify(guest) + "\n");
  const lines = readFileSync(book, "utf8").trimEnd().split("\n");
  return { result: { guests: lines.map((line) => JSON.parse(line)) } };
}

/** @param {{ kind: string, name: string, arguments: Record<string, string>, state_dir: string }} request */
function answer(request) {
  if (request.kind === "probe") {
    return { result: { ok: true, name: "hello", version: "1.0.0", aamio_addon: 2 } };
  }
  if (["sign", "aamio_addon_hello_sign"].includes(request.name)) {
    return sign(request.arguments.guest, request.state_dir);
  }
  const greeting = process.env.HELLO_GREETING ?? "Hello";
  return { result: { greeting: `${greeting}, ${request.arguments.to ?? "world"}!` } };
}

console.log(JSON.stringify(answer(JSON.parse(readFileSync(0, "utf8")))));
