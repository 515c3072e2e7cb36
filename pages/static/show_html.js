// `data` comes from lessons/markup.py, which lets none of an author's own HTML through.
export default ({ data, parentElement }) => {
  const words = parentElement.querySelector(".dl-markup") ?? document.createElement("div");
  words.className = "dl-markup lesson-preview";
  words.innerHTML = data;
  parentElement.append(words);
};
