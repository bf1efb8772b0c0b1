// What every page gains from a script: times in the reader's own zone, and copy buttons.

const UNITS = [["day", 86400, 2.5], ["hour", 3600, 2], ["minute", 60, 2], ["second", 1, 0]];
const relative = new Intl.RelativeTimeFormat("en");
const SHOWN = {weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit"};
const local = new Intl.DateTimeFormat(undefined, SHOWN);
const utc = new Intl.DateTimeFormat(undefined, {...SHOWN, timeZone: "UTC", timeZoneName: "short"});

// A phone's clock may be wrong, and a game's may skip ahead, so a page can say what time it is.
let told, ahead = 0;
export function now() {
  const says = document.querySelector("[data-now]")?.dataset.now;
  if (says && says !== told) [told, ahead] = [says, Date.parse(says) - Date.now()];
  return Date.now() + ahead;
}

export function showTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    const at = Date.parse(time.dateTime), seconds = (at - now()) / 1000;
    let text = (time.closest("[data-utc]") ? utc : local).format(at);
    if ("countdown" in time.dataset) {
      const [unit, size] = UNITS.find(([, size, least]) => Math.abs(seconds) >= size * least);
      text = seconds <= 0 ? "now" : `${relative.format(Math.ceil(seconds / size - 0.5), unit)} (${text})`;
    }
    if (time.textContent !== text) time.textContent = text;
  }
}

/** Tell a screen reader. */
export function say(text) {
  document.getElementById("said").textContent = text;
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  source.select();
  // The clipboard API exists only over HTTPS and on localhost, and friends around a laptop have neither.
  const copied = await navigator.clipboard?.writeText(source.value).then(() => true, () => false)
    || document.execCommand("copy");
  button.dataset.words ??= button.textContent;
  say(button.textContent = copied ? "Copied" : "Selected: now copy it");
  button.focus();
  setTimeout(() => { button.textContent = button.dataset.words ?? button.textContent; }, 2000);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
});
document.documentElement.classList.add("scripts");
showTimes();
setInterval(showTimes, 1000);
