// Streamlit goes to a page's bare address, and then pushes the page's own link on top of it. As
// one entry, the back button returns to the page before with a single press.
const push = history.pushState.bind(history);

history.pushState = (state, title, url) => {
  const fillsIn = !location.search && new URL(url, location.href).pathname === location.pathname;
  return fillsIn ? history.replaceState(state, title, url) : push(state, title, url);
};
