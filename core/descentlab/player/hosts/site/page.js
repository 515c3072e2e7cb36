// The static site's page. Its query is the whole address: the Lab tells the page from that.
import { LabView } from "../../lab_view.js";
import { BrowserStorage } from "../../storage.js";
import { loadPlotly } from "../loading.js";
import { ADDRESSES, connect, query } from "./python.js";

const view = new LabView({
  address: { query: query() },
  addresses: ADDRESSES,
  plotly: loadPlotly,
  storage: new BrowserStorage((stored) => view.connection.act({ kind: "stored", stored })),
  follow({ history: entries }) {
    for (const { push, query } of entries) {
      history[push ? "pushState" : "replaceState"](null, "", `?${new URLSearchParams(query)}`);
    }
  },
});
addEventListener("popstate", () => view.open({ query: query() }));
document.querySelector("main").append(view.root);
connect(view);
