export { currentCall } from "./call.js";
