// The data, and the few helpers that every part of the page uses. Text from the data only ever
// becomes a text node or is drawn on a canvas, so none of it is read as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const summary = data.summary;
const jobs = summary.jobs;
const byRunKey = new Map();

/** A variant's name without the parameters that `other` has too. */
const apart = (name, other) =>
  name
    .split(";")
    .filter((part) => !other.split(";").includes(part))
    .join(";") || name;

let runCount = 0;
for (const job of jobs) {
  const names = [...new Set(job.answers.flatMap((answer) => answer.variants.map((entry) => entry.variant)))];
  const shared = names[0]
    .split(";")
    .filter((part) => names.every((name) => name.split(";").includes(part)))
    .join(";");
  for (const answer of job.answers) {
    for (const entry of answer.variants) {
      const id = runCount++;
      for (const [name, column] of Object.entries(data.runs)) entry[name] = column[id];
      Object.assign(entry, data.subjects[entry.subject], { id, label: apart(entry.variant, shared), job, answer });
      byRunKey.set(entry.run_key, entry);
    }
  }
}

const COLORS = { a: "#1f6fb5", b: "#c96a12", good: "#17734a", bad: "#b3261e", plain: "#9db4cc" };
const ran = (entry) => entry.status === "ok";
const distinct = (values) => [...new Set(values)];
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const inOrder = (a, b) => a - b || String(a).localeCompare(b, "en");

const number = (value) => String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
const count = (value) => Math.round(value).toLocaleString("en-US");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const percent = (value) => (Number.isFinite(value) ? `${value.toFixed(Math.abs(value) < 10 ? 1 : 0)} %` : "–");
const excess = (ratio) => (ratio < data.scales.multiple_from ? percent(100 * (ratio - 1)) : `${number(ratio)}×`);
function scaled(value, { step, units }) {
  let unit = 0;
  for (; value >= step && unit < units.length - 1; unit++) value /= step;
  return `${number(value)}\u00a0${units[unit]}`.trim();
}
const time = (ns) => scaled(ns, data.scales.time);
const bytes = (value) => scaled(value, data.scales.bytes);
const brief = (value) => scaled(value, { step: 1000, units: ["", "K", "M", "G", "T"] });

/** el("td.number", {title: "..."}, "text", child): properties are optional, empty children skipped. */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  node.append(...children.flat(Infinity).filter(Boolean).flatMap(breakable));
  return node;
}
/** Lets a variant's name wrap between its parameters. */
function breakable(child) {
  return typeof child === "string"
    ? child.split(/(?<=;)(?=\S)/).flatMap((part, index) => (index ? [document.createElement("wbr"), part] : part))
    : child;
}
const fill = (id, ...children) => document.getElementById(id).replaceChildren(el("div", children));
const card = (title, ...children) => el("div.card", el("h3", title), children);
const link = (text, onclick) => el("button.link", { onclick }, text);

function bar(share, tone) {
  const inner = el(tone ? `div.${tone}` : "div");
  inner.style.width = `${100 * Math.min(1, share)}%`;
  return el("div.bar", inner);
}

/** Fills `parent` a page at a time, so that the size of a sweep never slows the page. */
function paged(parent, items, render, pageSize) {
  let shown = 0;
  const more = el("button", { onclick: () => add(10 * pageSize) });
  function add(size) {
    parent.append(...items.slice(shown, shown + size).map(render));
    shown += size;
    more.textContent = `Show more (${count(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  add(pageSize);
  return [parent, more];
}

/** A heading that starts with # marks a column of numbers. */
function table(headings, rows, cells, pageSize = 16) {
  const kind = (tag, column) => (headings[column].startsWith("#") ? `${tag}.number` : tag);
  const head = el(
    "tr",
    headings.map((heading, column) => el(kind("th", column), heading.replace(/^#/, ""))),
  );
  return paged(
    el("table", head),
    rows,
    (row) =>
      el(
        "tr",
        cells(row).map((cell, column) => el(kind("td", column), cell)),
      ),
    pageSize,
  );
}

function choice(label, items, chosen, name, onchange) {
  const select = el("select", { onchange: () => onchange(items[select.selectedIndex]) });
  const listAll = () => {
    select.replaceChildren(
      el(
        "optgroup",
        items.map((item) => el("option", { selected: item === chosen }, name(item))),
      ),
    );
    select.onpointerdown = select.onfocus = null;
  };
  // Thousands of options are slow to lay out, so they wait until the list is opened.
  select.append(el("option", name(chosen)));
  select.onpointerdown = select.onfocus = listAll;
  if (items.length < 500) listAll();
  return el("label", el("span.dim", `${label} `), select);
}

function chart(option, onclick) {
  const box = el("div.chart");
  let drawn;
  const observer = new ResizeObserver(() => {
    if (!box.isConnected) {
      observer.disconnect();
      drawn?.dispose();
    } else if (drawn) {
      drawn.resize();
    } else {
      drawn = echarts.init(box);
      drawn.setOption({
        animation: false,
        ...option,
        tooltip: { renderMode: "richText", confine: true, ...option.tooltip },
      });
      if (onclick) drawn.on("click", onclick);
    }
  });
  observer.observe(box);
  return box;
}
const axis = (name, gap, rest) => ({ name, nameLocation: "middle", nameGap: gap, ...rest });

/** A run's launches in full, from the compressed block that holds them. */
async function launchesOf(entry) {
  const packed = Uint8Array.from(atob(data.blocks[Math.floor(entry.id / data.block_runs)]), (c) => c.charCodeAt(0));
  const block = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const named = (names, values) => Object.fromEntries(names.map((name, index) => [name, values[index]]));
  return block[entry.id % data.block_runs].map((launch) => ({
    ...launch,
    ...named(data.figures, launch.figures),
    ...named(data.counters, launch.counters),
  }));
}
