// The report's views, its source viewer, and the sorting and filtering of its table.
// Text from the page's data only ever goes into text nodes.
"use strict";

const LINE_HEIGHT = 18;
const LINES_PER_SECTION = 200; // a section is plain text until it comes near the view
const viewer = document.getElementById("viewer");
const code = viewer.querySelector(".code");
const watcher = new IntersectionObserver(
  entries => entries.filter(entry => entry.isIntersecting).forEach(entry => colour(entry.target)),
  { root: code, rootMargin: "100%" });
const input = document.getElementById("input");
const view = document.getElementById("view");
const overview = [...view.childNodes];
let shown = {};
let viewNumber = "0";

function element(tag, text, parent) {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text;
  return made;
}

function colourOf(traces, covered) {
  if (traces === 0) return covered ? "saved" : "never";
  if (traces < shown.rareBelow) return "rare";
  return traces < 1e3 ? "heat1" : traces < 1e4 ? "heat2" : "heat3";
}

function addRow(section, number) {
  const [, traces, valid, branches, covered, rare, saved, example] = shown.counts.get(number) ?? [];
  const row = element("div", "", section);
  element("span", number, row);
  const count = !branches ? "" : saved && !traces ? "saved" : traces.toLocaleString("en");
  const cell = element("span", example ? "" : count, row);
  if (example) element("a", count, cell).href = `#input-${example}`;
  element("span", branches > 1 ? `${covered}/${branches}` : "", row);
  element("code", shown.texts[number - 1] ?? "", row);
  if (!branches) return;
  row.className = colourOf(traces, covered) + (covered < branches ? " gap" : rare || (saved && traces) ? " weak" : "");
  row.title = `Branches that start here: ${branches}, of which ${covered} covered and ${rare} rare. ` +
    (saved ? `Covered only by saved cases: ${saved}. ` : "") +
    `The most unique traces of any: ${traces}, and of valid ones: ${valid}.` +
    (example ? " The count opens the smallest input that reaches a rare one." : "");
}

function colour(section) {
  if (section.children.length || !section.isConnected) return;
  const start = Number(section.dataset.start);
  section.replaceChildren();
  for (const number of shown.numbers.slice(start, start + LINES_PER_SECTION)) addRow(section, number);
}

function recordsOf(holder) {
  return (holder?.dataset.lines ?? "").split(" ").filter(Boolean).map(each => each.split(",").map(Number));
}

// A property's own view lists only the lines that it covers.
function countsOf(file, own) {
  const all = recordsOf(file);
  const records = viewNumber === "0" ? all
    : [...all.map(([line, , , branches]) => [line, 0, 0, branches, 0, 0, 0, 0]), ...recordsOf(own)];
  return new Map(records.map(record => [record[0], record]));
}

function showFile(file, own) {
  const counts = countsOf(file, own);
  const rareBelow = Number((own ?? file).dataset.rare);
  const texts = file.textContent ? file.textContent.split("\n") : [];
  const numbers = texts.length ? texts.map((_, i) => i + 1) : [...counts.keys()];
  const widest = texts.reduce((most, text) => Math.max(most, text.replaceAll("\t", "    ").length), 0);
  shown = { file, counts, rareBelow, texts, numbers, chosen: -1 };
  watcher.disconnect();
  code.replaceChildren();
  for (let start = 0; start < numbers.length; start += LINES_PER_SECTION) {
    const section = element("section", texts.slice(start, start + LINES_PER_SECTION).join("\n"), code);
    section.dataset.start = start;
    section.style.height = `${Math.min(LINES_PER_SECTION, numbers.length - start) * LINE_HEIGHT}px`;
    section.style.minWidth = `${widest + 32}ch`;
    watcher.observe(section);
  }
  viewer.querySelector(".key .rare").textContent = `under ${rareBelow}`;
  viewer.querySelector("b").textContent = file.dataset.path;
  viewer.querySelector(".warning").textContent = file.dataset.note;
}

function choose(index) {
  code.querySelector(".chosen")?.classList.remove("chosen");
  shown.chosen = index;
  code.scrollTop = index * LINE_HEIGHT - code.clientHeight / 3;
  if (index < 0) return;
  const section = code.children[Math.floor(index / LINES_PER_SECTION)];
  colour(section);
  section.children[index % LINES_PER_SECTION].classList.add("chosen");
}

function chooseNextWeak() {
  const isWeak = number => {
    const [, , , branches, covered, rare, saved] = shown.counts.get(number) ?? [];
    return covered < branches || rare > 0 || saved > 0;
  };
  const next = shown.numbers.findIndex((number, index) => index > shown.chosen && isWeak(number));
  choose(next < 0 ? shown.numbers.findIndex(isWeak) : next);
}

function showView(number, section) {
  const template = document.getElementById(`property-${number}`);
  viewNumber = template ? number : "0";
  shown = {};
  view.replaceChildren(...(template ? [template.content.cloneNode(true)] : overview));
  document.querySelector("h1").hidden = Boolean(template);
  (document.getElementById(section) ?? document.body).scrollIntoView();
}

function showInput(number) {
  const example = document.getElementById(`example-${number}`);
  if (!example) return;
  input.lastElementChild.replaceChildren(...example.cloneNode(true).childNodes);
  if (!input.open) input.showModal();
}

function follow(event) {
  const [, number, section] = location.hash.match(/^#view-(\d+)-?(\w*)$/) ?? [];
  if (number || (event && !location.hash)) showView(number, section);
  showInput(location.hash.match(/^#input-(\d+)$/)?.[1]);
  const [, id, line] = location.hash.match(/^#source-(\d+)-(\d+)$/) ?? [];
  const file = document.getElementById(`file-${id}`);
  if (!file) return viewer.close();
  if (file !== shown.file) showFile(file, document.getElementById(`counts-${id}`));
  if (!viewer.open) viewer.showModal();
  choose(shown.numbers.indexOf(Number(line)));
  code.focus();
}

addEventListener("hashchange", follow);
viewer.addEventListener("close", () => {
  if (!viewer.open && location.hash.startsWith("#source-")) history.replaceState(null, "", "#closed");
});
document.getElementById("close").onclick = () => viewer.close();
input.querySelector("button").onclick = () => input.close();
document.getElementById("next").onclick = chooseNextWeak;
follow();

function sortBy(table, column) {
  const keyOf = row => column < 2 ? row.cells[0].textContent
    : -Number(row.cells[column].textContent.replaceAll(",", ""));
  const sorted = (items, rowOf) => items.map(item => [keyOf(rowOf(item)), item])
    .sort(([a], [b]) => (a > b) - (a < b)).map(([, item]) => item);
  for (const body of sorted([...table.tBodies], each => each.rows[0])) {
    for (const row of sorted([...body.rows].slice(1), each => each)) body.append(row);
    table.append(body);
  }
}

function filterBy(table, text) {
  const matches = row => row.cells[0].textContent.toLowerCase().includes(text);
  for (const body of table.tBodies) {
    const [file, ...functions] = body.rows;
    for (const row of functions) row.hidden = !matches(file) && !matches(row);
    body.hidden = functions.every(row => row.hidden);
    body.classList.toggle("open", !matches(file));
  }
}

document.addEventListener("click", event => {
  const { target } = event;
  if (target.matches('a[href^="#input-"]')) {
    event.preventDefault();
    showInput(target.hash.slice("#input-".length));
  }
  if (target.matches("#outline button")) target.closest("tbody").classList.toggle("open");
  if (target.matches("#outline th")) sortBy(target.closest("table"), target.cellIndex);
});
view.addEventListener("input", ({ target }) =>
  filterBy(document.getElementById("outline"), target.value.toLowerCase()), true);
