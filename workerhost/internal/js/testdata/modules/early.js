const t = (f) => { try { return typeof f(); } catch (e) { return e.name; } };
export const seen = [() => K, () => later, () => A, () => part, () => empty, () => plain, () => (later = 1), () => ({ K })].map(t);
export const K = Math.sqrt(9); let later = K; export class A extends Object {}
const { part } = { part: "ä🔧" }; let empty; var plain = K;
var plain;
seen.push(t(() => [K, later, A, part, empty]));
