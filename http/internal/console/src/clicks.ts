// One gesture presses one button. The first click of a double click often puts
// another button under the pointer: the next approval, the next row's switch, Stop.

const withinMs = 600
const withinPixels = 16

let last: { x: number; y: number; time: number; target: Element | null } | undefined

function isRepeat(event: MouseEvent, button: Element) {
  if (event.detail > 1) return true
  // Two taps of a finger, or of a pointer that slipped, each count as a first click.
  return !!last && event.timeStamp - last.time < withinMs && Math.hypot(event.clientX - last.x, event.clientY - last.y) < withinPixels &&
    (button !== last.target || button.matches("[role=switch]"))
}

/** A button that is meant to be pressed again and again opts out with data-repeats. */
export function ignoreRepeatedClicks() {
  addEventListener("keydown", () => (last = undefined), true)
  addEventListener("click", (event) => {
    if (event.detail === 0) return // a key pressed it
    const button = (event.target as Element).closest("button")
    if (button && isRepeat(event, button) && !button.hasAttribute("data-repeats")) {
      event.preventDefault()
      event.stopPropagation()
    } else {
      last = { x: event.clientX, y: event.clientY, time: event.timeStamp, target: button }
    }
  }, true)
}
