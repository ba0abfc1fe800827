import { dollars } from "../../format.ts";
import { type LemmaQuery, type LemmaRow, listLemmas, searchedText, SORTS } from "../../store/read/lemmas.ts";
import { page, type Site } from "../page.ts";
import { type Column, type Content, empty, heading, type Html, html, more, quiet, table, when } from "../parts/html.ts";
import { reuses, stated, targetLink } from "../parts/tables.ts";

type Sort = LemmaQuery["sort"];

const NO_MATCH = "No lemma has all of these words.";

export const lemmasPage = page({
  tab: "Lemmas",
  load(db, { query: given, window }) {
    const sort = (Object.keys(SORTS) as Sort[]).find((name) => name === given.get("sort")) ?? "time";
    const descending = (given.get("order") ?? firstOrder(sort)) === "desc";
    const query = { search: given.get("q") ?? "", sort, descending };
    return { query, ...listLemmas(db, query, window) };
  },
  title: () => "Lemmas",
  view(lemmas, site) {
    const { query, items } = lemmas;
    const list = table(items, layout(site, query), ({ key }) => key);
    const none = empty(query.search ? NO_MATCH : "No lemma has been verified yet.");
    return [
      heading("Lemmas", ["Every goal that Lean has verified, in any run"]),
      html`<div class="toolbar">
        <form role="search" action="/lemmas">
          <input
            type="search"
            name="q"
            value="${query.search}"
            placeholder="Name, statement or finder"
            aria-label="Search the lemmas"
          />
          <input type="hidden" name="sort" value="${query.sort}" />
          <button>Search</button>
        </form>
        ${site.served && items.length > 0 && html`<button form="selection">Download the selection</button>`}
      </div>`,
      html`<form id="selection" action="/lemmas.lean">${items.length > 0 ? list : none}</form>`,
      !site.served && html`<div id="no-match" hidden>${empty(NO_MATCH)}</div>`,
      more(site, pathOf(query), lemmas),
    ];
  },
});

function firstOrder(sort: Sort): string {
  return sort === "name" ? "asc" : "desc";
}

function pathOf({ search, sort, descending }: LemmaQuery): string {
  return `/lemmas?${new URLSearchParams({ q: search, sort, order: descending ? "desc" : "asc" }).toString()}`;
}

function layout(site: Site, query: LemmaQuery): Column<LemmaRow>[] {
  // The server sorts all lemmas. A report holds them all, and its script sorts them by `data-value`.
  function sortable(
    title: string,
    sort: Sort,
    value: (lemma: LemmaRow) => string | number,
    column: Omit<Column<LemmaRow>, "title">,
  ): Column<LemmaRow> {
    const active = query.sort === sort;
    const path = pathOf({ ...query, sort, descending: active ? !query.descending : firstOrder(sort) === "desc" });
    const control = site.served
      ? html`<a href="${path}">${title}${active && (query.descending ? " ↓" : " ↑")}</a>`
      : html`<button type="button" data-sort="${firstOrder(sort)}">${title}</button>`;
    return {
      ...column,
      title: control,
      cell: (lemma) => html`<div data-value="${value(lemma)}">${column.cell(lemma)}</div>`,
    };
  }
  const tick: Column<LemmaRow> = {
    title: html`<input type="checkbox" data-select-all aria-label="Select all" />`,
    cell: ({ key, name }) => html`<input type="checkbox" name="key" value="${key}" aria-label="Select ${name}" />`,
  };
  return [
    ...(site.served ? [tick] : []),
    sortable("Lemma", "name", ({ name }) => name, {
      style: "wide",
      cell: (lemma) => [
        stated(site, lemma),
        uses(site, lemma),
        !site.served && html`<data value="${searchedText(lemma)}"></data>`,
      ],
    }),
    {
      title: "Found by",
      style: "minor",
      cell: ({ foundBy, model }) => [foundBy, html`<p class="remark unbroken">${model}</p>`],
    },
    sortable("Cost", "cost", ({ costUsd }) => costUsd, { style: "figure", cell: ({ costUsd }) => dollars(costUsd) }),
    sortable("Reused", "reuse", ({ timesReused }) => timesReused, {
      style: "figure minor",
      cell: ({ timesReused }) => timesReused || quiet("–"),
    }),
    sortable("Verified", "time", ({ id }) => id, { style: "figure minor", cell: ({ solvedAt }) => when(solvedAt) }),
  ];
}

function uses(site: Site, lemma: LemmaRow): Html {
  const { foundFor, reusedIn } = lemma;
  const origin: Content = foundFor && ["For ", targetLink(site, foundFor), ` in ${foundFor.file}. `];
  return html`<p class="remark">${origin}${reusedIn.length > 0 && ["Reused in ", reuses(site, lemma)]}</p>`;
}
