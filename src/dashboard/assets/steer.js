// Sends the forms that steer a run.

// Storage, unlike a cookie, is not shared with other ports of this machine.
const address = new URL(location.href);
if (address.searchParams.has("token")) {
  localStorage.token = address.searchParams.get("token");
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

/** The forms whose answer has not come yet. A second click on one does nothing. */
const sending = new WeakSet();

async function send(form, button) {
  if (sending.has(form)) return;
  sending.add(form);
  const body = JSON.stringify(Object.fromEntries(new FormData(form, button)));
  const headers = { "Content-Type": "application/json", "X-Prove-Token": localStorage.token ?? "" };
  const { message, error } = await fetch("/steer", { method: "POST", headers, body })
    .then((response) => response.json())
    .catch(() => ({ error: "The dashboard does not answer." }));
  sending.delete(form);
  if (message) form.reset();
  const output = form.querySelector("output");
  output.textContent = message ?? error;
  output.className = message ? "" : "warning";
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".controls")) return;
  event.preventDefault();
  void send(event.target, event.submitter);
});
