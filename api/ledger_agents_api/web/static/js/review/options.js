// A list to choose from, steered by the arrow keys from the element that has the focus.
import { h } from "../dom.js";

let made = 0;

export class Options {
  /** `onPick` is called for a click. */
  constructor(list, owner, onPick) {
    Object.assign(this, { list, owner, onPick, items: [], index: 0 });
    list.onmousedown = (event) => event.preventDefault(); // the focus stays with the owner
  }

  /** Each item is { label, aside, note }, with whatever else its user needs. */
  show(items) {
    this.items = items;
    const option = ({ label, aside, note }, index) => {
      const click = () => {
        this.activate(index);
        this.onPick(items[index]);
      };
      const parts = [
        h("span", {}, label),
        aside && h("span", { class: "number" }, aside),
        note && h("small", {}, note),
      ];
      return h("li", { role: "option", id: `option-${made++}`, click }, ...parts);
    };
    this.list.replaceChildren(...items.map(option));
    this.activate(0);
  }

  get active() {
    return this.items[this.index];
  }

  activate(index) {
    this.list.children[this.index]?.classList.remove("active");
    this.index = Math.max(0, Math.min(index, this.items.length - 1));
    const option = this.list.children[this.index];
    option?.classList.add("active");
    option?.scrollIntoView({ block: "nearest" });
    if (option) this.owner.setAttribute("aria-activedescendant", option.id);
    else this.owner.removeAttribute("aria-activedescendant");
  }

  steer(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    this.activate(this.index + by);
  }
}
