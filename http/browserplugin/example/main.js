import { lengthOf } from "./lib/length.js";

/**
 * @typedef {import("./lib/length.js").Entity} Entity
 * @typedef {object} PluginApi The methods that this plugin needs its host page to answer.
 * @property {{ getSelection(): Promise<Entity[]>, onSelectionChanged(handler: (selection: Entity[]) => void): () => void }} model
 * @property {{ getConfig(): Promise<{ units?: "mm" | "in", decimals?: number }> }} host
 */

/** @type {HTMLElement} */
let root;
let unsubscribe = () => {};

/** @param {{ pluginApi: PluginApi, pluginRoot: HTMLElement }} context */
export async function activate({ pluginApi, pluginRoot }) {
  root = pluginRoot;
  const { units = "mm", decimals = 2 } = await pluginApi.host.getConfig();

  /** @param {Entity[]} selection */
  function show(selection) {
    const lengths = selection.map(lengthOf).filter((length) => length !== undefined);
    const total = lengths.reduce((sum, length) => sum + length, 0) / (units === "in" ? 25.4 : 1);
    root.textContent = `${total.toFixed(decimals)} ${units} in ${lengths.length} of ${selection.length} selected`;
  }
  show(await pluginApi.model.getSelection());
  unsubscribe = pluginApi.model.onSelectionChanged(show);
}

// The host page calls this as the method "report.text".
export const report = { text: () => root.textContent };

export function deactivate() {
  unsubscribe();
  root.replaceChildren();
}
