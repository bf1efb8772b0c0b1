// The editor: a textarea that indents, completes names, explains what is at the caret and marks a mistake.

import {ask, debounced, make, oneAtATime, RETRY_MS, shared} from "./common.js";
import {Ink} from "./ink.js";

const INDENT = "    ", LETTERS_BEFORE_OFFERS = 2;
const sheet = document.querySelector(".sheet"), area = sheet.querySelector("textarea");
const list = sheet.querySelector(".offers"), ink = new Ink(sheet.querySelector(".ink"));
const help = document.getElementById("help"), mistake = document.getElementById("mistake");

let wanted = Infinity;  // how many letters must be typed before names are offered; Infinity when none are wanted
let offers = [], chosen = 0, wordStart = 0, tabLeaves = false;

/** Says "edit" when a person changes the text, and "inputs" when the server has found the script's inputs. */
export const events = new EventTarget();

export const source = () => area.value;
export const isOffering = () => offers.length > 0;

/** Change the text, touching only what differs, so that the caret and the scrolling stay where they are. */
export function rewrite(text) {
  const [head, tail] = shared(area.value, text);
  area.setRangeText(text.slice(head, text.length - tail), head, area.value.length - tail, "preserve");
  changed(Infinity);
}

export function load(text) {
  area.value = text;
  area.setSelectionRange(0, 0);
  sheet.parentElement.scrollTop = 0;
  sheet.classList.add("inked");
  changed(Infinity);
}

export function mark(problem) {
  ink.mark(problem);
  mistake.hidden = problem?.kind !== "error";
  if (problem) mistake.replaceChildren(make("strong", {}, `Line ${problem.line + 1}. `), problem.message);
}

export function goTo({line, start}) {
  const at = area.value.split("\n", line).reduce((sum, text) => sum + text.length + 1, ink.offset(line, start));
  area.setSelectionRange(at, at);
  area.focus({preventScroll: true});
  ink.element.children[line].scrollIntoView({block: "center"});
}

function changed(letters) {
  wanted = letters;
  ink.write(area.value);
  const typed = area.value.slice(wordStart, area.selectionStart).toLowerCase();
  offer(typed && letters < Infinity ? offers.filter(({name}) => name.toLowerCase().startsWith(typed)) : []);
  look();
}

const lineStart = (at) => area.value.slice(0, at).lastIndexOf("\n") + 1;

const look = oneAtATime(async () => {
  const text = area.value, at = area.selectionStart, focused = document.activeElement === area;
  const lines = text.slice(0, at).split("\n"), before = [...lines.at(-1)];
  const caret = focused ? [lines.length - 1, before.length] : null;
  // When this fails, the run fails too, and says why.
  const answer = await ask("look", {source: text, caret}).catch(({passing}) => void (passing && lookLater()));
  if (!answer || text !== area.value) return;
  ink.colour(answer.colours);
  if (answer.inputs) events.dispatchEvent(new CustomEvent("inputs", {detail: answer.inputs}));
  if (at !== area.selectionStart) return;
  explain(answer.help);
  if (!caret || document.activeElement !== area) return;
  const typed = before.slice(before.length - answer.completion.typed).join("");
  wordStart = at - typed.length;
  offer(typed.length >= wanted || wanted < Infinity && text[wordStart - 1] === "." ? answer.completion.offers : []);
});

function explain(found) {
  help.hidden = !found;
  if (!found) return;
  const words = found.text.split("`").map((part, i) => i % 2 ? make("code", {}, part) : part);
  help.replaceChildren(make("code", {}, found.signature || found.name), ...words);
}

function offer(found) {
  // A word that is whole needs nothing, and Enter after it must start a new line.
  const typed = area.value.slice(wordStart, area.selectionStart);
  offers = found.some(({name}) => name === typed) ? [] : found;
  list.hidden = !offers.length;
  area.removeAttribute("aria-activedescendant");
  list.replaceChildren(...offers.map(({name, signature}, i) => {
    const rest = make("span", {}, signature.match(/^(?:def |\.)?\w+(\(.*\))/)?.[1] ?? "");
    return make("li", {id: `offer-${i}`, role: "option", onclick: () => accept(i)}, name, rest);
  }));
  if (list.hidden) return;
  const line = area.value.slice(0, wordStart).split("\n").length - 1;
  const word = ink.box(line, wordStart - lineStart(wordStart)), paper = sheet.getBoundingClientRect();
  const view = sheet.parentElement.getBoundingClientRect(), height = list.offsetHeight;
  const above = word.bottom + height > view.bottom && word.top - height > view.top;
  list.style.left = `${Math.max(0, Math.min(word.left - paper.left - 9, paper.width - list.offsetWidth - 4))}px`;
  list.style.top = `${(above ? word.top - height - 2 : word.bottom + 2) - paper.top}px`;
  choose(0);
}

function choose(place) {
  chosen = (place + offers.length) % offers.length;
  [...list.children].forEach((item, i) => item.ariaSelected = i === chosen);
  const item = list.children[chosen];
  list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
  area.setAttribute("aria-activedescendant", item.id);
  explain(offers[chosen]);
}

function dismiss() {
  wanted = Infinity;
  if (offers.length) explain(null);
  offer([]);
}

function accept(place) {
  type(offers[place].name, wordStart, area.selectionEnd);
  dismiss();
}

/** Put text in as if it were typed: only execCommand leaves Undo working. */
function type(text, from = area.selectionStart, to = area.selectionEnd) {
  area.setSelectionRange(from, to);
  if (from === to && !text || document.execCommand(text ? "insertText" : "delete", false, text)) return;
  area.setRangeText(text, from, to, "end");
  area.dispatchEvent(new InputEvent("input"));
}

function newLine() {
  const line = area.value.slice(lineStart(area.selectionStart), area.selectionStart), [indent] = line.match(/^ */);
  const inProse = ink.element.children[area.value.slice(0, area.selectionStart).split("\n").length - 1]
    .querySelector(".prose, .heading");
  const opens = !inProse && /[:([{]$/.test(line.replace(/(^|\s)#[^"']*$/, "").trimEnd());
  const closes = /^ +(return|pass|break|continue)\b/.test(line);
  type("\n" + (opens ? indent + INDENT : closes ? indent.slice(INDENT.length) : indent));
}

function shiftLines(outwards) {
  const {selectionStart: start, selectionEnd: end} = area, from = lineStart(start);
  if (start === end && !outwards) return type(INDENT.slice((start - from) % INDENT.length));
  const to = start === end ? from + area.value.slice(from).match(/^ */)[0].length : end;
  const old = area.value.slice(from, to);
  const text = outwards ? old.replace(/^ {1,4}/gm, "") : old.replace(/^(?=.)/gm, INDENT);
  if (text === old) return;
  type(text, from, to);
  const last = Math.max(from, end + text.length - old.length);
  area.setSelectionRange(start === end ? last : from, last);
}

/** What a key does here, if it is anything but the usual. */
function actionFor({key, shiftKey, ctrlKey, metaKey, altKey, isComposing}) {
  if (key === " " && ctrlKey) return () => { wanted = 0; look(); };
  if (ctrlKey || metaKey || altKey || isComposing) return null;
  if (offers.length) {
    if (key === "ArrowDown" || key === "ArrowUp") return () => choose(chosen + (key === "ArrowUp" ? -1 : 1));
    if (key === "Enter" || key === "Tab") return () => accept(chosen);
  }
  if (key === "Escape") return dismiss;
  if (key === "Enter") return newLine;
  if (key === "Tab" && !tabLeaves) return () => shiftLines(shiftKey);
  const {selectionStart: at, selectionEnd: end} = area;
  if (key === "Backspace" && at === end && /^( {4})+$/.test(area.value.slice(lineStart(at), at))) {
    return () => type("", at - INDENT.length, at);
  }
  return null;
}

const lookSoon = debounced(look, 120), lookLater = debounced(look, RETRY_MS);

function moved() {
  dismiss();
  lookSoon();
}

area.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (event.key !== "Shift" && event.key !== "Tab") tabLeaves = event.key === "Escape";
  if (action) event.preventDefault();
  if (action) action();
  else if (/^(Arrow|Page|Home|End)/.test(event.key)) moved();
});
area.addEventListener("input", (event) => {
  mistake.hidden = true;
  const erasing = event.inputType === "deleteContentBackward";
  changed((erasing ? offers.length : /^[\p{L}\d_.]$/u.test(event.data ?? "")) ? LETTERS_BEFORE_OFFERS : Infinity);
  events.dispatchEvent(new Event("edit"));
});
area.addEventListener("focus", () => { tabLeaves = true; });  // so that tabbing through the page edits nothing
area.addEventListener("click", () => { tabLeaves = false; moved(); });
area.addEventListener("blur", dismiss);
// The browser scrolls a textarea that has just outgrown its copy, which has caught up since.
area.addEventListener("scroll", () => { area.scrollTop = 0; });
list.addEventListener("mousedown", (event) => event.preventDefault());  // the caret stays in the text
