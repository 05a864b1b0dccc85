/** A schema of zod 4, ArkType or another library that follows https://standardschema.dev/json-schema. */
export interface StandardSchema<Input = unknown, Output = Input> {
    readonly "~standard": {
        readonly vendor: string;
        readonly types?: {
            readonly input: Input;
            readonly output: Output;
        } | undefined;
        readonly jsonSchema: Record<Side, (options: {
            target: "draft-2020-12";
            libraryOptions?: Record<string, unknown>;
        }) => Record<string, unknown>>;
        readonly validate?: (value: unknown) => Verdict | Promise<Verdict>;
    };
}
export interface Verdict {
    readonly value?: unknown;
    readonly issues?: readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | {
            readonly key: PropertyKey;
        })[] | undefined;
    }[] | undefined;
}
export interface JsonSchema {
    readonly "~standard"?: never;
    readonly [keyword: string]: unknown;
}
export type Schema = StandardSchema | JsonSchema;
/** A value before (`input`) or after (`output`) its schema has filled in defaults and run transforms. */
export type Side = "input" | "output";
export type Infer<S, At extends Side> = S extends StandardSchema ? NonNullable<S["~standard"]["types"]>[At] : FromJson<S, S, At extends "output" ? true : false>;
/** `Filled` says whether the host has filled in defaults, which it does not do under `anyOf` or `oneOf`. */
type FromJson<S, Root, Filled> = S extends false ? never : S extends {
    const: infer Value;
} ? Value : S extends {
    enum: readonly (infer Value)[];
} ? Value : (S extends {
    type: infer Name;
} ? OfType<Name extends readonly unknown[] ? Name[number] : Name, S, Root, Filled> : S extends {
    properties: object;
} ? ObjectOf<S, Root, Filled> : unknown) & (S extends {
    $ref: infer Pointer;
} ? FromJson<Target<Pointer, Root>, Root, Filled> : unknown) & (S extends {
    anyOf: readonly (infer Option)[];
} | {
    oneOf: readonly (infer Option)[];
} ? FromJson<Option, Root, false> : unknown) & (S extends {
    allOf: infer Parts;
} ? AllOf<Parts, Root, Filled> : unknown);
type OfType<Name, S, Root, Filled> = Name extends "string" ? string : Name extends "number" | "integer" ? number : Name extends "boolean" ? boolean : Name extends "null" ? null : Name extends "array" ? (S extends {
    prefixItems: unknown;
} ? unknown[] : S extends {
    items: infer Item;
} ? FromJson<Item, Root, Filled>[] : unknown[]) : Name extends "object" ? ObjectOf<S, Root, Filled> : unknown;
type ObjectOf<S, Root, Filled> = S extends {
    properties: infer Members;
} ? {
    -readonly [Name in keyof Members as Name extends Present<S, Members, Filled> ? Name : never]: FromJson<Members[Name], Root, Filled>;
} & {
    -readonly [Name in keyof Members as Name extends Present<S, Members, Filled> ? never : Name]?: FromJson<Members[Name], Root, Filled>;
} : {
    [name: string]: S extends {
        additionalProperties: infer Member extends object;
    } ? FromJson<Member, Root, Filled> : unknown;
};
type Present<S, Members, Filled> = (S extends {
    required: readonly (infer Name)[];
} ? (string extends Name ? never : Name) : never) | (Filled extends true ? {
    [Name in keyof Members]: Members[Name] extends {
        default: unknown;
    } ? Name : never;
}[keyof Members] : never);
type Target<Pointer, Root> = Pointer extends "#" ? Root : Pointer extends `#/${infer Table extends keyof Root & string}/${infer Name}` ? (Name extends keyof Root[Table] ? Root[Table][Name] : true) : true;
type AllOf<Parts, Root, Filled> = Parts extends readonly [infer First, ...infer Rest] ? FromJson<First, Root, Filled> & AllOf<Rest, Root, Filled> : unknown;
export {};
