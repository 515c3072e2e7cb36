// Puts a player into a page that a server has sent, with the style and Plotly from beside this file.
import { element } from "./dom.js";
import { Player } from "./player.js";

function load(tag, attributes) {
  return new Promise((onload, onerror) =>
    document.head.append(element(tag, { ...attributes, onload, onerror })),
  );
}

const beside = (name) => new URL(name, import.meta.url).href;
export const styled = load("link", { rel: "stylesheet", href: beside("player.css") });
// Streamlit sets window.Plotly too, so take ours the moment that it is there.
export const plotly = load("script", { src: beside("plotly.min.js") }).then(() => window.Plotly);

export async function mount(parent, send) {
  await styled;
  return new Player(parent, plotly, send);
}
