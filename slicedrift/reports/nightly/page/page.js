"use strict";

const STATES = {
  "in-sync": "✓ In sync",
  changed: "≠ Changed",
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
let opened = "";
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
  byId("nothing").hidden = shown.length > 0;
  byId("shown").value = `${shown.length} of ${cards.length} slices`;
}

// The state lives in the fragment: a page opened from disk may not change the rest of its address.
function saveState() {
  const entries = [...FILTERS.map((name) => [name, form.elements[name].value]), ["slice", opened]];
  history.replaceState(null, "", `#${new URLSearchParams(entries.filter(([, value]) => value))}`);
}

function loadState() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const name of FILTERS) {
    const control = form.elements[name];
    control.value = state.get(name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  filter();
  if (state.has("slice")) open(state.get("slice"));
  else if (dialog.open) dialog.close();
}

// One slice

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("details").textContent), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function open(key) {
  const card = cards.find(({ node }) => node.dataset.key === key);
  if (!card) return;
  const { findings, items, source } = (await (details ??= unpack()))[card.node.dataset.number];
  const allInSync = items.every((item) => item.state === "in-sync");
  byId("slice-title").textContent = card.node.querySelector("h3").textContent;
  byId("slice-body").replaceChildren(
    ...findings.map(findingView),
    ...items.map((item, number) => itemView(item, number < 20 && (item.state !== "in-sync" || (allInSync && !number)))),
    items.length ? "" : element("p", {}, "This slice has no specs and no tests."),
    source.length ? element("h3", { className: "part" }, "Source") : "",
    ...source.map(declarationView),
  );
  opened = key;
  saveState();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function placeView([text, href]) {
  return href ? element("a", { href, target: "_blank", rel: "noopener noreferrer" }, text) : text;
}

function findingView({ rule, severity, text, origin, place, summary, consequences }) {
  const age = origin && element("span", { className: "quiet" }, origin[0].toUpperCase() + origin.slice(1));
  const said = text.split(/`([^`]+)`/).map((piece, number) => (number % 2 ? element("code", {}, piece) : piece));
  const where = place && element("span", { className: "quiet" }, placeView(place));
  const folded = summary && element("details", {}, element("summary", {}, summary), consequences.map(findingView));
  return element("div", { className: "finding" }, element("b", {}, `${severity} ${rule} `), said, where, age, folded);
}

function declarationView({ state, title, remark, place, rows }) {
  const badge = element("span", { className: `badge ${state}` }, state === "changed" ? "≠ Differs" : STATES[state]);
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

function itemView(item, isOpen) {
  const badge = element("span", { className: `badge ${item.state}` }, STATES[item.state]);
  const view = element("details", { className: "item", open: isOpen }, element("summary", {}, badge, " ", item.title));
  const fill = () => {
    const remark = item.remark && element("p", { className: "quiet" }, item.remark);
    view.append(element("div", {}, remark, item.findings.map(findingView), sidesView(item), item.json && copyView(item.json)));
  };
  if (isOpen) fill();
  else view.addEventListener("toggle", fill, { once: true });
  return view;
}

function sidesView({ design, test, rows }) {
  const heading = (name, place, missing) => {
    return element("th", { scope: "col" }, name, element("span", { className: "quiet" }, placeView(place ?? [missing])));
  };
  const head = element("tr", {}, element("td"), heading("Design", design, "no spec"), heading("Test", test, "no test"));
  const body = rows.map(([part, designed, tested, differs, fields], number) =>
    element(
      "tr",
      { className: differs ? "differs" : "" },
      element("th", { scope: "row" }, rows[number - 1]?.[0] === part ? "" : part),
      [designed, tested].map((note, side) =>
        element("td", {}, note ? noteView(note, fields, side) : differs && element("p", { className: "quiet" }, "missing")),
      ),
    ),
  );
  return element("table", { className: "sides" }, element("thead", {}, head), element("tbody", {}, body));
}

function noteView([kind, title], fields, side) {
  const lines = fields
    .filter((field) => field[side + 1] !== null)
    .map(([name, designed, tested, differs]) => {
      const line = `${name}: ${side ? tested : designed}`;
      return element("li", {}, differs ? element("mark", {}, `≠ ${line}`) : line);
    });
  return element("div", { className: `note ${kind}` }, element("small", {}, KINDS[kind]), title, element("ul", {}, lines));
}

function copyView(json) {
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
  return element("div", {}, element("button", { onclick: copy }, "Copy spec JSON"), status, text);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  filter();
  saveState();
});
document.addEventListener("click", ({ target }) => {
  if (target.dataset.open) open(target.dataset.open);
  else if (target === dialog || target.id === "close") dialog.close();
});
dialog.addEventListener("close", () => {
  opened = "";
  saveState();
});
addEventListener("hashchange", loadState);
loadState();
