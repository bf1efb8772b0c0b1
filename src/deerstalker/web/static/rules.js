// The form of rules, without leaving the page: a sample that follows the typing, files, and a trial that carries
// itself on. The server does each thing just as it does without scripts, and its answer is copied into the form.
import {morph} from "./morph.js";

const PAUSE_MS = 350, BUSY_MS = 2000, PATIENCE_MS = 20000, MAX_FILE_BYTES = 200000;
const theForm = () => document.getElementById("deck")?.form;
const parts = (within) => [...within.querySelectorAll("[data-part]")];
// `edits` tells whether an answer is still about what the form holds.
let edits = 0, timer, copying = false, queue = Promise.resolve(), pressed = false;

function tell(part, words, className = "notice bad") {
  theForm().querySelectorAll(".passing").forEach((notice) => notice.remove());
  const notice = Object.assign(document.createElement("p"), {className: `${className} passing`, role: "status"});
  notice.append(words);
  document.getElementById(part).append(notice);
}

/** Make the form's fields hold what these do, and have them kept as drafts. */
function copy(values, form) {
  copying = true;
  for (const [name, value] of values) {
    const field = form.elements[name], held = field?.type === "checkbox" ? "checked" : "value";
    if (!field || String(field[held]).trim() === String(value).trim()) continue;
    field[held] = value;
    field.dispatchEvent(new Event("input", {bubbles: true}));
  }
  copying = false;
}

function show(page, form) {
  const fields = [...page.querySelectorAll(":is([data-part], [data-settings]) [name]:not(button, [type=hidden])")];
  const values = fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
  for (const fresh of parts(page)) {
    const old = document.getElementById(fresh.id);
    delete old.dataset.own;
    morph(old, fresh);
    old.dataset.own = "";
  }
  copy(values, form);
  // A row that was added or removed is a draft too, and a draft for a row that has moved must follow it.
  copying = true;
  form.querySelectorAll(".cards textarea").forEach((row) => row.dispatchEvent(new Event("input", {bubbles: true})));
  copying = false;
}

async function request(does, part, extra = {}) {
  const form = theForm(), asked = edits, body = new URLSearchParams(new FormData(form));
  for (const [name, value] of Object.entries({...extra, _do: does})) body.set(name, value);
  let answer;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);  // every later press waits behind this one
    const response = await fetch(form.getAttribute("action") ?? "", {method: "POST", body, headers: {"X-Live": "1"}, signal});
    if (response.headers.has("Content-Disposition")) {
      const href = URL.createObjectURL(await response.blob());
      return Object.assign(document.createElement("a"), {href, download: "rules.json"}).click();
    }
    answer = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    const then = does === "try" ? "Press the button again to carry on." : "What you typed is still here.";
    return tell(part, `The server did not answer. ${then}`);
  }
  if (!parts(answer).length) return tell(part, answer.querySelector("[role=alert]")?.textContent ?? "Try again shortly.");
  if (asked !== edits) return request(does, part, extra);
  show(answer, form);
  const waiting = form.querySelector("#trial progress:not([value])");
  if (form.elements._so_far) setTimeout(() => form.elements._so_far && send("try", "trial"), waiting ? BUSY_MS : 0);
}

const send = (...what) => queue = queue.then(() => request(...what)).catch(reportError);

async function press(does, part, extra) {
  if (pressed) return;  // the second half of a double tap
  pressed = true;
  clearTimeout(timer);
  if (does === "try") tell(part, "The bots are sitting down…", "hint");
  await Promise.all([send(does, part, extra), new Promise((resolve) => setTimeout(resolve, PAUSE_MS))]);
  pressed = false;
}

function chooseFile() {
  const input = Object.assign(document.createElement("input"), {type: "file"});
  input.onchange = async () => {
    // One byte too many is enough for the server to say so.
    const bytes = new Uint8Array(await input.files[0].slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
    send("open", "rules-files", {_bytes: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))});
  };
  input.click();
}

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-choose-file]")) chooseFile();
  const button = event.target.closest("button[name=_do]");
  if (!button) return;
  event.preventDefault();
  if (button.value !== "try" || !button.form.elements._so_far || button.form.querySelector(".passing")) {
    press(button.value, button.closest("[data-part]").id);
  }
});

document.addEventListener("input", ({target}) => {
  if (copying || !target.closest("[data-part], [data-settings]")) return;
  edits++;
  if (target.name.startsWith("_")) return;
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS, "sample", "deck");
});

// Enter in the deck would otherwise save the rules, or start the game.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#deck :is(input, textarea)")) return;
  event.preventDefault();
  if (event.target.closest("#new-card")) press("add", "deck");
});

document.addEventListener("submit", ({target}) => target === theForm() && clearTimeout(timer));
