// The player alone, in a frame of another page. It writes no address, history or storage.
import { LabView } from "../lab_view.js";
import { loadPlotly } from "./loading.js";
import { restOutOfSight } from "./sight.js";
import { connect } from "./socket.js";

const query = Object.fromEntries(new URLSearchParams(location.search));
const view = new LabView({ address: { page: "embed", query }, plotly: loadPlotly });
document.querySelector("main").append(view.root);
restOutOfSight(view, () => connect(view, new URL("lab", location.href).href));
