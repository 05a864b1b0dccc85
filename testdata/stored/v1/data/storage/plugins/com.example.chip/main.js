export const activate = ({ pluginRoot }) => pluginRoot.append("Hello")
