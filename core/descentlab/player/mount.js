// Puts a player into a page that a server has sent, with the style and Plotly from beside this file.
// It imports nothing up front, so that Plotly, which takes longest, starts to load first.

function load(tag, properties) {
  return new Promise((onload, onerror) =>
    document.head.append(
      Object.assign(document.createElement(tag), properties, { onload, onerror }),
    ),
  );
}

const beside = (name) => new URL(name, import.meta.url).href;
// Streamlit sets window.Plotly too, so take ours the moment that it is there.
export const plotly = load("script", { src: beside("plotly.min.js") }).then(() => window.Plotly);
export const styled = load("link", { rel: "stylesheet", href: beside("player.css") });

export async function mount(parent, send) {
  const [{ Player }] = await Promise.all([import("./player.js"), styled]);
  return new Player(parent, plotly, send);
}
