const t = (f) => { try { return typeof f(); } catch (e) { return e.name; } };
export const seen = [() => K, () => later, () => A, () => part, () => plain, () => ({ K }), () => typeof value, () => second].map(t);
export const K = Math.sqrt(9), second = K;
let later = K;
export class A extends Object {}
const { part, rest: [value] } = { part: null, rest: [] };
var plain = K;
var plain;
export const after = () => { [later] = [K + 1]; ({ later } = { later: later++ }); return [{ K, part }, later, A.name, typeof value]; };
