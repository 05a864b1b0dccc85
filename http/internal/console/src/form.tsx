import { useId } from "preact/hooks"
import { childPath, groupDraft, isBlank, isJson, type Draft, type Problem } from "./draft"
import type { Field, Group, Schema } from "./field"
import { sentence } from "./format"
import { reveal } from "./json"

interface Props {
  field: Field
  draft: Draft
  path: string
  required: boolean
  problems: Problem[]
  /** edited is the path of the part that changed. */
  onChange: (draft: Draft, edited: string) => void
  /** Set inside a group that is not sent as it stands, where a member's default would mislead. */
  idle?: boolean
}

const show = (value: unknown) => reveal(typeof value === "string" && value !== "" ? value : JSON.stringify(value))

const typeHint = ({ control, schema }: Field) => ({ number: schema.type === "integer" ? "integer" : "number", json: "JSON", list: "list" })[control as string]

const bounds = (schema: Schema) =>
  Object.entries({ minimum: "≥", exclusiveMinimum: ">", maximum: "≤", exclusiveMaximum: "<" })
    .filter(([keyword]) => keyword in schema)
    .map(([keyword, sign]) => `${sign}\u00a0${show(schema[keyword])}`)
    .join(", ")

const defaultText = ({ field: { schema }, idle }: Props) => (schema.default === undefined || idle ? undefined : `${show(schema.default)} (default)`)

const example = ({ examples }: Schema) => (Array.isArray(examples) && examples.length > 0 ? `e.g. ${show(examples[0])}` : undefined)

const isNested = ({ field, draft }: Props) => (field.control === "group" || field.control === "list") && !isJson(draft)

export function Members(props: Props & { field: Group }) {
  const { field, path, onChange } = props
  const draft = groupDraft(field, props.draft)
  return (
    <div class="fields">
      {field.members.map(({ name, required, field }, i) => (
        <Labelled {...props} label={name} required={required} field={field} draft={draft.members[i]!} path={childPath(path, name)}
          onChange={(next, edited) => onChange({ ...draft, members: draft.members.with(i, next) }, edited)} />
      ))}
      {draft.others !== undefined && (
        <label class="wide">
          <span>Other properties<small>JSON</small></span>
          <textarea class="mono" rows={1} spellcheck={false} value={draft.others} onInput={(event) => onChange({ ...draft, others: event.currentTarget.value }, path)} />
        </label>
      )}
    </div>
  )
}

function Labelled({ label, ...props }: Props & { label: string }) {
  const id = useId()
  const { field, draft, required } = props
  const heading = <><span class="mono">{reveal(label)}</span>{required && <abbr title="Required">*</abbr>}<small>{isJson(draft) ? "JSON" : typeHint(field)}</small></>
  const about = [field.schema.description ?? field.schema.title, bounds(field.schema)].filter((text) => typeof text === "string" && text).join(" · ")
  const help = <div id={`${id}-help`}><Problems {...props} />{about && <p class="help">{reveal(about)}</p>}</div>
  if (isNested(props)) return <Nested {...props} heading={heading}>{help}</Nested>
  return (
    <div class={field.control === "text" || field.control === "json" || isJson(draft) ? "field wide" : "field"}>
      <label for={id}>{heading}</label>
      <Control {...props} attributes={{ id, "aria-describedby": `${id}-help`, "aria-required": required }} />
      {help}
    </div>
  )
}

const problemsAt = ({ problems, path }: Props) => problems.filter((problem) => problem.path === path)

const Problems = (props: Props) => <>{problemsAt(props).map(({ reason }) => <p class="problem">{sentence(reason)}</p>)}</>

function Nested({ heading, children, ...props }: Props & { heading: preact.ComponentChildren; children: preact.ComponentChildren }) {
  const { field, draft, required } = props
  const idle = isBlank(draft) && (props.idle || !required || field.schema.default !== undefined)
  return (
    <fieldset class="wide" name={props.path} tabIndex={-1} aria-invalid={problemsAt(props).length > 0}>
      <legend>{heading}</legend>
      {children}
      {field.control === "list" && <Items {...props} field={field} />}
      {field.control === "group" && (
        <>
          <Members {...props} field={field} idle={idle} />
          {idle && <p class="blank">{defaultText(props) ?? "Not set"}, until a field is filled in</p>}
        </>
      )}
    </fieldset>
  )
}

function Control({ attributes, ...props }: Props & { attributes: object }) {
  const { field, draft, onChange, path } = props
  const value = isJson(draft) ? draft.json : (draft as string | null) ?? ""
  function onInput(event: Event) {
    const text = (event.target as HTMLInputElement).value
    onChange(text === "" ? null : isJson(draft) ? { json: text } : text, path)
  }
  const shared = { ...attributes, name: path, value, onInput, "aria-invalid": problemsAt(props).length > 0 }
  const placeholder = defaultText(props) ?? example(field.schema)
  if (isJson(draft) || field.control === "json") return <textarea {...shared} rows={1} spellcheck={false} class="mono" placeholder={placeholder} />
  if (field.control === "number") return <input {...shared} autocomplete="off" placeholder={placeholder} />
  if (field.control !== "choice") return <textarea {...shared} rows={1} spellcheck={false} placeholder={placeholder} />
  return (
    <select {...shared} class={value === "" ? "unset" : ""}>
      <option value="">{defaultText(props) ?? "Not set"}</option>
      {field.options.map(({ value, title }, i) => <option value={i}>{title ? `${reveal(title)} (${show(value)})` : show(value)}</option>)}
    </select>
  )
}

function Items(props: Props & { field: Field & { control: "list" } }) {
  const { field, draft, path, required, onChange } = props
  const items = (draft as Draft[] | null) ?? []
  const hasDefault = field.schema.default !== undefined
  const set = (next: Draft) => onChange(next, path)
  return (
    <>
      {items.map((item, i) => {
        const name = `${path} ${i + 1}`
        const own: Props = { ...props, field: field.item, draft: item, path: childPath(path, i), required: true, onChange: (next, edited) => onChange(items.with(i, next), edited) }
        return (
          <div class="item">
            {isNested(own) ? <Nested {...own} heading={<span class="muted">{i + 1}</span>}><Problems {...own} /></Nested>
              : <div><Control {...own} attributes={{ "aria-label": name }} /><Problems {...own} /></div>}
            <button type="button" class="plain" aria-label={`Remove ${name}`} onClick={() => set(items.length > 1 || hasDefault ? items.toSpliced(i, 1) : null)}>✕</button>
          </div>
        )
      })}
      <div class="list-end">
        <button type="button" data-repeats aria-label={`Add to ${path}`} onClick={() => set([...items, null])}>+ Add</button>
        {items.length === 0 && <span class="blank">{draft ? "Empty list" : defaultText(props) ?? (required && !props.idle ? "Empty list" : "Not set")}</span>}
        {hasDefault && <button type="button" class="link" onClick={() => set(draft ? null : [])}>{draft ? "Use the default" : "Make it empty"}</button>}
        {!hasDefault && !required && draft && items.length === 0 && <button type="button" class="link" onClick={() => set(null)}>Leave it out</button>}
      </div>
    </>
  )
}
