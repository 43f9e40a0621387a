// One loop, in its nest.
const FIRST_DEPENDENCES = 6;
const MOST_NAMES = 6;
const TAB = 8;
const VERDICTS = {vector: "vector", reduction: "reduction", sequential: "sequential",
                  assumed: "not proved", tested: "vector, once tested", yes: "in vectors"};
const WORST_FIRST = ["no", "sequential", "assumed", "reduction", "tested", "vector", "yes",
                     "plain"];

const abridged = names => names.length > MOST_NAMES
    ? `${names.slice(0, MOST_NAMES - 1).join(", ")} and ${names.length - MOST_NAMES + 1} more`
    : names.join(", ");
const section = (title, ...children) => make("section", make("h3", title), ...children);

function nestOutline(shown) {
  const [root] = shown.nest;
  return make("div.nest", shown.nest.map(loop => {
    const header = make("code", loop.header || "loop");
    header.style.paddingLeft = `${2 * loop.depth}ch`;
    const row = link(loop, make("span.faint", loop.file === root.file ? loop.line : place(loop)),
                     header, make("span.faint", loop.obstacle), statusTag(loop.status),
                     make("span", percent(loop.share)));
    if (loop === shown) row.setAttribute("aria-current", "true");
    return row;
  }));
}

function finding(loop) {
  const tag = name => make("span.faint.name", `[${name}]`);
  const reasons = loop.reasons.map(([name, wording, remedy, statements]) => [
    name !== loop.obstacle && make(
        "p.further", statements.length ? `${abridged(statements)}: ${wording}` : sentence(wording),
        ". ", tag(name)),
    remedy && make("p", make("b", "Remedy: "), remedy, "."),
  ]);
  return make(`div.finding.${loop.status}`,
              make("p", make("b", sentence(loop.verdict), ". "),
                   loop.obstacle && tag(loop.obstacle)),
              reasons,
              loop.remarks.map(remark => make("p.further", sentence(remark), ".")));
}

// The verdicts are on the loop as it was written.  Once it is vectorized they are history, and in
// an outer loop they are not what stands in the way.
function statementTags(loop, statements) {
  const groups = new Map();
  for (const statement of statements) {
    const verdict = loop.obstacle ? loop.components.find(([all]) => all.includes(statement))?.[1]
                                  : loop.status === "yes" && "yes";
    groups.set(verdict || "plain", [...(groups.get(verdict || "plain") ?? []), statement]);
  }
  return [...groups].map(([verdict, group]) => make(
      `span.tag.${verdict}`, group.length > 3 ? `${group[0]}…${group.at(-1)}` : group.join(" "),
      make("span.word", " ", VERDICTS[verdict])));
}

function expandTabs(text) {
  return text.split("\t").reduce((line, part) => line + " ".repeat(TAB - line.length % TAB) + part);
}

function source(loop) {
  if (!loop.source.length) return make("p.faint", "The source is missing or has changed.");
  const lines = loop.source.map(([, , text]) => expandTabs(text));
  const margin = Math.min(...lines.filter(line => line.trim()).map(line => line.search(/\S/)));
  const rows = loop.source.map(([file, number, , statements, blamed], at) => {
    const [lastFile, lastNumber] = loop.source[at - 1] ?? ["", number - 1];
    const gap = file !== lastFile ? file || loop.file : number !== lastNumber + 1 && "⋮";
    const tags = statementTags(loop, statements);
    if (blamed && loop.obstacle) tags.push(make("span.tag.no", "cause"));
    const worst = WORST_FIRST.find(verdict => tags.some(tag => tag.classList.contains(verdict)));
    return [gap && make("tr", make("td"), make("td"), make("td.faint", gap)),
            make(worst ? `tr.marked.${worst}` : "tr", make("td", tags), make("td.number", number),
                 make("td", lines[at].slice(margin)))];
  });
  return make("div.code", make("table", rows));
}

function after(loop) {
  return make("pre.code.after", loop.after.map(([code, comment]) =>
      [code, code.trim() && comment && "  ", make("span.faint", comment), "\n"]));
}

function dependenceList(loop) {
  const items = loop.dependences.map(([text, cycle]) => make(cycle ? "li.cycle" : "li", text));
  const unlisted = loop.dependenceCount - items.length;
  if (unlisted > 0) items.push(make("li.faint", `and ${unlisted} more`));
  const rest = items.length > FIRST_DEPENDENCES + 1 ? items.splice(FIRST_DEPENDENCES) : [];
  return make("div", make("ul", items), rest.length > 0 && make(
      "details", make("summary", `${loop.dependenceCount - items.length} more`), make("ul", rest)));
}

// Folded away, and without red, where they stop nothing.
function dependences(loop) {
  if (!loop.components.length) return false;
  const svg = report.graphs[loop.graph];
  const order = loop.components.map(
      ([statements]) => statements.length > 1 ? `{${statements.join(", ")}}` : statements[0]);
  const legend = "An arrow points to the statement that must wait, and its number counts " +
      "iterations (? if unknown). It waits to read a value, or to overwrite one that was read " +
      "(anti) or written (output). Thick arrows form a cycle; dashed ones could not be ruled out.";
  const parts = [
    loop.dependenceCount ? make("div.columns",
                                svg && Object.assign(make("div.drawing"), {innerHTML: svg}),
                                dependenceList(loop))
                         : make("p", "None."),
    loop.settledCount > 0 && make("p", `The run-time tests rule out ${loop.settledCount} others.`),
    order.length > 1 && make("p", `An order that respects them: ${order.join(", ")}.`),
    svg && make("p.faint", legend),
    loop.dependenceCount > 0 && loop.graph === undefined &&
        make("p.faint", "The graph is too large to draw."),
  ];
  return loop.obstacle ? section("Dependences", parts)
                       : make("details.settled", make("summary", "Dependences as written"), parts);
}

function copies(loop) {
  const items = loop.copies.map(([name, status, restructured, share]) =>
      [name, ": ", statusTag(status), restructured && ", restructured", share && `, ${share}`]);
  return section(`Compiled ${loop.copyCount} times`,
                 list([...items, ...(loop.moreCopies ? ["…"] : [])]));
}

function article(loop) {
  const caller = loops[loop.caller];
  return make(
      "article",
      make("h2", place(loop)),
      make("p.faint", `In ${loop.whereabouts}`,
           caller && [", here inside the loop at ", link(caller, place(caller))],
           `; ${loop.cost}.`),
      loop.nest.length > 1 && nestOutline(loop),
      finding(loop),
      make("div.columns", section(loop.after.length ? "Before" : "Source", source(loop)),
           loop.after.length > 0 && section(
               "After", after(loop),
               make("p.faint", "An outline, without the steps of pointers and counters."))),
      make("div.columns",
           loop.applied.length > 0 && section(
               "What loopopt did", list(loop.applied.map(sentence)),
               loop.kernels.map(words => make("p", `New code: ${words}.`))),
           loop.tests.length > 0 && section(
               "Tested at run time", list(loop.tests),
               make("p.faint", "Where a test fails, the original loop runs."))),
      dependences(loop),
      loop.copyCount > 1 && copies(loop));
}

function showLoop(loop, notice) {
  byId("loop").replaceChildren(make("div", notice && make("p.notice", notice),
                                    loop && article(loop)));
  byId("detail").scrollTop = 0;
  const current = byId("loop").querySelector(".nest [aria-current]");
  if (current)
    current.parentNode.scrollTop = current.offsetTop - current.parentNode.clientHeight / 2;
}
