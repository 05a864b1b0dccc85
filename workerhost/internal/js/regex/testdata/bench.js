const line = "G1 X12.500 Y-3.25 F1200 ; Größe prüfen, then mail a.b@example.com\n";
const wide = line.repeat(1000), ascii = wide.replace(/[^\0-\x7f]/g, "o"), words = ascii.split(" ").slice(0, 1000);
const tokenise = (text) => {
  const kinds = [/\s+/y, /-?\d+(?:\.\d+)?/y, /[a-z]+/iy, /./y];
  let count = 0;
  for (let at = 0; at < 4000; count++) at = kinds.find((kind) => ((kind.lastIndex = at), kind.test(text))).lastIndex;
  return count;
};

export const aiTools = {
  literal: () => words.filter((word) => /^[XY]-?\d/.test(word)).length,
  construct: () => words.filter((word) => new RegExp("^[XY]-?\\d").test(word)).length,
  exec: () => words.filter((word) => /^([A-Z])(-?[\d.]+)$/.exec(word)).length,
  replace: () => ascii.replace(/\s+/g, " ").length,
  replacer: () => wide.replace(/X(\d+)/g, (_, x) => `X${x * 2}`).length,
  split: () => wide.split(/\r?\n/).length,
  search: () => ascii.match(/[\w.]+@\w+\.\w+/g).length,
  alternatives: () => ascii.match(/\b(?:mail|feed|rapid|then|spindle)\b/gi).length,
  tokenise_ascii: () => tokenise(ascii),
  tokenise_wide: () => tokenise(wide),
};
