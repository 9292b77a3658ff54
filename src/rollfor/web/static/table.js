// The page's link to the table: it listens for changes and posts forms. It knows no rules.
import { patchRegion } from "./patch.js";

const SILENCE = 45_000; // two missed heartbeats
const byId = (id) => document.getElementById(id);

// Messages

let toastTimer;

function tell(text, isError) {
  const toast = byId("toast");
  // A dialog covers whatever is outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(toast.parentElement);
  toast.hidden = false;
  toast.classList.toggle("error", isError);
  toast.firstElementChild.textContent = text;
  clearTimeout(toastTimer);
  if (!isError) toastTimer = setTimeout(() => (toast.hidden = true), 4000 + 60 * text.length);
}

// Listening

let source, watchdog;
let posting = 0;
const held = [];

function show(changes) {
  const focused = document.activeElement;
  const rollButton = document.querySelector(".roll");
  const news = Object.entries(changes).flatMap(([region, pieces]) => patchRegion(byId(region), pieces));
  for (const piece of news) piece.dataset.fresh = "";
  if (news.length) byId("announcer").textContent = news.slice(0, 3).map((piece) => piece.dataset.say).join(" ");
  if (!focused.isConnected) focusQuietly(news[0] ?? byId("turn"));
  if (document.body.matches(".player") && news.some((piece) => piece.matches(".urgent"))) {
    flip(false);
    scrollTo({ top: 0 });
  } else if (rollButton && !rollButton.isConnected) {
    news.find((piece) => piece.matches(".result"))?.scrollIntoView({ block: "center" });
  }
}

function focusQuietly(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

function listen() {
  hangUp();
  source = new EventSource("events");
  source.onmessage = ({ data }) => {
    heard();
    document.body.dataset.live = "";
    held.push(JSON.parse(data));
    release();
  };
  source.addEventListener("beat", heard);
  source.addEventListener("revoked", () => {
    hangUp();
    // If this page did the revoking, the answer to that leads it on first.
    queue.then(() => moving || location.reload());
  });
  source.onerror = () => {
    byId("offline").hidden = false;
    delete document.body.dataset.live;
    // The browser retries by itself, unless it has given up.
    if (source.readyState === EventSource.CLOSED) knock();
  };
  watchdog = setTimeout(listen, SILENCE);
}

async function knock() {
  hangUp();
  const answer = await fetch(".").catch(() => null);
  if (answer?.status === 404) location.reload();
  else watchdog = setTimeout(listen, 2000);
}

function heard() {
  byId("offline").hidden = true;
  clearTimeout(watchdog);
  watchdog = setTimeout(listen, SILENCE);
}

function hangUp() {
  source?.close();
  clearTimeout(watchdog);
}

// While adjustments are on their way, the server's picture of the form is behind the user's.
function release() {
  if (!posting) held.splice(0).forEach(show);
}

// A browser keeps only six connections to one host, so a page that isn't shown gives its own up.
document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : listen()));
addEventListener("online", listen);
if (!document.hidden) listen();

// Posting

let queue = Promise.resolve();
let moving = false;
const busy = new WeakSet();

async function post(action, body) {
  let answer;
  try {
    answer = await (await fetch(action, { method: "POST", body })).json();
  } catch {
    answer = { error: "The table didn't answer. Check the connection, and try again." };
  }
  if (answer.error || answer.notice) tell(answer.error ?? answer.notice, Boolean(answer.error));
  else byId("toast").hidden = true;
  if (answer.go) {
    moving = true;
    location.replace(answer.go);
  }
  return !answer.error;
}

function fieldsOf(form, button) {
  const fields = new URLSearchParams(new FormData(form));
  if (button?.name) fields.append(button.name, button.value);
  return fields;
}

let typingTimer;

function adjust(form) {
  clearTimeout(typingTimer);
  const fields = fieldsOf(form);
  posting++;
  queue = queue.then(async () => {
    await post(form.dataset.live, fields);
    posting--;
    release();
  });
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.live) return;
  clearTimeout(typingTimer);
  if (target.matches("select, [type=checkbox], [type=radio]")) adjust(target.form);
  else typingTimer = setTimeout(adjust, 250, target.form);
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter: button } = event;
  if (busy.has(form) || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const buttons = [...form.querySelectorAll("button")];
  let fields;
  busy.add(form);
  for (const it of buttons) it.setAttribute("aria-disabled", "true");
  const sent = queue.then(() => post(action, (fields = fieldsOf(form, button))));
  // Most actions don't hold up the next, as a language model may keep them waiting.
  if (action === "revoke" || action === "decide") queue = sent;
  if ((await sent) && "clear" in form.dataset) {
    // What has been typed since stays.
    for (const field of form.querySelectorAll("input:not([type])")) {
      if (field.value === fields.get(field.name)) field.value = field.defaultValue;
    }
    if (!form.dataset.clear) form.closest("details")?.removeAttribute("open");
  }
  busy.delete(form);
  for (const it of buttons) it.removeAttribute("aria-disabled");
});

// The second tap of a double tap must not act again, on this button or on one that has taken its place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});

// Buttons that only work the page

function flip(toSheet) {
  document.body.classList.toggle("flipped", toSheet);
  document.querySelector("[data-flip]").setAttribute("aria-pressed", toSheet);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("input[readonly]")) target.select();
  const button = target.closest("button");
  const { set, open, close, flip: flips } = button?.dataset ?? {};
  if (set) {
    button.form.elements[set].value = button.value;
    adjust(button.form);
  }
  if (open) byId(open).showModal();
  if (close !== undefined && button.closest("#toast")) byId("toast").hidden = true;
  else if (close !== undefined) button.closest("dialog").close();
  if (flips !== undefined) flip(!document.body.matches(".flipped"));
});

byId("seating")?.addEventListener("close", () => document.body.append(byId("toast").parentElement));

// Importing sheets

async function upload(files) {
  for (const file of [...files]) {
    const query = new URLSearchParams({ name: file.name, npc: byId("as-npc").checked ? "1" : "" });
    if (!(await post(`import?${query}`, file))) break;
  }
}

if (byId("upload")) {
  document.addEventListener("change", async ({ target }) => {
    if (target.id !== "upload") return;
    await upload(target.files);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") upload(event.dataTransfer.files);
    });
  }
}
