import { useId } from "preact/hooks"
import { emptyDraft, type Draft, type Field, type Schema } from "./draft"
import { reveal } from "./json"

interface Props {
  field: Field
  draft: Draft
  onChange: (draft: Draft) => void
  /** The dotted path, which is also how the server names a field in its problems. */
  path: string
}

const show = (value: unknown) => reveal(typeof value === "string" && value !== "" ? value : JSON.stringify(value))

const typeHint = ({ control, schema }: Field) => ({ number: schema.type === "integer" ? "integer" : "number", json: "JSON", list: "list" })[control as string]

const bounds = (schema: Schema) =>
  Object.entries({ minimum: "≥", exclusiveMinimum: ">", maximum: "≤", exclusiveMaximum: "<" })
    .filter(([keyword]) => keyword in schema)
    .map(([keyword, sign]) => `${sign}\u00a0${show(schema[keyword])}`)
    .join(", ")

function placeholder({ default: fallback, examples }: Schema) {
  if (fallback !== undefined) return `${show(fallback)} (default)`
  return Array.isArray(examples) && examples.length > 0 ? `e.g. ${show(examples[0])}` : ""
}

export function Members({ field, draft, onChange, path }: Props & { field: Field & { control: "group" } }) {
  return (
    <div class="fields">
      {field.members.map((member, i) => (
        <Labelled label={member.name} required={member.required} field={member.field} draft={draft[i]!} path={path ? `${path}.${member.name}` : member.name}
          onChange={(next) => onChange((draft as Draft[]).with(i, next))} />
      ))}
    </div>
  )
}

function Labelled({ label, required, ...props }: Props & { label: string; required: boolean }) {
  const id = useId()
  const { control, schema } = props.field
  const heading = <><span class="mono">{reveal(label)}</span>{required && <abbr title="Required">*</abbr>}<small>{typeHint(props.field)}</small></>
  const about = [schema.description ?? schema.title, bounds(schema)].filter((text) => typeof text === "string" && text).join(" · ")
  const help = about && <p class="help" id={`${id}-help`}>{reveal(about)}</p>
  if (control === "group" || control === "list") return <fieldset class="wide"><legend>{heading}</legend>{help}<Control {...props} /></fieldset>
  return (
    <div class={control === "text" || control === "json" ? "field wide" : "field"}>
      <label for={id}>{heading}</label>
      <Control {...props} attributes={{ id, "aria-describedby": `${id}-help`, "aria-required": required }} />
      {help}
    </div>
  )
}

function Control({ attributes, ...props }: Props & { attributes?: object }) {
  const { field, draft, onChange, path } = props
  const shared = { ...attributes, name: path, value: draft as string, onInput: (event: Event) => onChange((event.target as HTMLInputElement).value) }
  switch (field.control) {
    case "group":
      return <Members {...props} field={field} />
    case "list":
      return <Items {...props} field={field} />
    case "choice":
      return (
        <select {...shared} class={draft === "" ? "unset" : ""}>
          <option value="">{"default" in field.schema ? placeholder(field.schema) : "Not set"}</option>
          {field.options.map((option, i) => <option value={i}>{show(option)}</option>)}
        </select>
      )
    case "number":
      return <input {...shared} autocomplete="off" placeholder={placeholder(field.schema)} />
    default:
      return <textarea {...shared} rows={1} spellcheck={false} class={field.control === "json" ? "mono" : ""} placeholder={placeholder(field.schema)} />
  }
}

function Items({ field, draft, onChange, path }: Props & { field: Field & { control: "list" } }) {
  const items = draft as Draft[]
  return (
    <>
      {items.map((item, i) => (
        <div class="item">
          <Control field={field.item} draft={item} path={`${path}.${i}`} attributes={{ "aria-label": `${path} ${i + 1}` }} onChange={(next) => onChange(items.with(i, next))} />
          <button type="button" class="plain" aria-label={`Remove ${path} ${i + 1}`} onClick={() => onChange(items.toSpliced(i, 1))}>✕</button>
        </div>
      ))}
      <button type="button" aria-label={`Add to ${path}`} onClick={() => onChange([...items, emptyDraft(field.item)])}>+ Add</button>
    </>
  )
}
