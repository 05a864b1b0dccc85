// A model's Markdown. The library only splits it into tokens, which become elements here, so no text is ever read as HTML.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked"
import { h, type ComponentChildren } from "preact"
import { useMemo } from "preact/hooks"
import { reveal } from "./json"

// Past these, text is shown as it is. Pairing marks takes quadratic time, and an answer is read anew as it grows.
const longest = 60_000
const marksInParagraph = 400

class BoundedLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []) {
    if ((text.match(/[*_~]/g)?.length ?? 0) <= marksInParagraph) return super.inlineTokens(text, tokens)
    tokens.push({ type: "text", raw: text, text })
    return tokens
  }
}

export const Markdown = ({ text }: { text: string }) => useMemo(() => {
  try {
    if (text.length <= longest) return <div class="markdown">{elements(new BoundedLexer({ gfm: true, breaks: true }).lex(text))}</div>
  } catch {} // nested past the stack's depth
  return <p class="verbatim" dir="auto">{text}</p>
}, [text])

const elements = (tokens: Token[]): ComponentChildren => (tokens as MarkedToken[]).map(element)

function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null
    case "paragraph":
      return <p dir="auto">{elements(token.tokens)}</p>
    case "heading":
      return h(`h${Math.min(token.depth + 1, 6)}`, { dir: "auto" }, elements(token.tokens))
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, elements(token.tokens))
    case "br":
    case "hr":
      return h(token.type, null)
    case "code":
      return <pre tabIndex={0}>{reveal(token.text)}</pre>
    case "codespan":
      return <code>{reveal(token.text)}</code>
    case "list":
      return token.ordered ? <ol start={Number(token.start)}>{elements(token.items)}</ol> : <ul>{elements(token.items)}</ul>
    case "list_item":
      return <li dir="auto">{elements(token.tokens)}</li>
    case "checkbox":
      return token.checked ? "☑ " : "☐ "
    case "table":
      return (
        <div class="table" tabIndex={0}>
          <table><thead>{row(token.header)}</thead><tbody>{token.rows.map(row)}</tbody></table>
        </div>
      )
    case "link":
      return linkTo(token.href, elements(token.tokens))
    case "image": // loading it would send its address, and whatever the model put there, to a stranger
      return linkTo(token.href, `[Image: ${token.text || token.href}]`)
    case "text":
      return token.tokens ? elements(token.tokens) : decoded(token.text)
    case "escape":
      return token.text
    case "html":
      return token.block ? <p class="verbatim">{token.raw.trim()}</p> : /^<br ?\/?>$/.test(token.raw) ? <br /> : token.raw
  }
}

const row = (cells: Tokens.TableCell[]) => <tr>{cells.map((cell) => h(cell.header ? "th" : "td", { class: cell.align }, elements(cell.tokens)))}</tr>

const linkTo = (address: string, text: ComponentChildren) =>
  /^(https?:\/\/|mailto:)/i.test(address) ? <a href={decoded(address)} title={reveal(address)} target="_blank" rel="noopener noreferrer">{text}</a> : text

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0", deg: "°", times: "×", plusmn: "±", micro: "µ" }

/** The lexer leaves entities to an HTML parser. Any other than these stays as it was written. */
const decoded = (text: string) => text.replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|(\w+));/gi, (entity, code, name) =>
  code ? String.fromCodePoint(Number(`0${code}`)) : Object.hasOwn(entities, name) ? entities[name]! : entity)
