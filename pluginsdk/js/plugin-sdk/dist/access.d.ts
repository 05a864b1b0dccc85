/** What `stat` gives. */
export interface FileInfo {
    size: number;
    /** In milliseconds since 1970. */
    modified: number;
    isFile: boolean;
    isDirectory: boolean;
}
/** A granted folder. Paths are relative to it, and none leaves it. A file may have 64 MiB. */
export interface Folder {
    read(path: string): Promise<Uint8Array>;
    /** Reads UTF-8, UTF-16 with a byte order mark, and Windows-1252. */
    text(path: string): Promise<string>;
    /** The names in a folder, sorted. The default path is ".". */
    list(path?: string): Promise<string[]>;
    stat(path: string): Promise<FileInfo>;
    /** Replaces a file atomically, and makes the folders that lead to it. Only a write tool may, in a folder with `"write": true`. */
    write(path: string, data: string | ArrayBuffer | ArrayBufferView): Promise<void>;
    /** Removes a file or an empty folder. It needs what `write` needs. */
    remove(path: string): Promise<void>;
}
/** Up to 16 MiB of text that outlasts the process. Only a write tool may change it. */
export interface ToolStorage {
    get(key: string): string | undefined;
    set(key: string, value: string): void;
    delete(key: string): void;
    /** Sorted. */
    keys(): string[];
}
/** A refusal by the host, or a failure in a folder. A network failure is a TypeError, as it is for any `fetch`. */
export declare class AccessError extends Error {
    readonly code: string;
    readonly name = "AccessError";
    readonly _tag = "AccessDenied";
    /** @param code Such as NOT_GRANTED, READ_ONLY, OVER_LIMIT or ENOENT. */
    constructor(message: string, code?: string);
    static [Symbol.hasInstance](value: unknown): boolean;
}
/** The origin of each host in the manifest's `access.hosts`, with no final slash. */
export declare const hosts: Readonly<Record<string, string>>;
/** A placeholder for each of `access.secrets`. The host puts the value in its place, in the headers and the query of requests to that secret's host. */
export declare const secrets: Readonly<Record<string, string>>;
/** Each of `access.folders`. */
export declare const folders: Readonly<Record<string, Folder>>;
/** Needs `access.storage`. It is the same store as `ctx.storage`. */
export declare const storage: ToolStorage;
