export async function activate() {
  throw new Error("no spindle");
}
