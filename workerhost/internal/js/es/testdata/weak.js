const held = {};
const finalized = [];
const registry = new FinalizationRegistry((name) => finalized.push(name));
const refs = (() => {
  const dropped = {};
  registry.register(dropped, "dropped");
  registry.register({}, "unregistered", held);
  registry.unregister(held);
  return [new WeakRef(held), new WeakRef(dropped)];
})();
const nextTask = () => new Promise((resolve) => setTimeout(resolve, 0, true));

export const aiTools = {
  nextTask,
  alive: () => refs.map((ref) => ref.deref() !== undefined),
  async finalized() {
    for (let i = 0; i < 100; i++) registry.register(held, "held");
    await nextTask();
    return finalized;
  },
};
