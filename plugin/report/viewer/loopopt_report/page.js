// The user's text enters the page only as text nodes, through make().
"use strict";
const PAGE = 200;
const FIRST_DEPENDENCES = 6;
const VERDICTS = {vector: "vector", reduction: "reduction", sequential: "sequential",
                  assumed: "not proved"};
const byId = id => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const loops = report.loops;
let matches = [];
let selected;

// make("td.number", children...); children that are false or undefined are dropped.
function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat(2).filter(child => child || child === 0));
  return element;
}

function link(number, ...children) {
  return Object.assign(make("a", ...children), {href: `#${number + 1}`});
}

const place = loop => `${loop.file}:${loop.line}`;
const sentence = text => text[0].toUpperCase() + text.slice(1);
const abridged = names => names.length > 6
    ? `${names.slice(0, 5).join(", ")} and ${names.length - 5} more` : names.join(", ");
const list = items => make("ul", items.map(item => make("li", item)));
const section = (title, ...children) => make("section", make("h3", title), ...children);

// The index.

const FILTERS = {
  status: loop => [report.statuses[loop.status], ...(loop.applied.length ? ["restructured"] : [])],
  reason: loop => [...new Set(loop.reasons.map(([name]) => name))],
  file: loop => [loop.file],
};

function fillFilter(id) {
  const counts = new Map();
  for (const value of loops.flatMap(FILTERS[id])) counts.set(value, (counts.get(value) ?? 0) + 1);
  const order = id === "file" ? (a, b) => a[0].localeCompare(b[0]) : (a, b) => b[1] - a[1];
  byId(id).append(new Option("all", ""));
  for (const [value, count] of [...counts].sort(order))
    byId(id).append(new Option(`${value} (${count.toLocaleString("en")})`, value));
}

function showMore() {
  const from = byId("index").childElementCount;
  byId("index").append(...matches.slice(from, from + PAGE).map(number => {
    const loop = loops[number];
    return link(number, make("b", place(loop)),
                make(`span.tag.${loop.status}`, report.statuses[loop.status]),
                make("span.faint", loop.function),
                make("span.faint", loop.obstacle || (loop.applied.length > 0 && "restructured")));
  }));
  byId("more").hidden = from + PAGE >= matches.length;
  markSelected();
}

function filter() {
  const words = byId("search").value.trim().toLowerCase();
  const chosen = Object.keys(FILTERS).map(id => [FILTERS[id], byId(id).value]);
  matches = [...loops.keys()].filter(number => {
    const loop = loops[number];
    return chosen.every(([values, value]) => !value || values(loop).includes(value)) &&
           [place(loop), ...loop.copies.map(([name]) => name)].some(
               text => text.toLowerCase().includes(words));
  });
  byId("count").textContent = `${matches.length.toLocaleString("en")} of ` +
                              `${loops.length.toLocaleString("en")} loops, most often run first`;
  byId("index").replaceChildren();
  byId("scroll").scrollTop = 0;
  showMore();
}

function markSelected() {
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  document.querySelector(`#index a[href="#${selected + 1}"]`)?.setAttribute("aria-current", "true");
}

// One loop.

function finding(loop) {
  const settled = ["yes", "unknown"].includes(loop.status);
  const tag = name => make("span.faint.name", `[${name}]`);
  // In a restructured loop, only what still stands in the way.
  const standing = loop.reasons.filter(([name]) => !loop.applied.length || name === loop.obstacle);
  const reasons = standing.map(([name, wording, remedy, statements], at) => [
    (at > 0 || !loop.obstacle) && make(
        "p.further", statements.length ? `${abridged(statements)}: ${wording}` : sentence(wording),
        ". ", tag(name)),
    remedy && !settled && make("p", make("b", "Remedy: "), remedy, "."),
  ]);
  return make(`div.finding.${loop.status}`,
              make("p", make("b", sentence(loop.verdict), ". "),
                   loop.obstacle && tag(loop.obstacle)),
              reasons);
}

function source(loop) {
  if (!loop.source.length) return make("p.faint", "The source is missing or has changed.");
  const verdicts = new Map(loop.components.flatMap(
      ([statements, verdict]) => statements.map(statement => [statement, verdict])));
  const lines = loop.source.map(([, , text]) => expandTabs(text));
  const margin = Math.min(...lines.filter(line => line.trim()).map(line => line.search(/\S/)));
  const rows = loop.source.map(([file, number, , statements, blamed], at) => {
    const [lastFile, lastNumber] = loop.source[at - 1] ?? ["", number - 1];
    const gap = file !== lastFile ? file : number !== lastNumber + 1 && "⋮";
    const groups = new Map();
    for (const statement of statements) {
      const verdict = verdicts.get(statement) ?? "plain";
      groups.set(verdict, [...(groups.get(verdict) ?? []), statement]);
    }
    const tags = [...groups].map(([verdict, group]) => make(
        `span.tag.${verdict}`, group.length > 3 ? `${group[0]}…${group.at(-1)}` : group.join(" "),
        " ", VERDICTS[verdict]));
    if (blamed && loop.obstacle) tags.push(make("span.tag.no", "cause"));
    const worst = ["no", "sequential", "assumed", "reduction", "vector", "plain"].find(
        verdict => tags.some(tag => tag.classList.contains(verdict)));
    const tone = worst ? `.marked.${worst}` : "";
    return [gap && make("tr", make("td"), make("td"), make("td.faint", gap)),
            make(`tr${tone}`, make("td", tags), make("td.number", number),
                 make("td", lines[at].slice(margin)))];
  });
  return make("div.code", make("table", rows));
}

function expandTabs(text) {
  return text.split("\t").reduce((line, part) => line + " ".repeat(8 - line.length % 8) + part);
}

function dependences(loop) {
  if (!loop.components.length) return false;
  if (!loop.dependenceCount) return section("Dependences", make("p", "None."));
  const svg = report.graphs[loop.graph];
  const drawing = svg && Object.assign(make("div.drawing"), {innerHTML: svg});
  const unlisted = loop.dependenceCount - loop.dependences.length;
  const order = loop.components.map(
      ([statements]) => statements.length > 1 ? `{${statements.join(", ")}}` : statements[0]);
  const items = loop.dependences.map(([text, cycle]) => make(cycle ? "li.cycle" : "li", text));
  if (unlisted > 0) items.push(make("li.faint", `and ${unlisted} more`));
  const rest = items.length > FIRST_DEPENDENCES + 1 ? items.splice(FIRST_DEPENDENCES) : [];
  return section(
      "Dependences",
      make("div.columns", drawing,
           make("div", make("ul", items), rest.length > 0 && make(
               "details", make("summary", `${loop.dependenceCount - items.length} more`),
               make("ul", rest)))),
      order.length > 1 && make("p", `An order that respects them: ${order.join(", ")}.`),
      make("p.faint",
           svg ? "An arrow points to the statement that must wait, and its number counts " +
                     "iterations (? if unknown). It waits to read a value, or to overwrite one " +
                     "that was read (anti) or written (output). Thick red arrows form a cycle; " +
                     "dashed ones could not be ruled out."
               : loop.graph === undefined && "The graph is too large to draw."));
}

function showLoop(number) {
  const loop = loops[selected = number];
  markSelected();
  if (!loop) return byId("detail").replaceChildren(make("p.faint", "No loop to show."));
  const parent = loops[loop.parent];
  const copies = loop.copies.map(([name, status]) =>
      [name, ": ", make(`span.tag.${status}`, report.statuses[status])]);
  byId("detail").replaceChildren(make(
      "article",
      make("h2", place(loop)),
      make("p.faint", `In ${loop.function}`,
           parent && [", inside the loop at ", link(loop.parent, place(parent))], `; ${loop.runs}.`),
      finding(loop),
      make("div.columns", section(loop.after.length ? "Before" : "Source", source(loop)),
           loop.after.length > 0 && section("After", make("pre.code", loop.after.join("\n")))),
      loop.applied.length > 0 && section(
          "What loopopt did", list(loop.applied.map(sentence)),
          !loop.after.length && parent &&
              make("p", "The new loops are shown with ", link(loop.parent, "the enclosing loop"), ".")),
      loop.tests.length > 0 && section(
          "Tested at run time", list(loop.tests),
          make("p.faint", "Where a test fails, the original loop runs.")),
      dependences(loop),
      loop.copyCount > 1 && section(`Compiled ${loop.copyCount} times`,
                                    list([...copies, ...(loop.moreCopies ? ["…"] : [])]))));
  byId("detail").scrollTop = 0;
}

const showLinked = () => showLoop(location.hash ? Number(location.hash.slice(1)) - 1 : matches[0]);

byId("headline").append(...report.headline.map(line => make("div", line)));
if (report.problems.length)
  byId("headline").append(make(
      "details", make("summary", `Problems while making this report: ${report.problems.length}`),
      list(report.problems)));
Object.keys(FILTERS).forEach(fillFilter);
byId("filters").addEventListener("input", () => {
  filter();
  if (!matches.includes(selected)) showLoop(matches[0]);
});
byId("filters").addEventListener("submit", event => event.preventDefault());
byId("index").addEventListener("click", event => {
  if (event.target.closest("a")?.hash === location.hash) showLinked();
});
byId("more").addEventListener("click", showMore);
addEventListener("hashchange", showLinked);
filter();
showLinked();
