// What the panels' axes and the Lab's whole charts share in their use of Plotly.

// A finger that drags over a chart scrolls the page.
export const DRAG_MODE = matchMedia("(pointer: coarse)").matches ? false : "zoom";

let queue = Promise.resolve();
const afterFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** Plotly takes longer than a frame, so one chart is drawn between two frames, after the picture. */
export function turnToPlot() {
  return (queue = queue.then(afterFrame));
}
