// Makes elements. Strings become text, never markup.

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export function button(text, onclick, label) {
  return element("button", { type: "button", onclick, "aria-label": label, title: label }, text);
}

export function select(label, choices, value, onchange) {
  const made = element("select", { "aria-label": label, title: label });
  setChoices(made, choices, value);
  made.onchange = () => onchange(made.value);
  return made;
}

export function setChoices(menu, choices, value) {
  const offered = Array.from(menu.options, (option) => [option.value, option.textContent]);
  if (JSON.stringify(offered) !== JSON.stringify(choices.map((choice) => choice.map(String)))) {
    menu.replaceChildren(...choices.map(([id, text]) => element("option", { value: id }, text)));
  }
  if (menu.value !== String(value)) menu.value = value;
}

export function checkbox(label, checked, onchange) {
  const box = element("input", { type: "checkbox", onchange: () => onchange(box.checked) });
  box.checked = checked;
  return element("label", {}, box, label);
}

/** Touches the page only if the text differs, since each write costs a layout. */
export function setText(node, text) {
  if (node.textContent === text) return;
  if (node.firstChild) node.firstChild.nodeValue = text;
  else node.textContent = text;
}

/** Without a value, the attribute is removed. */
export function setAttribute(node, name, value) {
  if (value === undefined || value === null) node.removeAttribute(name);
  else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

/** Moves no element that is in its place already, since a move takes away the focus. */
export function setChildren(holder, children) {
  for (const child of [...holder.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, i) => {
    if (holder.children[i] !== child) holder.insertBefore(child, holder.children[i] ?? null);
  });
}

/** `contents` is a Blob, or a data: address. */
export function saveFile(name, contents) {
  const href = contents instanceof Blob ? URL.createObjectURL(contents) : contents;
  element("a", { href, download: name }).click();
}
