export const t = (f) => { try { return f(); } catch (e) { return "throws " + e.name; } };
export const rejection = (promise) => promise.then(() => "resolved", (e) => "rejects " + e.name);
export const u = (...bytes) => new Uint8Array(bytes);
export const hex = (buffer) => new Uint8Array(buffer).toHex();
export const units = (s) => s.split("").map((c) => c.charCodeAt(0).toString(16)).join(" ");
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const tag = (value) => Object.prototype.toString.call(value);
