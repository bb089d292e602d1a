// The two sides of the studio: the rules and the game.
import { $ } from "../../table/page/dom.js";

/** On a narrow screen only one side shows at a time. */
export function showPane(name) {
  document.body.dataset.pane = name;
  for (const button of $("panes").children) button.ariaPressed = button.dataset.pane === name;
}
