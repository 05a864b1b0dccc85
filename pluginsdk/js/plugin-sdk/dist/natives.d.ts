/** Returns the worker's own functions of a name. */
export declare function natives<T>(name: string): T;
