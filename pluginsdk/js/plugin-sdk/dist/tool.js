export { currentCall } from "./call.js";
export { file, image, text } from "./content.js";
