// Watches the static site from inside its page.

/** Milliseconds to a moving picture and to Python's first answer, and bytes before the picture. */
window.loading = (async () => {
  async function until(holds) {
    const player = () => document.querySelector('[data-testid="player"]');
    while (!(player() && holds(player().dataset))) await new Promise(requestAnimationFrame);
    return performance.now();
  }
  const moving = await until(({ epoch }) => epoch > 0);
  const fetched = performance.getEntries().filter(({ responseEnd }) => responseEnd < moving);
  const last = fetched.find(({ name }) => name.endsWith("first.bin")).responseEnd;
  const needed = fetched.filter(({ startTime }) => startTime < last);
  const live = await until(({ live }) => live === "true");
  return [moving, live, needed.reduce((sum, { transferSize }) => sum + transferSize, 0)];
})();

/** From now on, `results` holds each other run that has been on screen at its end. */
window.countResults = (player) => {
  const first = player.dataset.run;
  window.results = new Set();
  new MutationObserver(() => {
    const { run, status } = player.dataset;
    if (status === "finished" && run !== first) window.results.add(run);
  }).observe(player, { attributes: true });
};
