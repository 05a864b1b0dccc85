// The part of node:zlib that picture.ts uses. "npm install --save-dev @types/node" gives all of it.
declare module "node:zlib" {
  export function crc32(data: Uint8Array): number
  export function deflateSync(data: Uint8Array): Uint8Array
}
