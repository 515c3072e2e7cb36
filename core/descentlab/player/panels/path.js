// Each run's path over the contours of the objective.
import { number } from "../format.js";
import { Plot } from "./plot.js";

export class PathPanel extends Plot {
  #place(rows, lane) {
    const { parameters } = this.player.reel.show.lanes[lane].columns;
    return this.spec.pair.map((index) => rows[lane][parameters + index]);
  }

  paint(context, row, { frame }) {
    const { reel } = this.player;
    const { x, y } = this.scales();
    const last = reel.indexAt(frame.tick);
    this.clip(context);
    frame.rows.forEach((_, lane) => {
      context.fillStyle = context.strokeStyle = this.palette.classColor(lane);
      context.beginPath();
      let [px, py] = [Infinity, Infinity];
      for (let index = 0; index <= last; index++) {
        const [across, up] = this.#place(reel.frames[index].rows, lane);
        if (index < last && Math.abs(x(across) - px) + Math.abs(y(up) - py) < 2) continue;
        context.lineTo((px = x(across)), (py = y(up)));
      }
      Object.assign(context, { lineWidth: 2, lineJoin: "bevel" });
      context.stroke();
      context.beginPath();
      context.arc(px, py, 6, 0, 2 * Math.PI);
      context.fill();
    });
  }

  summary(row, { frame }) {
    const places = frame.rows.map((_, lane) =>
      this.#place(frame.rows, lane)
        .map((value) => number(value))
        .join(", "),
    );
    return `the path has reached ${places.join("; ")}.`;
  }
}
