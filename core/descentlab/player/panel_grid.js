// Lays out the panels of a view, and keeps those that a new run or view still has.
import { ActivationsPanel, GradientsPanel } from "./panels/depth.js";
import { ConfusionPanel } from "./panels/confusion.js";
import { CurvesPanel } from "./panels/curves.js";
import { element, setAttribute, setChildren } from "./dom.js";
import { FieldPanel, FitPanel } from "./panels/field.js";
import { ImagesPanel, MistakesPanel } from "./panels/gallery.js";
import { DrawingPanel } from "./panels/drawing.js";
import { LinePanel } from "./panels/line.js";
import { NetworkPanel } from "./panels/network.js";
import { PathPanel } from "./panels/path.js";
import { PublishedPanel } from "./panels/published.js";
import { HiddenPanel, PredictedPanel } from "./panels/scatter.js";
import { ScoresPanel } from "./panels/scores.js";
import { SortedWeightsPanel } from "./panels/sorted_weights.js";
import { CalibrationPanel, TradeoffPanel } from "./panels/tradeoff.js";
import { WeightsPanel } from "./panels/weights.js";

const KINDS = {
  activations: ActivationsPanel,
  calibration: CalibrationPanel,
  confusion: ConfusionPanel,
  curves: CurvesPanel,
  field: FieldPanel,
  drawing: DrawingPanel,
  fit: FitPanel,
  line: LinePanel,
  gradients: GradientsPanel,
  hidden: HiddenPanel,
  images: ImagesPanel,
  mistakes: MistakesPanel,
  network: NetworkPanel,
  path: PathPanel,
  predicted: PredictedPanel,
  published: PublishedPanel,
  scores: ScoresPanel,
  "sorted-weights": SortedWeightsPanel,
  tradeoff: TradeoffPanel,
  weights: WeightsPanel,
};

export class PanelGrid {
  panels = new Map();
  places = {
    main: element("div", { class: "dl-main" }),
    side: element("div", { class: "dl-side" }),
  };
  node = element("div", { class: "dl-stage" }, this.places.main, this.places.side);

  constructor(player) {
    this.player = player;
  }

  arrange(wanted, newRun) {
    const kept = new Map();
    const nodes = { main: [], side: [] };
    for (const { part, place, lane, named } of wanted) {
      const spec = this.player.parts.get(part);
      const id = `${spec.kind} ${spec.title} ${lane} ${named}`;
      const panel = this.panels.get(id) ?? new KINDS[spec.kind](this.player, lane, named);
      if (panel.spec !== spec || newRun) panel.configure(spec);
      kept.set(id, panel);
      nodes[place].push(panel.node);
    }
    for (const [id, panel] of this.panels) if (!kept.has(id)) panel.destroy();
    this.panels = kept;
    for (const [place, holder] of Object.entries(this.places)) {
      setChildren(holder, nodes[place]);
      setAttribute(holder, "data-count", nodes[place].length);
    }
    setAttribute(
      this.node,
      "data-race",
      wanted.some(({ named }) => named),
    );
  }

  reconfigure() {
    for (const panel of this.panels.values()) panel.configure(panel.spec);
  }

  /** Draws all panels but one again, for something that the pointer does in that one. */
  redrawAround(source) {
    for (const panel of this.panels.values()) if (panel !== source) panel.redraw();
  }

  ghost() {
    return [...this.panels.values()].find((panel) => panel.spec.ghost)?.asGhost() ?? null;
  }

  /** `due` says for each place whether its panels get this frame. */
  draw(moment, due) {
    for (const panel of this.panels.values()) {
      const place = panel.node.parentNode === this.places.main ? "main" : "side";
      if (due[place] || panel.showsModel) panel.show(moment);
    }
  }
}
