// A report has no server to search and sort its lemmas.

const lemmaRows = document.querySelector("#selection tbody");

document.addEventListener("submit", (event) => event.preventDefault());

/** As SQLite does it for the server. */
function lower(text) {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

document.addEventListener("input", ({ target }) => {
  const words = lower(target.value).split(/\s+/);
  for (const row of lemmaRows?.rows ?? []) {
    const text = lower(row.querySelector("data").value);
    row.hidden = !words.every((word) => text.includes(word));
  }
  if (lemmaRows) document.querySelector("#no-match").hidden = lemmaRows.querySelector("tr:not([hidden])") !== null;
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-sort]")) return;
  const column = target.closest("th").cellIndex;
  const sign = target.dataset.sort === "asc" ? 1 : -1;
  const valueOf = (row) => row.cells[column].firstElementChild.dataset.value;
  const compare = (a, b) => a - b || a.localeCompare(b);
  const sorted = Array.from(lemmaRows.rows).toSorted((a, b) => sign * compare(valueOf(a), valueOf(b)));
  for (const row of sorted) lemmaRows.append(row);
  target.dataset.sort = sign === 1 ? "desc" : "asc";
});
