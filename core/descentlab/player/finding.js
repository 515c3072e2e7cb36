// The sentence under the charts about a run in trouble, with the button that tries a remedy.
import { button, element, setAttribute, setText } from "./dom.js";

export class Finding {
  #refusal = element("p", { class: "dl-alert", role: "alert" });

  constructor(tryRemedy) {
    this.sentence = element("span", { role: "status" });
    this.remedy = Object.assign(button("", tryRemedy), { hidden: true });
    const parts = [this.sentence, this.remedy];
    this.node = element("div", { class: "dl-finding", "data-kind": "" }, ...parts);
  }

  /** Says why a click in a chart changed nothing, or stops saying so. */
  refuse(reason) {
    setText(this.#refusal, reason ?? "");
    if (reason) this.node.prepend(this.#refusal);
    else this.#refusal.remove();
  }

  draw({ reel, frame, status, hidden }) {
    const { sentence, remedy, kind } =
      reel.findings.findLast(({ tick }) => tick <= frame.tick) ?? {};
    let otherwise = "";
    if (status === "finished") otherwise = reel.end.note;
    if (status === "paused" && hidden) otherwise = "Training to the end…";
    setText(this.sentence, sentence ?? otherwise);
    setText(this.remedy, remedy ?? "");
    this.remedy.toggleAttribute("hidden", !(remedy && reel.show.permissions.settings));
    setAttribute(this.node, "data-kind", kind ?? "");
  }
}
