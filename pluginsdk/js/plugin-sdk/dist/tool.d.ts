export { AccessError, folders, hosts, secrets, storage, type FileInfo, type Folder, type ToolStorage } from "./access.js";
export { currentCall, type Call } from "./call.js";
export { file, image, text, type Bytes, type FileContent, type ImageContent, type TextContent } from "./content.js";
export { defineTool, type Failure, type ToolDefinition } from "./define.js";
export type { Infer, JsonSchema, Schema, StandardSchema } from "./schema.js";
