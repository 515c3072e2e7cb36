// The Lab inside the Streamlit app. Streamlit chooses the page, and the Lab writes the address.
import { LabView } from "../lab_view.js";
import { BrowserStorage } from "../storage.js";
import { loadPlotly } from "./loading.js";
import { TOKEN, connect } from "./socket.js";

const BASE = new URL(".", location.href);
const STREAMLIT_KEYS = ["embed", "embed_options"];
const push = history.pushState.bind(history);
const replace = history.replaceState.bind(history);
let streamlitIsBehind = false;
let streamlitLeads = false; // the visitor's latest move was on Streamlit's part of the page
let reminded = ""; // the address of which Streamlit was last told a second time

// Streamlit runs the page in the address when it hears of a move in the history.
const tellStreamlit = () => dispatchEvent(new PopStateEvent("popstate"));

const pageOf = (link) => new URL(link, location.href).pathname.slice(BASE.pathname.length);

function address() {
  const query = new URLSearchParams(location.search);
  STREAMLIT_KEYS.forEach((key) => query.delete(key));
  return { page: pageOf(location.href), query: Object.fromEntries(query) };
}

function url({ page, query = {} }) {
  const kept = [...new URLSearchParams(location.search)].filter(([key]) =>
    STREAMLIT_KEYS.includes(key),
  );
  const search = new URLSearchParams([...Object.entries(query), ...kept]);
  return Object.assign(new URL(page, BASE), { search });
}

// Streamlit calls this once as it starts. Safari has it only from 18.4, and Firefox from 131.
Object.getPrototypeOf(Object.getPrototypeOf([].keys())).toArray ??= function () {
  return [...this];
};

const view = new LabView({
  address: address(),
  addresses: { base: BASE.href },
  plotly: loadPlotly,
  storage: new BrowserStorage((stored) => view.connection.act({ kind: "stored", stored })),
  follow({ history: entries, presenting }) {
    document.documentElement.toggleAttribute("data-presenting", presenting);
    for (const entry of entries) {
      if (entry.page !== address().page) [streamlitIsBehind, streamlitLeads] = [true, false];
      (entry.push ? push : replace)(null, "", url(entry));
    }
    if (streamlitIsBehind) tellStreamlit();
    streamlitIsBehind = false;
  },
});

// After Back, Streamlit's page must wait until the Lab has read the address.
addEventListener("popstate", (event) => {
  if (!event.isTrusted) return;
  event.stopImmediatePropagation();
  [streamlitIsBehind, streamlitLeads] = [true, false];
  view.open(address());
});

for (const type of ["click", "keydown"]) {
  const note = ({ target }) => (streamlitLeads ||= !view.root.contains(target));
  addEventListener(type, note, { capture: true });
}

function turnTo(page) {
  if (page === address().page) return;
  push(null, "", url({ page }));
  view.open(address());
}

// Of what Streamlit writes into the address, only a change of page that the visitor asked it for
// counts. After quick moves in the history, it would put back a page that it was late in showing.
history.pushState = history.replaceState = (state, title, wanted = "") => {
  const page = pageOf(wanted);
  if (streamlitLeads) turnTo(page);
  else if (page !== address().page && !streamlitIsBehind && reminded !== location.href) {
    reminded = location.href; // once only, since it may not know the page at all
    setTimeout(tellStreamlit); // while it was starting, it did not hear of the move
  }
};

// Streamlit's own socket carries the token too, which is how its pages find the same Lab.
window.WebSocket = class extends WebSocket {
  constructor(target, protocols = []) {
    super(target, protocols[0] === "streamlit" ? [...protocols, TOKEN] : protocols);
  }
};

function followLink({ target, ctrlKey, metaKey, shiftKey, altKey }) {
  const link = target.closest?.('[data-testid="stTopNavLink"], [data-testid="stSidebarNavLink"]');
  if (!link || ctrlKey || metaKey || shiftKey || altKey) return; // those may open a new tab
  // The Lab need not wait for Streamlit, unless that has yet to pass on what was typed in a form.
  if (view.root.closest('[data-testid="stMain"]')) turnTo(pageOf(link.href));
  // On a phone the sidebar holds the pages' links, and would stay open over the new page.
  if (link.dataset.testid === "stSidebarNavLink") setTimeout(closeSidebar);
}
const closeSidebar = () =>
  document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
addEventListener("click", followLink, { capture: true });

// The view plays over the page while Streamlit starts, and then moves into its place there.
const early = document.body.appendChild(document.createElement("div"));
early.id = "dl-early";
early.append(view.root);
window.placePlayer = (parent) => {
  if (view.root.parentNode === parent) return;
  // Unlike append, moveBefore keeps the focus, and a slider under the finger.
  if (parent.moveBefore && parent.isConnected && view.root.isConnected) {
    parent.moveBefore(view.root, null);
  } else parent.append(view.root);
  early.remove();
  view.player.retheme();
};

connect(view, new URL("lab", BASE).href);
