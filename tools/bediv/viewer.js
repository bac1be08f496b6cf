// The report's source viewer, and the sorting and filtering of its table. Text from the page's
// data only ever goes into text nodes.
"use strict";

const LINE_HEIGHT = 18;
const LINES_PER_SECTION = 200; // a section is laid out only when it comes into view
const viewer = document.getElementById("viewer");
const code = viewer.querySelector(".code");
let shown = { file: null, rows: [], weak: [], chosen: -1 };

function element(tag, text, parent) {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text;
  return made;
}

function colourOf(traces) {
  if (traces === 0) return "never";
  if (traces < Number(viewer.dataset.rare)) return "rare";
  return traces < 1e3 ? "heat1" : traces < 1e4 ? "heat2" : "heat3";
}

function addRow(section, number, text, counts) {
  const [, traces, valid, branches, covered, rare] = counts ?? [];
  const row = element("div", "", section);
  element("span", number, row);
  element("span", counts ? traces.toLocaleString("en") : "", row);
  element("span", branches > 1 ? `${covered}/${branches}` : "", row);
  element("code", text, row);
  if (counts) {
    row.className = colourOf(traces) + (covered < branches ? " gap" : rare ? " weak" : "");
    row.title = `At least ${traces} unique traces, ${valid} of them valid. ` +
      `Branches: ${branches}, of which ${covered} covered and ${rare} rare.`;
    if (covered < branches || rare) shown.weak.push(shown.rows.length);
  }
  shown.rows.push({ number, row });
}

function showFile(file) {
  const records = file.dataset.lines.split(" ").filter(Boolean).map(each => each.split(",").map(Number));
  const counts = new Map(records.map(record => [record[0], record]));
  const texts = file.textContent ? file.textContent.split("\n") : [];
  const numbers = texts.length ? texts.map((_, i) => i + 1) : [...counts.keys()];
  const widest = texts.reduce((most, text) => Math.max(most, text.replaceAll("\t", "        ").length), 0);
  const sections = document.createDocumentFragment();
  shown = { file, rows: [], weak: [], chosen: -1 };
  for (let at = 0; at < numbers.length; at += LINES_PER_SECTION) {
    const part = numbers.slice(at, at + LINES_PER_SECTION);
    const section = element("section", "", sections);
    section.style.height = `${part.length * LINE_HEIGHT}px`;
    section.style.minWidth = `${widest + 32}ch`;
    for (const number of part) addRow(section, number, texts[number - 1] ?? "", counts.get(number));
  }
  viewer.querySelector("b").textContent = file.dataset.path;
  viewer.querySelector(".warning").textContent = file.dataset.note;
  code.replaceChildren(sections);
}

function choose(index) {
  shown.rows[shown.chosen]?.row.classList.remove("chosen");
  shown.rows[index]?.row.classList.add("chosen");
  shown.chosen = index;
  code.scrollTop = index * LINE_HEIGHT - code.clientHeight / 3;
}

function follow() {
  const [, id, line] = location.hash.match(/^#source-(\d+)-(\d+)$/) ?? [];
  const file = document.getElementById(`file-${id}`);
  if (!file) return viewer.close();
  if (file !== shown.file) showFile(file);
  if (!viewer.open) viewer.showModal();
  choose(shown.rows.findIndex(each => each.number === Number(line)));
  code.focus();
}

addEventListener("hashchange", follow);
viewer.addEventListener("close", () => {
  if (!viewer.open && location.hash.startsWith("#source-")) history.replaceState(null, "", "#closed");
});
document.getElementById("close").onclick = () => viewer.close();
document.getElementById("next").onclick = () =>
  choose(shown.weak.find(index => index > shown.chosen) ?? shown.weak[0] ?? -1);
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

const outline = document.getElementById("outline");
if (outline) {
  outline.onclick = ({ target }) => {
    if (target.matches("button")) target.closest("tbody").classList.toggle("open");
    if (target.matches("th")) sortBy(outline, target.cellIndex);
  };
  document.getElementById("filter").oninput = ({ target }) => filterBy(outline, target.value.toLowerCase());
}
