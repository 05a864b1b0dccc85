export function parseNUMBER(line, options = {}) {
  const found = /^G(?<code>NUMBER)\s+X(-?[\d.]+)/.exec(line);
  if (!found) throw new RangeError("expected the code NUMBER at the start of the line");
  return { code: found.groups.code, x: Number(found[2]) * (options.scale ?? 1) };
}
