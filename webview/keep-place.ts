/**
 * Runs an update without moving the reader. The browser anchors scrolling at the top of the view, so results that
 * arrive between there and the focused element would push it out of sight; and an element that changes its place in a
 * ranking drops the focus on its way.
 */
export function keepingPlace(update: () => void): void {
  const focused = document.activeElement;
  const before = focused?.getBoundingClientRect();
  update();
  if (!before || !(focused instanceof HTMLElement) || focused === document.body) return;
  if (!focused.isConnected || !document.hasFocus()) return;
  if (document.activeElement !== focused) focused.focus({ preventScroll: true });
  const wasInSight = before.bottom > 0 && before.top < window.innerHeight;
  if (wasInSight) window.scrollBy(0, focused.getBoundingClientRect().top - before.top);
}
