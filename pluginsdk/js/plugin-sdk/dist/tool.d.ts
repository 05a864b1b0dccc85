export { currentCall, type Call } from "./call.js";
