// The list and the address.  All that is shown follows from the address, as in
// #loop=src/k.c:12&verdict=vectorized, so reloading, going back and sharing need nothing more.
const PAGE = 200;
const MOST_INSIDE = 4;
const byAddress = new Map(loops.map(loop => [loop.address, loop]));
let state = {};
let entries = [];
let shown;
let typing = false;  // whether the last change of the address came from the search box

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(["loop", ...FILTERS].map(key => [key, given.get(key) ?? ""]));
}

function addressOf(wanted) {
  const given = new URLSearchParams(Object.entries(wanted).filter(([, value]) => value));
  return `#${given.toString().replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

function link(loop, ...children) {
  return Object.assign(make("a", ...children), {href: addressOf({...state, loop: loop.address})});
}

function go(changes, replace) {
  const address = addressOf({...state, ...changes});
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  typing = false;
  show();
}

// The loop that is shown stays if it still matches, unless a line is being looked for.
function setFilters(changes, replace) {
  const wanted = {...state, ...changes};
  const matches = matching(wanted);
  const position = parsePosition(wanted.search);
  const loop = position                ? closest(matches, position)
             : matches.includes(shown) ? shown
                                       : entriesOf(matches, wanted)[0]?.lead;
  go({...changes, loop: loop?.address ?? ""}, replace);
}

// Each number is how many loops that choice would give, with the other filters as they are.
function fillMenu(key) {
  const counts = new Map(state[key] ? [[state[key], 0]] : []);
  const others = matching(state, key);
  for (const value of others.flatMap(MENUS[key])) counts.set(value, (counts.get(value) ?? 0) + 1);
  const order = key === "file" ? (a, b) => a[0].localeCompare(b[0]) : (a, b) => b[1] - a[1];
  const option = ([value, count]) =>
      new Option(`${value || "all"} (${count.toLocaleString("en")})`, value);
  byId(key).replaceChildren(...[["", others.length], ...[...counts].sort(order)].map(option));
  byId(key).value = state[key];
}

function loopLine(loop, name) {
  return make("span.line", make("span.faint", name), make("span.faint", loop.obstacle),
              statusTag(loop.status));
}

function entryLink({nest, some, lead, share}) {
  const [root] = nest;
  const title = make("span.line", make("b", place(root)), make("b", percent(share)));
  if (nest.length === 1) return link(lead, title, loopLine(root, root.function));
  const told = [...new Set([lead, ...some.filter(loop => loop.status !== "outer")])];
  const name = loop => [loop.file === root.file ? `line ${loop.line}` : place(loop),
                        told.length > 1 && loop.share > 0 && `, ${percent(loop.share)}`];
  const first = told.slice(0, MOST_INSIDE);
  return link(lead, title,
              make("span.line", make("span.faint", root.function),
                   make("span.faint", `nest of ${nest.length}`)),
              make("span.inside", nest.filter(loop => first.includes(loop))
                                      .map(loop => loopLine(loop, name(loop))),
                   told.length > MOST_INSIDE &&
                       make("span.faint", `and ${told.length - MOST_INSIDE} more`)));
}

function listUpTo(count) {
  byId("index").append(...entries.slice(byId("index").childElementCount, count).map(entryLink));
  byId("more").hidden = byId("index").childElementCount === entries.length;
}

function showList() {
  const matches = matching(state);
  entries = entriesOf(matches, state);
  Object.keys(MENUS).forEach(fillMenu);
  byId("search").value = state.search;
  byId("clear").disabled = !FILTERS.some(key => state[key]);
  byId("count").textContent =
      `${matches.length.toLocaleString("en")} of ${plural(loops.length, "loop")} in ` +
      `${plural(entries.length, "nest")}, ranked ${report.order}`;
  byId("index").replaceChildren();
  byId("scroll").scrollTop = 0;
}

const shownEntry = () => entries.findIndex(entry => entry.nest === shown?.nest);

// Only the list is scrolled: in a narrow window the page stays where the reader put it.
function markShown() {
  const at = shownEntry(), frame = byId("scroll");
  listUpTo((Math.floor(Math.max(at, 0) / PAGE) + 1) * PAGE);
  byId("index").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = byId("index").children[at];
  if (!row) return;
  row.setAttribute("aria-current", "true");
  frame.scrollTop = Math.min(row.offsetTop, Math.max(
      frame.scrollTop, row.offsetTop + row.offsetHeight - frame.clientHeight));
}

// After an edit a link may name a line where no loop starts, and then the one around it will do.
function linkedLoop() {
  if (byAddress.has(state.loop)) return [byAddress.get(state.loop)];
  const position = parsePosition(state.loop);
  const loop = position && closest(loops.filter(each => holds(each, position)), position);
  if (!loop) return [undefined, `This report has no loop at ${state.loop}.`];
  return [loop, loop.line !== position.line && `This is the loop that now holds ${state.loop}.`];
}

function show() {
  const before = state;
  state = readAddress();
  if (FILTERS.some(key => state[key] !== before[key])) showList();
  if (!state.loop && entries.length) return go({loop: entries[0].lead.address}, true);
  const [loop, notice] = state.loop ? linkedLoop() : [undefined, "No loop matches."];
  shown = loop;
  markShown();
  showLoop(loop, notice);
  document.title = `${loop ? `${place(loop)} – ` : ""}loopopt report`;
}

// Up and down go through the list, left and right through the loops of a nest.
function onArrow(event) {
  const step = {ArrowUp: -1, ArrowDown: 1, ArrowLeft: -1, ArrowRight: 1}[event.key];
  const sideways = ["ArrowLeft", "ArrowRight"].includes(event.key);
  const ownUse = event.target.closest(sideways ? "select, input, main" : "select, main");
  if (!step || ownUse || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const loop = sideways ? shown?.nest[shown.nest.indexOf(shown) + step]
                        : entries[Math.max(shownEntry() + step, 0)]?.lead;
  if (loop) go({loop: loop.address}, true);
  if (event.target !== byId("search")) byId("index").children[shownEntry()]?.focus();
}

function onLinkClick(event) {
  const target = event.target.closest("a");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go({loop: new URLSearchParams(target.hash.slice(1)).get("loop")});
  byId("detail").scrollIntoView();
}

byId("headline").append(...report.headline.map(line => make("div", line)));
if (report.advice) byId("headline").append(make("div.faint", report.advice));
if (report.problems.length)
  byId("headline").append(make(
      "details.problems",
      make("summary", `Problems while making this report: ${report.problems.length}`),
      list(report.problems)));
for (const key of Object.keys(MENUS))
  byId(key).addEventListener("change", () => setFilters({[key]: byId(key).value}));
byId("search").addEventListener("input", () => {
  setFilters({search: byId("search").value}, typing);
  typing = true;
});
byId("clear").addEventListener(
    "click", () => setFilters(Object.fromEntries(FILTERS.map(key => [key, ""]))));
byId("filters").addEventListener("submit", event => event.preventDefault());
byId("more").addEventListener("click", () => listUpTo(byId("index").childElementCount + PAGE));
byId("up").addEventListener("click", () => byId("filters").scrollIntoView());
byId("detail").tabIndex = -1;  // a click there gives it the arrow keys
addEventListener("click", onLinkClick);
addEventListener("keydown", onArrow);
addEventListener("popstate", () => {
  typing = false;
  show();
});
const linked = readAddress().loop;
show();
if (linked) byId("detail").scrollIntoView();
