let config
export const activate = (ctx) => { config = ctx.config }
export const aiTools = { config: () => config }
