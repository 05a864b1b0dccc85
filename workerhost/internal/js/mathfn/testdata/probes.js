const { PI, E } = Math;
const show = (x) => (Object.is(x, -0) ? "-0" : String(x));
const edges = [0, -0, 1, -1, NaN, Infinity, -Infinity, 5e-324, 1e-200];
const everyday = [0.1, 0.5, -0.9, 2, 3, 10, 100, 1000, 1e-7, 1e15, PI, PI / 2, PI / 4, PI / 6, 2 * PI, E];

const unary = (name, inputs) => [name, () => [...edges, ...inputs].map((x) => show(Math[name](x))).join(" ")];
const binary = (name, inputs) => [name, () => [...edges, ...inputs].map((x) => [...edges, ...inputs].map((y) => show(Math[name](x, y))).join(" "))];

export const aiTools = Object.fromEntries([
  ...["sin", "cos", "tan"].map((name) => unary(name, everyday.filter((x) => x < 1e15))),
  ...["asin", "acos", "atan", "exp", "log", "log2", "log10", "cbrt", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"].map((name) => unary(name, everyday)),
  binary("atan2", [3, -0.7, 1e300]),
  binary("pow", [10, -7, 0.5, 1.07, 1200, 1e300]),
  binary("hypot", [3, 4, 0.1, 1e300]),
  ["powersOfTen", () => Array.from({ length: 600 }, (_, i) => i - 300).filter((n) => Math.log10(Number(`1e${n}`)) !== n)],
  ["shape", () => [Math.sin.name, Math.pow.length, Object.keys(Math), Math.hypot(), Math.hypot("2", 3, 6), show(Math.cos())]],
]);
