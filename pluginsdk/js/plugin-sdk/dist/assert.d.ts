export declare class AssertionError extends Error {
    readonly name = "AssertionError";
}
/** A pattern for an error's message, or its class. */
export type ErrorMatcher = RegExp | (new (...args: any[]) => Error);
export interface Assert {
    ok(value: unknown, message?: string): void;
    /** The same primitive, or the very same object. */
    equal(actual: unknown, expected: unknown, message?: string): void;
    notEqual(actual: unknown, expected: unknown, message?: string): void;
    /** The same contents. A property that is undefined counts as absent; the order of a Map or Set counts. */
    deepEqual(actual: unknown, expected: unknown, message?: string): void;
    /** A number within `tolerance`, which is 1e-9 unless given. */
    closeTo(actual: number, expected: number, tolerance?: number, message?: string): void;
    match(actual: string, pattern: RegExp, message?: string): void;
    /** Returns the error. */
    throws(run: () => unknown, expected?: ErrorMatcher): any;
    /** Resolves to the error. Remember to await it. */
    rejects(run: Promise<unknown> | (() => Promise<unknown>), expected?: ErrorMatcher): Promise<any>;
}
export declare const assert: Assert;
