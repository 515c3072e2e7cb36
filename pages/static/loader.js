// Streamlit runs this with each batch, and sends it again each time: keep it short.
export default function ({ parentElement: parent, data, setStateValue }) {
  parent.send = (message) => setStateValue("message", message);
  parent.player ??= import(new URL("MOUNT", window.__streamlit.BACKEND_BASE_URL).href).then(
    ({ mount }) => mount(parent, (message) => parent.send(message)),
  );
  parent.player.then((player) => player.receive(data));
  return () => {
    if (parent.isConnected) return; // Streamlit also ends a call that a newer batch overtook
    parent.player?.then((player) => player.destroy());
    parent.player = null;
  };
}
