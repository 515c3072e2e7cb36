// Starts the page's modules, or says why it cannot. Browsers too old for those can still read this.
(function () {
  const notice = document.getElementById("python");
  const script = document.createElement("script");
  const current =
    window.WebAssembly && window.DecompressionStream && CSS.supports("color: light-dark(red, red)");
  script.type = "module";
  script.src = document.currentScript.getAttribute("data-entry");
  script.onerror = function () {
    notice.setAttribute("data-state", "download");
  };
  notice.querySelector("button").onclick = function () {
    location.reload();
  };
  if (!current) notice.setAttribute("data-state", "old");
  else if (location.protocol === "file:") notice.setAttribute("data-state", "file");
  else document.body.appendChild(script);
})();
