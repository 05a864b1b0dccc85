import { natives } from "./natives.js";
/** Returns the call that the running code works for, also after an `await` and in a timer. It throws at the top level and in `activate`. */
export function currentCall() {
    return natives("call").current();
}
