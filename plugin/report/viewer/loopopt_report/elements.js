// What the scripts share.  The user's text enters the page only as text nodes, through make().
"use strict";
const byId = id => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const loops = report.loops;  // ranked

// make("td.number", children...); children that are false or undefined are dropped.
function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

const place = loop => `${loop.file}:${loop.line}`;
const sentence = text => text.charAt(0).toUpperCase() + text.slice(1);
const list = items => make("ul", items.map(item => make("li", item)));
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const percent = share => share > 0 && (share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);
const statusTag = status => make(`span.tag.${status}`, report.statuses[status]);
const totalShare = some => some.reduce((sum, loop) => sum + loop.share, 0);

// Each loop gets its depth and its nest: the list of that nest's loops, in the order of the source.
function linkNests() {
  const inside = new Map(loops.map(loop => [loop, []]));
  for (const loop of loops) inside.get(loops[loop.parent])?.push(loop);
  for (const root of loops.filter(loop => loop.parent === undefined)) {
    const nest = [];
    for (const pending = [root]; pending.length;) {
      const loop = pending.pop();
      Object.assign(loop, {nest, depth: loop === root ? 0 : loops[loop.parent].depth + 1});
      nest.push(loop);
      pending.push(...inside.get(loop).sort(
          (a, b) => b.file.localeCompare(a.file) || b.line - a.line || b.column - a.column));
    }
  }
}
linkNests();
