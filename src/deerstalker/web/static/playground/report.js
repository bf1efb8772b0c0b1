// The odds: running the script, and showing its report or what stopped it.

import {ask, make, oneAtATime, RETRY_MS} from "./common.js";
import {narrow, swept} from "./controls.js";
import * as editor from "./editor.js";

// Aborting a run costs its worker a restart, so a quick one is left to finish.
const PATIENCE_MS = 600, OFFER_MS = 200;
const phone = matchMedia("(max-width: 34rem)");
const [report, message, printed, overlay, bare, views] =
  ["report", "message", "printed", "overlay", "bare", "views"].map((id) => document.getElementById(id));
const pane = report.closest(".odds"), scroller = report.parentElement;
let revealing = false, hadFractions = false, retry;
let charted = false;  // until there is a chart, a phone can use the report that came with the page

/** What to ask the server, for the script and the view as they stand. */
export function request() {
  const {view, figures, compare, dialect} = views.elements;
  return {
    source: editor.source(), view: view.value, fractions: figures.value === "fraction", compare: compare.checked,
    sweep: Object.fromEntries(swept), dialect: dialect.value || null,
  };
}

/** Have the next report scroll to its results, if none are in sight. */
export function reveal() {
  revealing = true;
}

export function clear() {
  report.replaceChildren();
}

export function rewind() {
  scroller.scrollTop = 0;
}

export const run = oneAtATime(async (signal) => {
  const asked = request(), narrowCharts = charted && phone.matches;
  clearTimeout(retry);
  pane.ariaBusy = true;
  const answer = await ask("report", {...asked, narrow: narrowCharts}, signal).catch((error) => ({problem: error, printed: ""}));
  pane.ariaBusy = false;
  // An outdated report is still a step along the way, as a slider moves. An outdated complaint is not.
  if (signal.aborted || (isOutdated(asked) ? answer.problem : narrow(answer.scope))) return;
  present(asked, answer);
  charted ||= !!report.querySelector(".chart");
  if (charted && phone.matches && !narrowCharts) run();
}, PATIENCE_MS);

const isOutdated = (asked) => JSON.stringify(asked) !== JSON.stringify(request());

function present(asked, answer) {
  // While a name is being chosen, it is no news that the line is unfinished.
  if (answer.problem && editor.isOffering()) {
    retry = setTimeout(() => isOutdated(asked) || present(asked, answer), OFFER_MS);
    return;
  }
  if (answer.problem?.passing) retry = setTimeout(run, RETRY_MS);
  editor.mark(answer.problem);
  complain(answer.problem);
  printed.hidden = !answer.printed;
  printed.lastChild.textContent = answer.printed;
  if (!answer.problem) draw(answer, asked);
}

phone.addEventListener("change", () => charted && run());

function complain(problem) {
  message.hidden = !problem;
  report.inert = !!problem;
  if (!problem) return;
  message.className = `notice ${problem.kind === "error" ? "bad" : "warn"}`;
  if (problem.kind !== "error") {
    message.textContent = problem.passing ? problem.message.replace(/( Try again.*)?$/, " Trying again…") : problem.message;
    return;
  }
  const onclick = () => {
    document.getElementById("panes").elements.pane.value = "script";
    editor.goTo(problem);
  };
  const link = make("button", {type: "button", className: "quiet", onclick}, `Go to line ${problem.line + 1}`);
  message.replaceChildren(problem.message, link);
}

function draw({html, empty, literate, rolls = 0}, {fractions}) {
  const folds = [...report.querySelectorAll("details")].map(({open}) => open);
  report.innerHTML = html;  // the server has sanitised it, and the page's policy runs no script in it
  const fresh = report.querySelectorAll("details");
  if (fresh.length === folds.length) fresh.forEach((details, i) => { details.open = folds[i]; });
  // A chart has no fractions, so whoever asks for them is shown its table.
  if (fractions && !hadFractions) report.querySelectorAll("figure details").forEach((details) => { details.open = true; });
  hadFractions = fractions;
  if (empty) report.append(make("p", {className: "empty"}, 'No results yet. Add a line such as output("two dice", 2d6).'));
  [overlay.hidden, bare.hidden] = [rolls < 2, !literate];
  if (revealing) showResults();
  revealing = false;
}

function showResults() {
  const view = scroller.getBoundingClientRect(), ENOUGH = 120;
  if (!view.height) return;  // a narrow screen is showing the script
  const boxes = [...report.querySelectorAll("figure")].map((figure) => figure.getBoundingClientRect());
  if (boxes.length && !boxes.some(({top, bottom}) => top < view.bottom - ENOUGH && bottom > view.top + ENOUGH)) {
    scroller.scrollTop += boxes[0].top - view.top - 16;
  }
}
