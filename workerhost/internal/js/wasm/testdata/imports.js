// What calls.wasm gets when it is imported as a module.
export let starts = 0;
export function started() { starts++; }
export const back = (n) => n * 10;
export const pair = (wide, narrow) => [wide * 2n, narrow];
