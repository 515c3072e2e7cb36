// The static site's player alone, in a frame of another page. It writes no history or storage.
import { LabView } from "../../lab_view.js";
import { loadPlotly } from "../loading.js";
import { restOutOfSight } from "../sight.js";
import { ADDRESSES, connect, query } from "./python.js";

const address = { page: "embed", query: query() };
const view = new LabView({ address, addresses: ADDRESSES, plotly: loadPlotly });
document.querySelector("main").append(view.root);
restOutOfSight(view, () => connect(view));
