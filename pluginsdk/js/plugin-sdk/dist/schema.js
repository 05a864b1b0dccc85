// The schemas that defineTool takes, and the types of the values that they describe.
export {};
