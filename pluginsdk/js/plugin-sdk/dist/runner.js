// The worker's half of `sidecar plugin test`. A worker cannot call another, so the host drives:
// each call of `start` or `resume` returns the test's outcome, or a tool call that it waits for.
import { answer } from "./answer.js";
/** @internal */
export function declare(name, run) {
    if (current)
        throw new Error("declare tests at the top level, not inside another test");
    tests.push({ name: String(name), run });
}
const tests = [];
class Run {
    calls = [];
    chores = [];
    /** An assertion that failed in answerFetch, where the plugin may have caught it. */
    failure;
    outcome;
    wake = () => { };
    constructor(body) {
        const finished = Promise.resolve().then(body).then(() => ({ done: true }));
        const settle = () => ((this.outcome = finished), this.wake());
        finished.then(settle, settle);
    }
    ask(tool, args) {
        const error = new Error(); // made here, its stack shows the test's line
        return new Promise((answer, reject) => {
            this.calls.push({ tool, args, answer, refuse: (message) => reject(Object.assign(error, { message })) });
            this.wake();
        });
    }
    /** Access ends with its call, and a test outlasts several. So its files are used by whichever call is under way. */
    perform(chore) {
        const here = new Error();
        return new Promise((resolve, reject) => {
            this.chores.push(() => Promise.resolve().then(chore).then(resolve, (error) => reject(Object.assign(error, { stack: here.stack }))));
            this.wake();
        });
    }
    reply({ result, error }) {
        const call = this.calls.shift();
        if (error)
            call?.refuse(error);
        else
            call?.answer(result);
    }
    async next() {
        if (this.failure)
            throw this.failure;
        while (this.chores.length > 0 || (!this.outcome && this.calls.length === 0)) {
            await (this.chores.shift()?.() ?? new Promise((wake) => (this.wake = wake)));
        }
        const [call] = this.calls;
        if (!this.outcome && call)
            return { tool: call.tool, args: call.args };
        await this.outcome;
        if (call)
            throw new Error(`the test ended before callTool("${call.tool}") did: await it`);
        return { done: true };
    }
}
let current;
/** @internal */
export async function askHost(tool, args) {
    if (!current)
        throw new Error('callTool works only inside a test that "sidecar plugin test" runs');
    return current.ask(String(tool), JSON.stringify(args));
}
/** @internal */
export async function perform(chore) {
    if (!current)
        throw new Error('folders work only inside a test that "sidecar plugin test" runs');
    return current.perform(chore);
}
/** @internal */
export const aiTools = {
    list: () => tests.map(({ name, run }) => ({ name, skipped: !run })),
    start: ({ index }) => (current = new Run(tests[index].run)).next(),
    resume: (reply) => (current.reply(reply), current.next()),
    answer: (asked) => answer(asked).catch((error) => {
        if (error?.name === "AssertionError")
            current.failure ??= error;
        return { error: String(error?.message ?? error) };
    }),
    end: () => null,
};
