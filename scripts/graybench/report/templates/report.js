// Sorting, filtering and opening. Without this script everything can still be read.

// Cells with no figure go last. Rates of different units are kept apart.
function sortBy(table, header) {
  const ascending = header.getAttribute("aria-sort") !== "ascending";
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const text = (cell) => cell.textContent.trim();
  const byBlank = (a, b) => (text(a) === "") - (text(b) === "");
  const byUnit = (a, b) => (a.dataset.unit ?? "").localeCompare(b.dataset.unit ?? "");
  const byValue = (a, b) =>
    "value" in a.dataset
      ? a.dataset.value - b.dataset.value
      : text(a).localeCompare(text(b), "en", { numeric: true });
  const compare = (a, b) => byBlank(a, b) || byUnit(a, b) || byValue(a, b) * (ascending ? 1 : -1);
  const column = header.cellIndex;
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => compare(a.cells[column], b.cells[column]));
  table.tBodies[0].append(...rows);
}

for (const header of document.querySelectorAll(".sortable th")) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  header.append(button);
  header.addEventListener("click", () => sortBy(header.closest("table"), header));
}

const search = document.getElementById("search");

// A size may be typed as the headings show it, n=30, or as rows' names have it, n:30. It must match
// whole, so that n=3 does not find n:30.
function matches(text, word) {
  const size = word.match(/^n[=:](\d+)$/);
  if (size) return new RegExp(`\\bn:${size[1]}\\b`).test(text);
  return text.includes(word) || text.includes(word.replaceAll("=", ":"));
}

function filter() {
  const words = search.value.toLowerCase().replace(/\s*=\s*/g, "=").split(/[\s,]+/);
  const rows = [...document.getElementById("every-row").tBodies[0].rows];
  for (const row of rows) {
    const cells = [...row.querySelectorAll("td:not(.number)")];
    const text = cells.map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => matches(text, word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("found").textContent =
    shown === 0 ? `No row matches \u201c${search.value}\u201d.` : `${shown} of ${rows.length} rows`;
}

search.hidden = false;
search.addEventListener("input", filter);
// After Back, a browser puts the box's text back just after this event, and sends no other.
window.addEventListener("pageshow", () => setTimeout(filter));

// A browser cannot scroll to what a closed fold hides, so the fold is opened first.
function openTarget(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  const fold = target?.closest("details");
  if (!fold || fold.open) return;
  fold.open = true;
  target.scrollIntoView();
}

// A link to the address that is already shown causes no hashchange.
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.addEventListener("click", () => link.hash === location.hash && openTarget(link.hash));
}
window.addEventListener("hashchange", () => openTarget(location.hash));
openTarget(location.hash);
