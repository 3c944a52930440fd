"use strict";

const PAGE_SIZE = 100;
const SHOWN_HITS = 200;
const STANDINGS = ["failed", "known", "excused", "right", "skipped"];  // the first colours a cell

const report = JSON.parse(document.getElementById("data").textContent);
const shownVerdicts = new Set(report.verdicts);
const guestOf = part => `${part.arch}-${part.kernel}`;
let openCell = null;

// Control and format characters would hide or reorder the text around them.
function visible(text) {
  return text.replaceAll("\r\n", "\n").replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}]/gu,
    char => `\\u{${char.codePointAt(0).toString(16)}}`);
}

// All text reaches the page through here, as text nodes.
function fill(parent, ...children) {
  parent.replaceChildren(...children.flat().filter(child => child !== null).map(
    child => child instanceof Node ? child : visible(String(child))));
  return parent;
}

function make(tag, properties, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

const section = id => document.getElementById(id);
const distinct = items => [...new Set(items)];
const total = tallies => tallies.reduce((sum, tally) => sum + tally.count, 0);

// These take a result, or a cell's tally of like results.
const isShown = result => shownVerdicts.has(result.verdict);
const hasFailed = result => !result.passed;

function standing(result) {
  if (!result.passed) return "failed";
  if (result.known || result.verdict === "undecided") return "known";
  return ["right", "skipped"].includes(result.verdict) ? result.verdict : "excused";
}

// Builds the content of a <details> when it is first opened.
function expandable(properties, summary, content) {
  const details = make("details", properties, make("summary", {}, summary));
  details.addEventListener("toggle", () => content(details), { once: true });
  return details;
}

function unpack(cell) {
  const bytes = Uint8Array.from(atob(cell.packed), char => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(
    new DecompressionStream("gzip"))).json();
}

function hitsTable(result) {
  const { expected, seen } = result;
  const count = Math.max(expected.length, seen.length);
  if (!count) return null;
  const differs = hit => !seen[hit] || !expected[hit] ||
    seen[hit].some((value, column) => value !== null && value !== expected[hit][column]);
  const text = row => row ? row.map(value => value ?? "(left out)").join(", ") || "a hit" : "none";
  const marked = hit => result.verdict !== "refused" && differs(hit);
  // In a long list, the hits that differ must be among those shown.
  const all = [...Array(count).keys()];
  const chosen = [...all.filter(marked), ...all.filter(hit => !marked(hit))].slice(0, SHOWN_HITS);
  return make("div", { className: "hits" }, make("table", {},
    make("tr", {}, ["hit", `expected (${expected.length})`, `seen (${seen.length})`].map(
      title => make("th", {}, title))),
    chosen.sort((a, b) => a - b).map(hit => make("tr", {},
      make("td", {}, hit + 1), make("td", {}, text(expected[hit])),
      make("td", { className: marked(hit) ? "failed" : "" }, text(seen[hit]))))),
    count > SHOWN_HITS ? `report.json has ${count - SHOWN_HITS} more` : null);
}

function outputsTable(results) {
  const block = text => text ? make("pre", {}, text) : null;
  const pairs = table => block(Object.entries(table).map(entry => entry.join(": ")).join("\n"));
  const rows = {
    "why": result => block(result.message.trim() + (result.reason ? ` [${result.reason}]` : "")),
    "spec": result => block(result.spec),
    "definition": result => block(result.definitions.join("\n")),
    "cautions": result => pairs(result.cautions),
    "values": result => pairs(result.values),
    "hits": hitsTable,
    "resolver": result => block(result.resolver_command),
    "repeat": result => block(result.repeat),
  };
  return make("table", { className: "outputs" },
    make("tr", {}, make("th", {}), results.map(result => make("th", {}, result.output))),
    Object.entries(rows).map(([title, show]) => {
      const cells = results.map(show);
      return cells.some(Boolean) ? make("tr", {}, make("th", {}, title),
        cells.map(cell => make("td", {}, cell))) : null;
    }));
}

// Finds the line that a spec names, or else the first that declares its function. -1 if neither.
function probedLine(spec, name, lines) {
  const [, file, line] = spec.match(/^([^\s:@]+\.\w+):(\d+)/) ?? [];
  if (file) return file === name ? line - 1 : -1;
  const func = spec.match(/^\w+/)?.[0];
  const declaration = new RegExp(`^\\w.*\\b${func}\\(`);
  return func ? lines.findIndex(text => declaration.test(text)) : -1;
}

function sourceView(path, text, spec) {
  const name = path.split("/").pop();
  if (text === undefined) return make("p", {}, `${name}: its text is not in the report`);
  const lines = text.trimEnd().split("\n");
  const probed = probedLine(spec, name, lines);
  const numbered = lines.map((line, index) => `${String(index + 1).padStart(6)}  ${line}\n`);
  return expandable({ open: probed >= 0 }, name, details => {
    const mark = probed >= 0 ? make("mark", {}, numbered[probed] ?? "") : null;
    const view = make("pre", { className: "source" },
      numbered.slice(0, Math.max(probed, 0)).join(""), mark, numbered.slice(probed + 1).join(""));
    details.append(view);
    if (mark) view.scrollTop = mark.offsetTop - view.clientHeight / 3;
  });
}

function checkView(results, sources) {
  const [first] = results;
  const badges = results.map(result => make("span", { className: `badge ${standing(result)}` },
    `${result.output}: ${result.verdict}`));
  const spec = results.find(result => result.spec)?.spec ?? "";
  return expandable({ className: "check" }, [...badges, `${guestOf(first)} ${first.id}`],
    details => details.append(outputsTable(results),
      ...[...first.sources, first.case_file].filter(Boolean).map(
        path => sourceView(path, sources.get(path), spec))));
}

// Yields each check with a wanted result, failures first. Unpacks a cell only on reaching it.
async function* findChecks(cells, wanted, word) {
  for (const cell of cells.filter(cell => cell.tallies.some(wanted))) {
    const { checks, sources } = await unpack(cell);
    const texts = new Map(sources);
    checks.sort((a, b) => b.some(hasFailed) - a.some(hasFailed));
    for (const results of checks) {
      if (results.some(wanted) && `${cell.guest} ${results[0].id}`.includes(word))
        yield checkView(results, texts);
    }
  }
}

function pagedList(checks) {
  const more = make("button", { className: "more", hidden: true, onclick: nextPage }, "Show more");
  const list = make("div", { className: "list" }, more);
  let ahead = checks.next();

  async function nextPage() {
    more.hidden = true;
    list.ariaBusy = "true";
    for (let count = 0; count < PAGE_SIZE && !(await ahead).done; count++) {
      more.before((await ahead).value);
      ahead = checks.next();
    }
    more.hidden = (await ahead).done;
    if (list.firstChild === more) more.before(make("p", {}, "No check matches."));
    list.ariaBusy = "false";
  }

  nextPage();
  return list;
}

function checkList(title, cells, belongs) {
  const count = test => total(cells.flatMap(cell => cell.tallies).filter(test));
  const wanted = result => belongs(result) && isShown(result);
  const [all, shown] = [count(belongs), count(wanted)];
  if (!all) return [];
  const holder = make("div", {});
  const search = make("input", {
    type: "search", placeholder: "Part of a guest or check, then Enter", ariaLabel: "Search",
    onchange: () => fill(holder, pagedList(findChecks(cells, wanted, search.value.trim()))),
  });
  search.onchange();
  return [make("h2", {}, `${title} (${shown < all ? `${shown} of ` : ""}${all})`), search, holder];
}

function showCell() {
  fill(section("cell"), openCell ?
    checkList(`${openCell.topic} on ${openCell.guest}`, [openCell], () => true) : []);
}

function matrixCell(cell, output) {
  const tallies = cell?.tallies.filter(tally => tally.output === output && isShown(tally)) ?? [];
  if (!tallies.length) return make("td", {});
  const failed = total(tallies.filter(hasFailed));
  const colour = STANDINGS.find(name => tallies.some(tally => standing(tally) === name));
  return make("td", { className: colour }, make("button", {
    title: visible(`${total(tallies)} checks: ${tallies.map(
      tally => `${tally.count} ${tally.verdict}`).join(", ")}`),
    onclick() {
      openCell = cell;
      showCell();
      section("cell").scrollIntoView();
    },
  }, failed ? `${failed} failed` : total(tallies)));
}

function showMatrix() {
  const guests = distinct(report.parts.map(guestOf)).map(
    guest => report.parts.filter(part => guestOf(part) === guest));
  const columns = cellOf => guests.flatMap(parts => {
    const cells = parts.map(cellOf);
    cells[0].classList.add("first");
    return cells;
  });
  fill(section("matrix"),
    make("thead", {},
      make("tr", {}, make("th", { rowSpan: 2 }), guests.map(parts => make("th",
        { colSpan: parts.length, className: "first" },
        parts[0].arch, make("br", {}), parts[0].kernel))),
      make("tr", {}, columns(part => make("th", {}, part.output)))),
    make("tbody", {}, distinct(report.cells.map(cell => cell.topic)).sort().map(topic =>
      make("tr", {}, make("th", {}, topic), columns(part => matrixCell(report.cells.find(
        cell => cell.topic === topic && cell.guest === guestOf(part)), part.output))))));
}

function showResults() {
  const blames = distinct(report.cells.flatMap(cell => cell.tallies.map(tally => tally.known)));
  showMatrix();
  showCell();
  fill(section("failures"), checkList("Failures", report.cells, hasFailed));
  fill(section("known"), blames.filter(Boolean).sort().flatMap(blame => checkList(
    `Known faults of the ${blame}`, report.cells, result => result.known === blame)));
}

function showFilters() {
  const tallies = report.cells.flatMap(cell => cell.tallies);
  for (const verdict of report.verdicts) {
    const count = total(tallies.filter(tally => tally.verdict === verdict));
    const box = make("input", {
      type: "checkbox", checked: true, value: verdict,
      onchange() {
        shownVerdicts[box.checked ? "add" : "delete"](verdict);
        showResults();
      },
    });
    if (count) section("filters").append(make("label", {}, box, ` ${verdict} (${count})`));
  }
}

function showSummary() {
  const { passed, failed, skipped } = report.totals;
  fill(section("summary"),
    make("p", {}, "Resolver ", make("code", {}, report.resolver),
      report.resolverVersion && ` (${report.resolverVersion})`, `, seed ${report.seed}`),
    make("p", {}, make("strong", { className: `badge ${failed ? "failed" : "right"}` },
      `${passed} passed, ${failed} failed, ${skipped} skipped`)),
    report.notes.map(note => make("p", {},
      make("span", { className: note.passed ? "" : "badge failed" }, note.text))));
}

function showFindings() {
  fill(section("findings"), report.tables.flatMap(table => [
    make("h2", {}, table.title), make("p", {}, table.note),
    make("div", { className: "wide" }, make("table", { className: "findings" },
      make("tr", {}, table.columns.map(title => make("th", {}, title))),
      table.rows.map(row => make("tr", {}, row.map((text, column) => make("td", {
        className: table.columns[column] === "Example" ? "command" :
          /^[\d,.]+%?$/.test(text) ? "number" : "",
      }, text))))))]));
}

function showGuests() {
  const tools = distinct(report.parts.flatMap(part => Object.keys(part.versions)));
  fill(section("versions"),
    make("tr", {}, ["guest", ...tools].map(name => make("th", {}, name))),
    distinct(report.parts.map(guestOf)).map(guest => make("tr", {}, make("th", {}, guest),
      tools.map(tool => make("td", {}, distinct(report.parts.filter(
        part => guestOf(part) === guest).map(part => part.versions[tool])).filter(
        Boolean).join("; "))))));
  const lost = report.parts.filter(part => part.console);
  fill(section("consoles"), lost.length ? make("h2", {}, "Consoles of lost guests") : null,
    lost.map(part => expandable({}, `${guestOf(part)} ${part.output}`,
      details => details.append(make("pre", {}, part.console)))));
}

showSummary();
showFilters();
showFindings();
showGuests();
showResults();
