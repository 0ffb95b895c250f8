import { useEffect, useEffectEvent } from "react";

/** Calls the action for a key such as "a" or "mod+shift+z", unless a dialog is open. While the
 * user types in a field, only mod+s and mod+enter count. */
export function useShortcuts(
  actions: Record<string, (() => void) | undefined>,
  applies = () => true,
): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const modifiers = `${event.ctrlKey || event.metaKey ? "mod+" : ""}${event.shiftKey ? "shift+" : ""}`;
    const name = modifiers + String(event.key).toLowerCase();
    const isTyping = (event.target as Element).closest(
      "input:not([type=checkbox]), select, [contenteditable]",
    );
    if (isTyping && name !== "mod+s" && name !== "mod+enter") return;
    if (!actions[name] || event.altKey || event.defaultPrevented) return;
    if (document.querySelector("dialog[open]") || !applies()) return;
    event.preventDefault();
    actions[name]();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
