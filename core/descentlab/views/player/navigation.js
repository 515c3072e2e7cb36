// Mends how Streamlit goes from page to page. Every page loads it, with or without a player.

// Streamlit leaves several entries in the history for one change of page: it clears the query,
// changes the path and writes the new link, in any order. As one entry, Back takes a single press.
const SETTLING_MS = 1000;
const push = history.pushState.bind(history);
let cleared = { path: "", until: 0 };

history.pushState = (state, title, url) => {
  const { pathname, search } = new URL(url, location.href);
  const samePage = pathname === location.pathname;
  const leaving = cleared.path === location.pathname && performance.now() < cleared.until;
  if (leaving || (samePage && !location.search)) return history.replaceState(state, title, url);
  if (samePage && !search) cleared = { path: pathname, until: performance.now() + SETTLING_MS };
  push(state, title, url);
};

// On a phone the sidebar holds the pages' links, and would stay open over the new page.
addEventListener("click", ({ target }) => {
  if (!target.closest?.('[data-testid="stSidebarNavLink"]')) return;
  document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
});
