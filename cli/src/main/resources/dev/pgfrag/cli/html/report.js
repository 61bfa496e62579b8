'use strict';
(() => {
  // The report wrote this text as markup, with every name in it escaped.
  addEventListener('toggle', ({target}) => {
    const deferred = target.querySelector('noscript');
    if (deferred) deferred.outerHTML = deferred.textContent;
  }, true);

  const sectionAt = hash => document.getElementById(hash.slice(1))?.closest('details');
  const unfold = hash => {
    const section = sectionAt(hash);
    if (section) {
      section.open = true;
      section.scrollIntoView();
    }
  };
  addEventListener('hashchange', () => unfold(location.hash));
  unfold(location.hash);

  const table = document.getElementById('ranking');
  if (!table) return;
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const words = new Intl.Collator('en', {numeric: true});

  // Figures start with the largest and names with A. A missing figure is last either way.
  const sort = heading => {
    const column = heading.cellIndex;
    const numeric = 'key' in rows[0].cells[column].dataset;
    const was = heading.getAttribute('aria-sort');
    const rising = was ? was === 'descending' : !numeric;
    const sign = rising ? 1 : -1;
    const keyed = rows.map(row => [numeric ? row.cells[column].dataset.key : row.cells[column].textContent, row]);
    keyed.sort(([a], [b]) => (a === '') - (b === '') || sign * (numeric ? a - b : words.compare(a, b)));
    headings.forEach(other => other.removeAttribute('aria-sort'));
    heading.setAttribute('aria-sort', rising ? 'ascending' : 'descending');
    table.tBodies[0].replaceChildren(...keyed.map(([, row]) => row));
  };
  headings.forEach(heading => heading.addEventListener('click', () => sort(heading)));

  const filter = document.getElementById('filter');
  if (!filter) return;
  const sections = rows.map(row => sectionAt(row.querySelector('a')?.hash ?? ''));
  const texts = rows.map(row => [...row.cells].map(cell => cell.textContent).join(' ').toLowerCase());
  filter.hidden = false;
  filter.addEventListener('input', () => {
    const wanted = filter.value.trim().toLowerCase();
    rows.forEach((row, n) => {
      row.hidden = !texts[n].includes(wanted);
      if (sections[n]) sections[n].hidden = row.hidden;
    });
  });
})();
