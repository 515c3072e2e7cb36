// The sentence under the charts about a run in trouble, with the button that tries a remedy.
import { button, element, setAttribute, setText } from "./dom.js";

export class Finding {
  #shown = {};

  /** `tryRemedy` gets the fields to change. */
  constructor(tryRemedy) {
    this.sentence = element("span", { role: "status" });
    this.remedy = button("", () => tryRemedy(this.#shown.fields));
    this.node = element("div", { class: "dl-finding" }, this.sentence, this.remedy);
  }

  draw({ reel, frame, status, hidden }) {
    this.#shown = reel.findings.findLast(({ tick }) => tick <= frame.tick) ?? {};
    const { sentence, remedy, kind } = this.#shown;
    let otherwise = "";
    if (status === "finished") otherwise = reel.end.note;
    if (status === "paused" && hidden) otherwise = "Training to the end…";
    setText(this.sentence, sentence ?? otherwise);
    setText(this.remedy, remedy ?? "");
    this.remedy.toggleAttribute("hidden", !(remedy && reel.show.powers.settings));
    setAttribute(this.node, "data-kind", kind ?? "");
  }
}
