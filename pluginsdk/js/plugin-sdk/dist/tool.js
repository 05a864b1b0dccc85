export { AccessError, folders, hosts, secrets, storage } from "./access.js";
export { currentCall } from "./call.js";
export { file, image, text } from "./content.js";
export { defineTool } from "./define.js";
