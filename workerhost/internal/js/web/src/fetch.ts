import { Body, type Chunks, Content, contents } from "./http/body";
import { FormData } from "./http/form";
import { fieldsOf, Headers } from "./http/headers";
import { Request, type RequestOptions, signalOf } from "./http/request";
import { hasNoBody, type Head, Response, responseOf } from "./http/response";
import { expose } from "./lib/interface";

export { FormData, Headers, Request, Response };

expose({ Body, FormData, Headers, Request, Response });

type Pending<T> = [answer: Promise<[value: T, data: ArrayBuffer]>, abort: () => void];

/** The worker's requests to the host, which makes the real ones. */
interface Transport {
  maxBody: number;
  /** A bodyId of 0 says that the data is the whole body. */
  send(head: object, body?: Uint8Array): Pending<Head & { bodyId: number }>;
  /** The value is true with the last data. */
  read(bodyId: number): Pending<true | undefined>;
  close(bodyId: number): Pending<void>;
}

const ignore = () => {};

/** Settles as promise does, or rejects as soon as the signal aborts. */
function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined, abort = ignore): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const stop = () => (abort(), reject(signal.reason));
    signal.addEventListener("abort", stop);
    promise.then(resolve, reject).then(() => signal.removeEventListener("abort", stop));
    if (signal.aborted) stop();
  });
}

function remoteChunks(transport: Transport, bodyId: number, signal: AbortSignal | undefined): Chunks {
  let open = true;
  const finish = () => {
    open = false;
    signal?.removeEventListener("abort", cancel);
  };
  const cancel = () => {
    if (open) transport.close(bodyId)[0].catch(ignore);
    finish();
  };
  signal?.addEventListener("abort", cancel);
  return {
    cancel,
    async read() {
      signal?.throwIfAborted();
      if (!open) return undefined;
      const [last, data] = await unlessAborted(transport.read(bodyId)[0], signal);
      if (last) finish();
      return new Uint8Array(data);
    },
  };
}

/** Returns the global that only a plugin with a host has. */
export function connect(transport: Transport) {
  async function fetch(input: unknown, init: RequestOptions | undefined = undefined) {
    const request = new Request(input, init), signal = signalOf(request);
    signal?.throwIfAborted();
    if (request.integrity) throw new TypeError("The option integrity is not supported: check the digest with crypto.subtle");
    // The host needs all of a body: to look for placeholders, and to send it again after a redirect.
    let body = contents.get(request)?.read(transport.maxBody);
    if (body && !(body instanceof Uint8Array)) body = await unlessAborted(body, signal);

    const { method, url, redirect } = request;
    const [answer, abort] = transport.send({ method, url, redirect, headers: fieldsOf(request.headers) }, body);
    const [head, data] = await unlessAborted(answer, signal, () => {
      abort();
      answer.then(([late]) => late.bodyId && remoteChunks(transport, late.bodyId, undefined).cancel(), ignore);
    });
    const chunks = head.bodyId ? remoteChunks(transport, head.bodyId, signal) : undefined;
    if (method !== "HEAD" && !hasNoBody(head.status)) return responseOf(head, new Content(chunks ?? new Uint8Array(data), signal));
    chunks?.cancel();
    return responseOf(head, null);
  }
  return { fetch };
}
