// What Page asks of a document. Each function that a test waits on gives null until it is satisfied.
({
  point(selector, label) {
    const element = [...document.querySelectorAll(selector)].find((element) => !label || element.textContent === label)
    if (!element || element.disabled) return null
    element.scrollIntoView({ block: "nearest" })
    const { left, top, width, height } = element.getBoundingClientRect()
    const [x, y] = [Math.round(left + width / 2), Math.round(top + height / 2)]
    return element.contains(document.elementFromPoint(x, y)) ? { x, y } : null
  },
  focus(selector, selectAll) {
    const element = document.querySelector(selector)
    element?.focus()
    if (selectAll) element?.select()
    return element && true
  },
  shows: (selector, text) => [...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text)) || null,
  count: (selector, count) => document.querySelectorAll(selector).length === count || null,
  holds: (selector, value) => document.querySelector(selector)?.value === value || null,
  isInView(selector) {
    const element = document.querySelector(selector)
    const box = element?.getBoundingClientRect()
    return element?.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2)) || null
  },
  property: (selector, name) => document.querySelector(selector)?.[name] ?? null,
  scrollToTop(selector) {
    const element = document.querySelector(selector)
    if (!element || element.scrollHeight <= element.clientHeight) return null
    element.scrollTop = 0
    element.dispatchEvent(new Event("scroll"))
    return true
  },
  address: () => location.href,
})
