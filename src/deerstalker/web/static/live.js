// Keeps a game's page up to date, and posts its forms without leaving it. After each update, `live` is
// dispatched on the document.
import {formKey, morph} from "./morph.js";
import {now, say, showTimes} from "./site.js";

const RETRY_MS = 2000, GATHER_MS = 60, CHECK_MS = 45000;
const live = document.getElementById("live"), offline = document.getElementById("offline");
const title = document.title, news = () => document.getElementById("news").textContent.trim();

// What has been typed or chosen and not yet sent, by form and then by field. It outlasts its form.
const drafts = new Map();
const ticked = (field) => ["checkbox", "radio"].includes(field.type);
const fieldKey = (field) => field.type === "checkbox" ? `${field.name}=${field.value}` : field.name;

live.addEventListener("input", ({target: field}) => {
  if (!field.form) return;
  const key = formKey(field.form), draft = field.type === "checkbox" ? field.checked : field.value;
  drafts.set(key, (drafts.get(key) ?? new Map()).set(fieldKey(field), draft));
});

/** Each field shows its draft if it has one, and otherwise what the server says. */
function fill(form) {
  const typed = drafts.get(formKey(form));
  for (const field of form.querySelectorAll("input:not([type=hidden]), select, textarea")) {
    const draft = typed?.get(fieldKey(field));
    if (ticked(field)) {
      field.checked = draft === undefined ? field.defaultChecked : draft === true || draft === field.value;
    } else if (field.options) {
      const options = [...field.options];
      const chosen = options.find((o) => o.value === draft) ?? options.find((o) => o.defaultSelected) ?? options[0];
      if (chosen && !chosen.selected) chosen.selected = true;
    } else if (field.value !== (draft ?? field.defaultValue)) {
      field.value = draft ?? field.defaultValue;
    }
  }
}

const parse = (html) => new DOMParser().parseFromString(html, "text/html");

function update(fresh) {
  const before = news(), focused = document.activeElement;
  morph(live, fresh);
  live.querySelectorAll("form").forEach(fill);
  if (focused !== document.activeElement && focused.isConnected) focused.focus({preventScroll: true});
  showTimes();
  showAlerts();
  setAlarm();
  document.dispatchEvent(new Event("live"));
  if (news() && news() !== before) announce(news());
}

// One request at a time, so that an older copy of the page never lands on a newer one.
let queue = Promise.resolve();
const inTurn = (work) => queue = queue.then(work, work);

// Following the game

let stream, timer, alarm;
const soon = (ms) => { timer ??= setTimeout(() => inTurn(refresh), ms); };

async function refresh() {
  timer = undefined;
  try {
    const response = await fetch(live.dataset.page, {signal: AbortSignal.timeout(20000)});
    const fresh = parse(await response.text()).getElementById("live");
    if (!fresh && (response.ok || response.status === 404)) return location.assign(live.dataset.page);
    if (!fresh) throw new Error("The server is not ready.");
    update(fresh);
    offline.hidden = true;
    listen();
  } catch {
    offline.hidden = false;
    soon(RETRY_MS);
  }
}

/** Look again when a countdown ends, and now and then anyway: a connection may die without saying so. */
function setAlarm() {
  const waits = [...live.querySelectorAll("time[data-countdown]")].map((time) => Date.parse(time.dateTime) - now());
  clearTimeout(alarm);
  alarm = setTimeout(reconnect, Math.min(CHECK_MS, ...waits.filter((ms) => ms > 0).map((ms) => ms + 200)));
}

function reconnect() {
  hangUp();
  if (!document.hidden || alerts) soon(0);
}

function listen() {
  // A browser allows six connections to a site, so a tab that nobody is looking at gives its own up.
  if (stream || document.hidden && !alerts) return;
  stream = new EventSource(live.dataset.events);
  stream.onmessage = () => soon(GATHER_MS);
  stream.onerror = () => { hangUp(); soon(RETRY_MS / 2); };
}

function hangUp() {
  stream?.close();
  stream = undefined;
}

function wake() {
  if (!document.hidden) document.title = title;
  reconnect();
}

document.addEventListener("visibilitychange", wake);
addEventListener("online", reconnect);
addEventListener("offline", reconnect);
addEventListener("pagehide", hangUp);
addEventListener("pageshow", (event) => event.persisted && wake());

// Alerts

const ALERTS = `alerts ${location.pathname}`;
let alerts = false;
try { alerts = Boolean(localStorage.getItem(ALERTS)); } catch { /* storage is switched off */ }
const showAlerts = () => live.querySelector("[data-notify]")?.setAttribute("aria-pressed", alerts);

live.addEventListener("click", (event) => {
  if (!event.target.closest("[data-notify]")) return;
  alerts = !alerts;
  showAlerts();
  if (alerts) window.Notification?.requestPermission();
  try { localStorage.setItem(ALERTS, alerts ? "on" : ""); } catch { /* it holds for this visit */ }
});

function announce(text) {
  say(text);
  if (!document.hidden) return;
  document.title = `● ${text}`;
  if (window.Notification?.permission !== "granted") return;
  try { new Notification(title, {body: text, tag: ALERTS}); } catch { /* some phones only allow the title */ }
}

// Posting forms

function confirmed(fields) {
  const dialog = document.getElementById("ask"), chosen = document.getElementById("chosen");
  chosen.textContent = [...fields].filter(([name]) => name.startsWith("values.")).map(([, v]) => v).join(", ");
  chosen.hidden = !chosen.textContent;
  document.getElementById("question").textContent = fields.get("_ask");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue === "yes"); });
}

function refuse(form, ...words) {
  const notice = Object.assign(document.createElement("p"), {className: "notice bad refusal", role: "alert"});
  notice.append(Object.assign(document.createElement("strong"), {textContent: "Not done. "}), ...words);
  form.isConnected ? form.append(notice) : document.getElementById("news").after(notice);
  showTimes();
  notice.scrollIntoView({block: "nearest"});
}

async function post(form, fields, sent) {
  live.querySelectorAll(".refusal").forEach((notice) => notice.remove());
  const key = formKey(form), request = {method: "POST", body: fields, headers: {"X-Live": "1"}};
  let response, page;
  try {
    response = await fetch(form.getAttribute("action"), {...request, signal: AbortSignal.timeout(60000)});
    page = parse(await response.text());
  } catch {
    return refuse(form, "The server did not answer. What you typed is still here: try again.");
  }
  if (response.headers.has("X-Refused")) {
    if ("auto" in form.dataset) drafts.delete(key);
    fill(form);
    return refuse(form, ...page.body.childNodes);
  }
  if (!response.ok) return refuse(form, page.querySelector("[role=alert]")?.textContent ?? "Try again shortly.");
  // Whatever was typed while this was on its way is still a draft.
  for (const [name, draft] of sent) if (drafts.get(key)?.get(name) === draft) drafts.get(key).delete(name);
  const fresh = page.getElementById("live");
  if (fresh?.dataset.page === live.dataset.page) update(fresh);
  else location.assign(response.url);
  if (form.dataset.done) thank(form.dataset.done);
}

function thank(words) {
  const done = Object.assign(document.getElementById("done"), {textContent: words, hidden: false});
  say(words);
  setTimeout(() => { done.hidden = true; }, 4000);
}

const posting = new Set();

live.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  if (posting.has(form) && !("auto" in form.dataset)) return;
  const fields = new URLSearchParams(new FormData(form, event.submitter));
  const sent = new Map(drafts.get(formKey(form)));
  if (fields.get("_ask") && !await confirmed(fields)) return;
  fields.delete("_ask");
  if ("auto" in form.dataset) fields.delete("_once");  // a box may be ticked, cleared and ticked again
  posting.add(form);
  form.ariaBusy = "true";
  await inTurn(() => post(form, fields, sent));
  form.ariaBusy = null;
  posting.delete(form);
});

live.addEventListener("change", ({target: {form}}) => form && "auto" in form.dataset && form.requestSubmit());

showAlerts();
setAlarm();
listen();
