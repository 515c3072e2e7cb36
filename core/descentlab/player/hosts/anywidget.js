// What anywidget runs. It can import no file, so it gets the player from the kernel, once a page.

const shared = (globalThis[Symbol.for("descentlab")] ??= {});
const newName = () => Math.random().toString(36).slice(2);
const moduleAddress = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

function ask(model, wants) {
  const view = newName();
  return new Promise((resolve) => {
    model.on("msg:custom", function hear(content, buffers) {
      if (content.view !== view) return;
      model.off("msg:custom", hear);
      resolve(new Blob(buffers));
    });
    model.send({ view, wants });
  });
}

/** Each module comes after those that it imports. The last one is the host. */
async function loadPlayer(model) {
  const { modules, style } = JSON.parse(await (await ask(model, "player")).text());
  const addresses = new Map();
  for (const [name, code] of Object.entries(modules)) {
    const linked = code.replace(/(?<=from ")player\/[^"]+/g, (other) => addresses.get(other));
    addresses.set(name, moduleAddress(linked));
  }
  return { style, ...(await import([...addresses.values()].at(-1))) };
}

async function loadPlotly(model) {
  const zipped = (await ask(model, "plotly")).stream();
  const code = await new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).text();
  shared.plotly ??= (async () => {
    const theirs = window.Plotly; // other outputs may count on another version
    await import(moduleAddress(code));
    const ours = window.Plotly;
    window.Plotly = theirs;
    return ours;
  })();
  return shared.plotly;
}

// Only what has arrived is shared, since another widget's kernel may never answer.
async function start(model, el) {
  shared.player ??= await loadPlayer(model);
  let plotly = shared.plotly;
  const { show, style } = shared.player;
  return show({ model, el, style, name: newName(), plotly: () => (plotly ??= loadPlotly(model)) });
}

export default {
  render({ model, el }) {
    el.textContent = "Descent Lab is waiting for the kernel…";
    const started = start(model, el);
    return () => started.then((stop) => stop());
  },
};
