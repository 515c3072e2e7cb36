// Loads Plotly from beside the player's files, when it is first needed.

let library = null;

export function loadPlotly() {
  library ??= new Promise((onload, onerror) => {
    const src = new URL("../plotly.min.js", import.meta.url).href;
    const script = Object.assign(document.createElement("script"), { src, onload, onerror });
    // Reading it holds the page up for a moment, so the first picture goes first.
    requestAnimationFrame(() => setTimeout(() => document.head.append(script)));
  }).then(() => window.Plotly); // at once, because Streamlit sets window.Plotly too
  return library;
}
