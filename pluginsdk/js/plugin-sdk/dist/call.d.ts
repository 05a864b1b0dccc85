/** One call of a tool. */
export interface Call {
    /** Aborts when the call is cancelled or times out. `signal.aborted` turns true even inside a synchronous loop. */
    readonly signal: AbortSignal;
    /** Tells the caller how far the work has come. Call it as often as you like: about ten reports a second are passed on. */
    progress(done: number, total?: number, message?: string): void;
}
/** Returns the call that the running code works for, also after an `await` and in a timer. It throws at the top level and in `activate`. */
export declare function currentCall(): Call;
