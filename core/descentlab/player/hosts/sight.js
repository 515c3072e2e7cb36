// For a view that is one part of a longer page: it does no work while nobody can see it.

/** `start` is called when the view first comes into sight. Returns the observer. */
export function restOutOfSight(view, start) {
  let started = false;
  const observer = new IntersectionObserver((entries) => {
    const seen = entries.at(-1).isIntersecting;
    view.player.rest(!seen);
    if (seen && !started) start();
    started ||= seen;
  });
  observer.observe(view.root);
  return observer;
}
