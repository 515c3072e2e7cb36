// Watches the player from inside the page, with the page's own clock.
const root = () => document.querySelector('[data-testid="player"]');
const refresh = () => new Promise(requestAnimationFrame);

window.probe = {
  /** Distinct frames a second, epochs a second and (if asked) frames with an empty field. */
  async watch(seconds, lookForBlanks) {
    await refresh();
    const started = performance.now();
    const first = Number(root().dataset.epoch);
    let [frames, blanks, epoch] = [0, 0, first];
    while (performance.now() < started + 1000 * seconds && root().dataset.status === "playing") {
      await refresh();
      frames += epoch !== (epoch = Number(root().dataset.epoch));
      if (lookForBlanks) {
        const canvas = document.querySelector('[data-testid="field"] canvas');
        const middle = [canvas.width / 2, canvas.height / 2, 1, 1];
        blanks += !canvas.getContext("2d").getImageData(...middle).data[3];
      }
    }
    const elapsed = (performance.now() - started) / 1000;
    return { fps: frames / elapsed, epochs: (epoch - first) / elapsed, blanks };
  },

  /** `probe.took` gives the milliseconds from the next `event` until `done()` holds on screen. */
  time(event, done) {
    this.took = new Promise((resolve, reject) => {
      const state = () => `${document.activeElement.ariaValueText} at ${location.href}`;
      setTimeout(() => reject(new Error(`no answer to ${event}: ${done}; ${state()}`)), 20000);
      const start = async ({ timeStamp }) => {
        do await refresh();
        while (!done());
        setTimeout(() => resolve(performance.now() - timeStamp));
      };
      addEventListener(event, start, { once: true, capture: true });
    });
  },

  timeCut() {
    const cut = document.querySelector('[data-testid="cut"]');
    const old = cut.ariaValueNow;
    this.time("pointermove", () => cut.ariaValueNow !== old);
  },

  timeNewRun(event) {
    const old = root().dataset.run;
    this.time(event, () => root().dataset.run !== old);
  },
};

(async () => {
  while (!root()?.dataset.epoch) await refresh();
  window.probe.firstPicture = performance.now();
  while (!document.querySelector(".dl-chart .xtick")) await refresh();
  window.probe.firstChart = performance.now();
})();
