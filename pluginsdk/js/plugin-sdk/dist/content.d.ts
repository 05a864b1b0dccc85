/** Text that reaches a model, or a terminal, as it is. */
export interface TextContent {
    _content: "text";
    text: string;
}
/** A picture. `data` is base64. */
export interface ImageContent {
    _content: "image";
    mimeType: string;
    data: string;
}
/** A file. It has `text` if it was made from a string, and otherwise `data`, in base64. */
export interface FileContent {
    _content: "file";
    name: string;
    mimeType: string;
    text?: string;
    data?: string;
}
export type Bytes = ArrayBuffer | ArrayBufferView;
/** Marks a string as text, so that it is not quoted and escaped as JSON. */
export declare function text(text: string): TextContent;
/** A picture that a model can see, if it is a PNG, JPEG, GIF or WebP. Any other, such as SVG, travels as a file. */
export declare function image(content: Bytes | string, mimeType: string): ImageContent;
/** A file for the person to keep. `name` has no folder in it. */
export declare function file(name: string, content: Bytes | string, mimeType: string): FileContent;
