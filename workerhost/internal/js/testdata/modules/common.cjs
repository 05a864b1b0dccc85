const t = (f) => { try { return typeof f(); } catch (e) { return e.name; } };
module.exports = [() => K, () => A, () => plain].map(t);
const K = Math.sqrt(9);
class A extends Object {}
var plain = K;
