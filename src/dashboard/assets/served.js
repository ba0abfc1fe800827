// Keeps a served page up to date.

const POLL_MS = 1500;

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-select-all]")) return;
  for (const box of target.form.querySelectorAll("input[name=key]")) box.checked = target.checked;
});

/** Makes `shown` look like `fresh`, keeping its nodes, and with them the focus, scrolling, ticks and open details. */
function morph(shown, fresh) {
  if (shown.nodeName === "OUTPUT") return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const unused = new Set(shown.childNodes);
  const children = Array.from(fresh.childNodes, (child) => {
    const twin = findTwin(child, unused);
    if (!twin) return child;
    unused.delete(twin);
    morph(twin, child);
    return twin;
  });
  for (const child of unused) child.remove();
  for (const [index, child] of children.entries()) {
    if (shown.childNodes[index] !== child) shown.insertBefore(child, shown.childNodes[index] ?? null);
  }
}

function findTwin(node, candidates) {
  for (const other of candidates) {
    if (other.nodeName === node.nodeName && other.dataset?.key === node.dataset?.key) return other;
  }
  return null;
}

/** The project's page tells what has changed since the last look. A tab keeps that time for as long as it is open. */
function addressToPoll() {
  const url = new URL(location.href);
  const seen = document.querySelector("[data-seen]")?.dataset.seen;
  if (!seen) return url;
  sessionStorage.since ??= localStorage.seen ?? "";
  localStorage.seen = seen;
  if (sessionStorage.since && !url.searchParams.has("since")) url.searchParams.set("since", sessionStorage.since);
  return url;
}

async function poll() {
  const { version } = document.body.dataset;
  const response = await fetch(addressToPoll(), { headers: { "If-None-Match": version }, cache: "no-store" });
  if (response.status === 304) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh.body.dataset.version) throw new Error(`The server answered ${response.status}.`);
  document.title = fresh.title;
  morph(document.body, fresh.body);
}

async function keepUpToDate() {
  const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
  if (addressToPoll().href === location.href) await pause();
  for (; ; await pause()) {
    if (document.hidden) continue;
    const failed = await poll().then(
      () => false,
      () => true,
    );
    document.documentElement.classList.toggle("offline", failed);
  }
}

if (document.body.dataset.version) void keepUpToDate();
