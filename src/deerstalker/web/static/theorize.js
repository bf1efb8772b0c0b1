// The answer, and the address that holds it, follow the form as it is filled in.
import { say } from "./site.js";

const form = document.getElementById("numbers");
let timer, asking;

async function update() {
  const address = `${form.action}?${new URLSearchParams(new FormData(form))}`;
  const answer = document.getElementById("answer");
  asking?.abort();
  try {
    const response = await fetch(address, { signal: (asking = new AbortController()).signal });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    answer.replaceChildren(...fresh.getElementById("answer").children);
    answer.classList.remove("stale");
    history.replaceState(null, "", address);
    say([...answer.querySelectorAll("[data-gist]")].map((part) => part.textContent).join(" "));
  } catch (error) {
    if (error.name === "AbortError") return;
    answer.classList.add("stale");
    timer = setTimeout(update, 3000);
  }
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  if (form.checkValidity()) timer = setTimeout(update, 200);
});
