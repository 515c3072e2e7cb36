// Mends how Streamlit goes from page to page. Every page loads it, with or without a player.

// For one change of page Streamlit may clear the query, change the path and write the new link, in
// any order, so an address on the way can hold one page's link under another's path. Each thing
// that the visitor does therefore gets one entry in the history, which later writes replace.
const push = history.pushState.bind(history);
let acted = false;

for (const type of ["pointerup", "click", "keydown", "input", "drop"]) {
  addEventListener(type, () => (acted = true), { capture: true });
}
addEventListener("popstate", () => (acted = false));

history.pushState = (...entry) => {
  if (acted) push(...entry);
  else history.replaceState(...entry);
  acted = false;
};

// On a phone the sidebar holds the pages' links, and would stay open over the new page.
addEventListener("click", ({ target }) => {
  if (!target.closest?.('[data-testid="stSidebarNavLink"]')) return;
  document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
});
