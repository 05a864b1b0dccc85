// The closing of a modal dialog.
import { useLayoutEffect, useRef } from "preact/hooks"

/**
 * Calls onClose once, as the dialog closes. The browser's own "close" event comes later, by when the next dialog may be open.
 * Escape does nothing while it is locked.
 */
export function useDialog(onClose: () => void, locked = false) {
  const ref = useRef<HTMLDialogElement>(null)
  const ended = useRef(false)
  useLayoutEffect(() => () => void (ended.current = true), [])
  function open() {
    if (!ended.current && !ref.current!.open) ref.current!.showModal()
  }
  function close() {
    if (ended.current) return
    ended.current = true
    ref.current?.close()
    onClose()
  }
  const onCancel = (event: Event) => (locked ? event.preventDefault() : close())
  return { open, close, props: { ref, onCancel, onClose: close } }
}
