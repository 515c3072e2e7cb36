// Dragging a mark inside a panel, with a mouse or a finger.

const SLOP = 3; // pixels that a click may move

/**
 * `grab(place, event)` returns what lies under the pointer, or null to leave the event alone.
 * `move(grabbed, place, held)` follows the drag, and `click(grabbed, place)` is for no drag at all.
 * A finger that has grabbed something does not scroll the page, unless `scrolls` is set.
 */
export function dragging(panel, { grab, move, click, scrolls = false }) {
  const { body } = panel;
  let drag = null;
  const press = (event) => {
    const onControl = event.target.closest("button, form, .dl-brush");
    const place = panel.placeOf(event);
    const grabbed = !onControl && !event.button && panel.player.playback && grab(place, event);
    if (!grabbed) return;
    drag = { grabbed, from: place, place, moved: false };
    event.preventDefault(); // or Plotly would start to zoom
    body.setPointerCapture(event.pointerId);
  };
  const follow = (event) => {
    if (!drag) return;
    const place = (drag.place = panel.placeOf(event));
    drag.moved ||= Math.hypot(place.x - drag.from.x, place.y - drag.from.y) > SLOP;
    if (drag.moved) move(drag.grabbed, place, true);
  };
  const end = ({ type }) => {
    if (drag?.moved) move(drag.grabbed, drag.place, false);
    else if (drag && type === "pointerup") click?.(drag.grabbed, drag.place);
    drag = null;
  };
  body.addEventListener("pointerdown", press, { capture: true });
  body.addEventListener("pointermove", follow);
  body.addEventListener("pointerup", end);
  body.addEventListener("pointercancel", end);
  const holdStill = (event) => drag && !scrolls && event.preventDefault();
  body.addEventListener("touchstart", holdStill, { capture: true, passive: false });
}
