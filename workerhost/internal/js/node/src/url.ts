import port from "unenv/node/url";
import punycode from "unenv/node/punycode";
import { web } from "./lib/host";

const published = port as typeof import("node:url");
const { URL, URLSearchParams } = web("url");

// The port only encodes a name, where Node also maps and checks it.
function domainToASCII(domain: string) {
  return URL.canParse(`ws://${domain}`) ? new URL(`ws://${domain}`).hostname : "";
}

function format(url: unknown, options?: { unicode?: boolean }) {
  const text = published.format(url as URL, options && { ...options, unicode: false });
  return options?.unicode && url instanceof URL ? text.replace(url.hostname, punycode.toUnicode(url.hostname)) : text;
}

export const url = { ...published, URL, URLSearchParams, format, domainToASCII, domainToUnicode: (domain: string) => punycode.toUnicode(domainToASCII(domain)) };
export { punycode };
