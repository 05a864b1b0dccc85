import { type Call } from "./call.js";
import type { TextContent } from "./content.js";
import type { Infer, Schema } from "./schema.js";
/** A result that tells the model why the call did not work. A throw gives one too. */
export interface Failure {
    ok: false;
    error: string;
}
/** `text()` may stand for any string, and nothing need be writable. */
type WithText<T> = T extends string ? (string extends T ? T | TextContent : T) : T extends Date ? T : T extends object ? {
    readonly [Key in keyof T]: WithText<T[Key]>;
} : T;
type Arguments<Input> = Input extends Schema ? Infer<Input, "output"> : {};
type Result<Output> = Output extends Schema ? WithText<Infer<Output, "input">> | Failure : string | number | boolean | null | (object & {
    then?: never;
});
export interface ToolDefinition<Input, Output, Returned = Result<Output>> {
    /** A model chooses the tool by this alone, so give the units. */
    description: string;
    /** "write" if it changes anything. A person then approves each call. */
    kind: "read" | "write";
    /** Without it, the tool takes no arguments. */
    input?: Input;
    /** A result that breaks it is a failure. */
    output?: Output;
    run(args: Arguments<Input>, call: Call): Returned | Promise<Returned>;
}
/** Makes a member of `aiTools`, whose key is its id. "sidecar plugin sync" declares it in plugin.json. */
export declare function defineTool<const Input extends Schema | undefined = undefined, const Output extends Schema | undefined = undefined, const Returned extends Result<Output> = Result<Output>>(definition: ToolDefinition<Input, Output, Returned>): (args: Input extends {
    "~standard": object;
} ? Infer<Input, "input"> : Arguments<Input>) => unknown;
export {};
