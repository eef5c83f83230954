"use strict";

const STATES = {
  confirmed: "✓ Confirmed",
  "in-sync": "✓ In sync",
  changed: "≠ Changed",
  differs: "≠ Differs",
  "other-error": "≠ Other error",
  "other-result": "≠ Other result",
  undesigned: "+ Not in the design",
  untested: "○ Not tested",
  unverified: "? Unverified",
  unreadable: "? Unreadable",
  skipped: "– Skipped",
  ignored: "– Ignored",
  undeclared: "○ Not declared",
};
const KINDS = { command: "Command", event: "Event", readmodel: "Read model", error: "Error" };
const FILTERS = ["q", "context", "status", "rule"];

const byId = (id) => document.getElementById(id);
const form = byId("filters");
const dialog = byId("slice");
const fold = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N}\s]/gu, "").toLowerCase();
const cards = [...document.querySelectorAll(".slice")].map((node) => ({
  node,
  row: node.closest(".context"),
  // Without spaces, `RentBike` finds `Rent Bike`.
  words: fold(node.dataset.words).replace(/\s/g, ""),
  rules: node.dataset.rules.split(" "),
}));
let lastVisited;
let pressed;
let details;

// Children that are strings become text, never markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

// The filters

function filter() {
  const [query, context, status, rule] = FILTERS.map((name) => form.elements[name].value);
  const words = fold(query).split(/\s+/);
  const shown = cards.filter((card) => {
    card.node.hidden = !(
      words.every((word) => card.words.includes(word)) &&
      (!context || card.row.dataset.context === context) &&
      (!status || card.node.dataset.status === status) &&
      (!rule || card.rules.includes(rule))
    );
    return !card.node.hidden;
  });
  const rows = new Set(shown.map((card) => card.row));
  for (const row of document.querySelectorAll(".context")) row.hidden = !rows.has(row);
  for (const button of document.querySelectorAll("[data-next]")) button.disabled = !slicesCountedBy(button).length;
  byId("nothing").hidden = shown.length > 0;
  byId("shown").value = `${shown.length} of ${cards.length} slices`;
}

// The state lives in the fragment: a page opened from disk may not change the rest of its address.
function address(slice) {
  const entries = [...FILTERS.map((name) => [name, form.elements[name].value]), ["slice", slice]];
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

function loadState() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const name of FILTERS) {
    const control = form.elements[name];
    control.value = state.get(name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  filter();
  if (state.has("slice")) show(state.get("slice"));
  else dialog.close();
}

// Those that the filters show, of one status in one context.
function slicesCountedBy(button) {
  return [...button.closest(".context").querySelectorAll(`.slice[data-status="${button.dataset.next}"]:not([hidden])`)];
}

function goToNext(button) {
  const all = slicesCountedBy(button);
  const next = all[(all.indexOf(lastVisited) + 1) % all.length];
  lastVisited?.classList.remove("visited");
  lastVisited = next;
  next.scrollIntoView({ block: "nearest", inline: "center" });
  next.classList.add("visited");
}

// One slice. Opening it is a step in the browser's history, so Back closes it.

function openSlice(key) {
  history.pushState({ isOpenedHere: true }, "", address(key));
  show(key);
}

function leaveSlice() {
  if (!new URLSearchParams(location.hash.slice(1)).has("slice")) return; // Back has closed it
  if (history.state?.isOpenedHere) history.back();
  else history.replaceState(null, "", address(""));
}

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("details").textContent), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function show(key) {
  const card = cards.find(({ node }) => node.dataset.key === key);
  const gone = `The link leads to the slice “${key}”. It has been removed, or has another id now.`;
  const body = card ? sliceView((await (details ??= unpack()))[card.node.dataset.number]) : [element("p", {}, gone)];
  byId("slice-title").textContent = card ? card.node.querySelector("h3").textContent : "This slice is not in the report";
  byId("slice-body").replaceChildren(...body);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function sliceView({ findings, items, source, declared }) {
  const isFine = (item) => item.state === "in-sync" || item.state === "confirmed";
  const isOpen = (item, number) => number < 20 && (!isFine(item) || number === 0);
  return [
    ...findings.map(findingView),
    ...items.map((item, number) => itemView(item, declared, isOpen(item, number))),
    items.length ? "" : element("p", {}, "This slice has no specs and no tests."),
    source.length ? element("h3", { className: "part" }, "Source") : "",
    ...source.map(declarationView),
  ];
}

function placeView([text, href, mayBeOff]) {
  if (!href) return [text];
  const link = element("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);
  return [link, mayBeOff && " (it has uncommitted changes, so the link may be off)"];
}

function findingView({ rule, severity, text, past, place, summary, consequences }) {
  const age = past && element("span", { className: "quiet" }, past[0].toUpperCase() + past.slice(1));
  const said = text.split(/`([^`]+)`/).map((piece, number) => (number % 2 ? element("code", {}, piece) : piece));
  const where = place && element("span", { className: "quiet" }, placeView(place));
  const folded = summary && element("details", {}, element("summary", {}, summary), consequences.map(findingView));
  return element("div", { className: "finding" }, element("b", {}, `${severity} ${rule} `), said, where, age, folded);
}

function declarationView({ state, title, remark, place, rows }) {
  const badge = element("span", { className: `badge ${state}` }, STATES[state]);
  const where = place && element("span", { className: "quiet" }, placeView(place));
  const headings = [element("th", { scope: "col" }, "Design"), element("th", { scope: "col" }, "Source", where)];
  const body = rows.map(([part, designed, declared, differs], number) =>
    element(
      "tr",
      { className: differs ? "differs" : "" },
      element("th", { scope: "row" }, rows[number - 1]?.[0] === part ? "" : part),
      [designed, declared].map((text) => element("td", {}, text || element("span", { className: "quiet" }, "–"))),
    ),
  );
  const head = element("thead", {}, element("tr", {}, element("td"), headings));
  return element(
    "details",
    { className: "declaration", open: state !== "in-sync" },
    element("summary", {}, badge, " ", title),
    remark && element("p", { className: "quiet" }, remark),
    rows.length && element("table", { className: "sides" }, head, element("tbody", {}, body)),
  );
}

function itemView(item, declared, isOpen) {
  const badge = element("span", { className: `badge ${item.state}` }, STATES[item.state]);
  const view = element("details", { className: "item", open: isOpen }, element("summary", {}, badge, " ", item.title));
  const fill = () => {
    const remark = item.remark && element("p", { className: "quiet" }, item.remark);
    const copy = item.copy && copyView(...item.copy);
    view.append(element("div", {}, remark, item.findings.map(findingView), sidesView(item, declared), copy));
  };
  if (isOpen) fill();
  else view.addEventListener("toggle", fill, { once: true });
  return view;
}

function sidesView({ design, test, rows }, declared) {
  const hasSource = Object.values(declared).some((declaration) => declaration?.place);
  const heading = (name, place, missing) => {
    return element("th", { scope: "col" }, name, element("span", { className: "quiet" }, placeView(place ?? [missing])));
  };
  const head = element(
    "tr",
    {},
    element("td"),
    heading("Design", design, "no spec"),
    heading("Test", test, "no test"),
    hasSource && element("th", { scope: "col", className: "source" }, "Source"),
  );
  const body = rows.map(([part, designed, tested, differs, fields, key], number) =>
    element(
      "tr",
      { className: differs ? "differs" : "" },
      element("th", { scope: "row" }, rows[number - 1]?.[0] === part ? "" : part),
      [designed, tested].map((note, side) =>
        element("td", {}, note ? noteView(note, fields, side) : differs && element("p", { className: "quiet" }, "missing")),
      ),
      hasSource && element("td", { className: "source" }, declared[key] && declaredView(declared[key])),
    ),
  );
  return element("table", { className: "sides" }, element("thead", {}, head), element("tbody", {}, body));
}

function lineView(text, differs) {
  return element("li", {}, differs ? element("mark", {}, `≠ ${text}`) : text);
}

function noteView([kind, title], fields, side) {
  const rows = [];
  for (const [name, designed, tested, differs, row] of fields) {
    const value = side ? tested : designed;
    if (value !== null) (rows[row] ??= []).push(lineView(`${name}: ${value}`, differs));
  }
  const lists = rows.map((lines) => element("ul", {}, lines));
  return element("div", { className: `note ${kind}` }, element("small", {}, KINDS[kind]), title, lists);
}

function declaredView({ title, remark, place, rows }) {
  const lines = rows
    .filter(([, , source, differs]) => source || differs)
    .map(([, designed, source, differs]) => lineView(source || `lacks ${designed}`, differs));
  const where = place ? placeView([place[0].split("/").pop(), ...place.slice(1)]) : [];
  const said = [where, remark].map((text) => text.length && element("p", { className: "quiet" }, text));
  return element("div", { className: "note declared" }, title, element("ul", {}, lines), said);
}

function copyView(json, advice) {
  const status = element("span", { className: "quiet", role: "status" });
  const text = element("pre", { hidden: true }, json);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(json);
      status.textContent = " Copied.";
    } catch {
      // A page served over plain HTTP has no clipboard.
      text.hidden = false;
      getSelection().selectAllChildren(text);
      status.textContent = document.execCommand("copy") ? " Copied." : " Press Ctrl+C to copy the selected text.";
    }
  };
  return element("div", {}, element("button", { onclick: copy }, "Copy spec JSON"), status, element("p", {}, advice), text);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  filter();
  history.replaceState(null, "", address(""));
});
document.addEventListener("click", ({ target }) => {
  const count = target.closest("[data-next]:enabled");
  if (count) goToNext(count);
  else if (target.dataset.open) openSlice(target.dataset.open);
  else if (target.id === "close" || (target === dialog && pressed === dialog)) dialog.close();
});
// Selecting text can end on the backdrop, which is no click on it.
document.addEventListener("pointerdown", ({ target }) => (pressed = target));
dialog.addEventListener("close", leaveSlice);
addEventListener("hashchange", loadState);
loadState();
