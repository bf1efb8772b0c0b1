// The assignment picker, and the notebook's suggestion.

function choose(select, value) {
  select.value = value;
  select.dispatchEvent(new Event("input", {bubbles: true}));  // so that it is kept as a draft
}

// Whoever had the chosen label gets the one that was given up.
document.addEventListener("change", ({target}) => {
  const selects = [...target.closest("[data-picker]")?.querySelectorAll("select") ?? []];
  const rival = selects.find((select) => select !== target && select.value === target.value);
  if (rival) choose(rival, [...rival.options].find((o) => !selects.some((s) => s.value === o.value)).value);
});

document.addEventListener("click", ({target}) => {
  const button = target.closest("[data-suggest]");
  for (const [kind, value] of Object.entries(JSON.parse(button?.dataset.suggest ?? "{}"))) {
    choose(button.form.elements[`values.${kind}`], value);
  }
});
