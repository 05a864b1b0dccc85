export const t = (f) => { try { return f(); } catch (e) { return `throws ${e.name} ${e.code}`; } };
export const outcome = (promise) => promise.then((value) => value, (e) => `rejects ${e.name} ${e.code}`);
export const called = (f, ...args) => new Promise((resolve) => f(...args, (error, ...values) => resolve(error ? `fails ${error.code}` : values)));
