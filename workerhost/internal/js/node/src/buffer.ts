import { asBuffer, Buffer, toBytes } from "./lib/bytes";
import { refusing } from "./lib/errors";
import { lazily, web } from "./lib/host";

declare const native: { isUTF8(bytes: Uint8Array): boolean };

const constants = { MAX_LENGTH: 2 ** 31 - 1, MAX_STRING_LENGTH: 2 ** 29 - 24 };
const isUtf8 = (input: unknown) => native.isUTF8(toBytes("input", input));

export const buffer = lazily({
  Buffer,
  SlowBuffer: function SlowBuffer(size: number) { return Buffer.alloc(size); },
  constants,
  kMaxLength: constants.MAX_LENGTH,
  kStringMaxLength: constants.MAX_STRING_LENGTH,
  INSPECT_MAX_BYTES: 50,
  isUtf8,
  isAscii: (input: ArrayBufferView) => isUtf8(input) && asBuffer(toBytes("input", input)).toString().length === input.byteLength,
  ...refusing("buffer", "transcode resolveObjectURL", "use Buffer.from and toString"),
}, {
  Blob: () => web("blob").Blob,
  File: () => web("blob").File,
  atob: () => web("encoding").atob,
  btoa: () => web("encoding").btoa,
});
