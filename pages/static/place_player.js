// The player is running already: hosts/streamlit.js starts it before Streamlit has loaded.
export default ({ parentElement }) => window.placePlayer(parentElement);
