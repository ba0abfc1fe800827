// A report has no server to search and sort its lemmas.

const lemmaRows = document.querySelector("#selection tbody");

document.addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  for (const row of lemmaRows?.rows ?? []) {
    row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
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
