// Which loops the filters and the search select.  A state has a text for each key of the address.

// The values under which each menu lists a loop.
const MENUS = {
  verdict: loop => [report.statuses[loop.status], ...(loop.restructured ? ["restructured"] : [])],
  reason: loop => loop.reasons.map(([name]) => name),
  file: loop => [loop.file],
};
const FILTERS = [...Object.keys(MENUS), "search"];

// "12", "k.c:12" or "k.c:12:5", or a whole line of the compiler's that starts with one.
function parsePosition(text) {
  const match = /^(?:(.*?):)?(\d+)(?::(\d+))?(?::\d*|:\s.*)?$/.exec(text.trim());
  const alone = /^(\d+):(\d+)$/.exec(text.trim());
  if (alone) return {file: "", line: Number(alone[1]), column: Number(alone[2])};
  return match && {file: (match[1] ?? "").replace(/^(\.\.?\/)+/, "").toLowerCase(),
                   line: Number(match[2]), column: Number(match[3] ?? 0)};
}

// Either may be the longer: a compiler prints paths from where it ran.
function isFile(file, typed) {
  return !typed || `/${file.toLowerCase()}`.endsWith(typed.startsWith("/") ? typed : `/${typed}`) ||
         typed.endsWith(`/${file.toLowerCase()}`);
}

function holds(loop, {file, line}) {
  return isFile(loop.file, file) && loop.lines[0] <= line && line <= loop.lines[1] ||
         loop.inlined.some(([name, number]) => number === line && isFile(name, file));
}

function searchTest(text) {
  const position = parsePosition(text);
  if (position) return loop => holds(loop, position);
  const words = text.toLowerCase().replace(/[[\]]|:\s*$/g, "").split(/\s+/);
  return loop => {
    loop.text ??= [loop.file, ...loop.functions, ...loop.reasons.flatMap(
        ([name, wording]) => [name, wording])].join("\n").toLowerCase().replace(/[[\]]/g, "");
    return words.every(word => loop.text.includes(word));
  };
}

// With IGNORED, as if that menu were set to "all".
function matching(state, ignored) {
  const menus = Object.keys(MENUS).filter(key => state[key] && key !== ignored);
  return loops.filter(loop => menus.every(key => MENUS[key](loop).includes(state[key])))
              .filter(searchTest(state.search));
}

// Of SOME loops that hold POSITION, the innermost.  Of several on its line, the last that starts
// before its column.
function closest(some, position) {
  const begun = some.filter(loop => loop.line === position.line && loop.column <= position.column);
  const size = loop => loop.lines[1] - loop.lines[0];
  return begun.sort((a, b) => b.column - a.column || b.depth - a.depth)[0] ??
         [...some].sort((a, b) => size(a) - size(b) || b.depth - a.depth)[0];
}

// An entry for each nest that has a matching loop.  Its lead is the loop that it opens at.
function entriesOf(matches, state) {
  const nests = new Map();
  for (const loop of matches) {
    if (!nests.has(loop.nest)) nests.set(loop.nest, []);
    nests.get(loop.nest).push(loop);
  }
  const position = parsePosition(state.search);
  const telling = loop => loop.share || loop.status !== "outer";
  const lead = some => position ? closest(some, position) : some.find(telling) ?? some[0];
  return [...nests].map(([nest, some]) => ({nest, some, lead: lead(some), share: totalShare(some)}))
                   .sort((a, b) => b.share - a.share);
}
