// One job on one GPU: its ranking and the charts over its axes.
const METRICS = [
  { name: "Duration", of: (entry) => entry.time_ns, text: time },
  { name: "DRAM traffic", of: (entry) => entry.dramBytes, text: bytes },
  { name: "L2 traffic", of: (entry) => entry.l2Bytes, text: bytes },
  { name: "Shared wavefronts", of: (entry) => entry.wavefronts, text: brief },
  { name: "Achieved occupancy", of: (entry) => entry.occupancy, text: percent, higherIsBetter: true },
];

function explore(job, answer, focus) {
  if (!job) return Promise.resolve();
  const baseline = summary.hardware_study?.configurations[0].baseline;
  const answered = job.answers.filter((each) => each.best.length);
  answer ??= answered.find((each) => each.hardware === baseline) ?? answered[0] ?? job.answers[0];
  const entries = answer.variants.filter(ran);
  const pick = (entry) => {
    compare(entries, entries[0], entry);
    document.getElementById("compare").scrollIntoView();
  };
  fill(
    "explore",
    el("h2", "Explore"),
    el(
      "div.controls",
      choice(
        "Job",
        jobs,
        job,
        (each) => each.name,
        (next) =>
          explore(
            next,
            next.answers.find((each) => each.hardware === answer.hardware),
          ),
      ),
      choice(
        "GPU",
        job.answers,
        answer,
        (each) => each.hardware,
        (next) => explore(job, next),
      ),
    ),
    el(
      "div.pair",
      ranking(answer, pick),
      heatMap(entries, pick),
      job.answers.length > 1 && curves(job, answer),
      roofline(answer, entries, pick),
    ),
  );
  const other = focus && ran(focus) && focus !== entries[0] ? focus : entries.findLast((entry) => !entry.flag);
  return compare(entries, entries[0], other);
}

function ranking(answer, pick) {
  const slowest = most(answer.variants.filter(ran).map((entry) => entry.time_ns));
  const best = new Set(answer.best);
  const copies = distinct(answer.variants.filter(ran).map((entry) => entry.transfer_ns)).length > 1;
  return card(
    "Ranking",
    el(
      "div.scroll",
      table(
        ["Variant", "#Time", "", "#×\u00a0best", "Limited by", copies ? "#Copies" : ""],
        answer.variants,
        (entry) =>
          ran(entry)
            ? [
                [link(entry.label, () => pick(entry)), entry.flag && el("div.bad", entry.flag)],
                time(entry.time_ns),
                bar(entry.time_ns / slowest, entry.flag ? "bad" : best.has(entry.variant) && "good"),
                entry.slowdown.toFixed(2),
                data.limits[entry.bottleneck],
                copies && time(entry.transfer_ns),
              ]
            : [[entry.label, el("div.bad", entry.status)]],
        40,
      ),
    ),
  );
}

/** A card whose controls change `state` and draw it again. */
function panel(title, state, draw) {
  const box = el("div.card");
  const control = (label, key, items, name = String) =>
    items.length > 1 &&
    choice(label, items, state[key], name, (item) => {
      state[key] = item;
      redraw();
    });
  const redraw = () => box.replaceChildren(el("h3", title), el("div", draw(control)));
  redraw();
  return box;
}

function heatMap(entries, pick) {
  const WORKLOAD = "(workload)";
  const paramOf = (entry, name) => (name === WORKLOAD ? entry.workload : (entry.params[name] ?? "–"));
  const valuesOf = (name) => distinct(entries.map((entry) => paramOf(entry, name))).sort(inOrder);
  const names = [...distinct(entries.flatMap((entry) => Object.keys(entry.params))), WORKLOAD].filter(
    (name) => valuesOf(name).length > 1,
  );
  // The workloads of a group may have no parameter in common, and then span no plane.
  const meet = (x, y) => x !== y && entries.some((entry) => x in entry.params && y in entry.params);
  const x = names.find((one) => names.some((other) => meet(one, other)));
  if (!x) return null;
  const state = { x, y: names.find((other) => meet(x, other)), metric: METRICS[0] };
  return panel("Heat map", state, (control) => {
    const { metric } = state;
    const [xs, ys] = [valuesOf(state.x), valuesOf(state.y)];
    const [columnOf, rowOf] = [xs, ys].map((values) => new Map(values.map((value, index) => [value, index])));
    const cells = new Map();
    for (const entry of entries.filter((each) => !each.flag)) {
      const at = [columnOf.get(paramOf(entry, state.x)), rowOf.get(paramOf(entry, state.y))];
      if (!cells.has(String(at))) cells.set(String(at), { at, entry });
    }
    const shown = [...cells.values()];
    const shades = shown.map(({ entry }) => Math.log1p(metric.of(entry)));
    const ramp = ["#7fcf9f", "#f6efb4", "#ee9a7c"];
    return [
      el(
        "div.controls",
        control("Across", "x", names),
        control("Up", "y", names),
        control("Show", "metric", METRICS, (each) => each.name),
      ),
      chart(
        {
          grid: { left: 36, right: 10, top: 6, bottom: 28, containLabel: true },
          xAxis: axis(state.x, 26, { type: "category", data: xs }),
          yAxis: axis(state.y, 16 + 7 * most(ys.map((value) => value.length)), { type: "category", data: ys }),
          visualMap: {
            show: false,
            min: least(shades),
            max: Math.max(most(shades), least(shades) + Math.log(1.5)),
            inRange: { color: metric.higherIsBetter ? ramp.reverse() : ramp },
          },
          tooltip: {
            formatter: ({ dataIndex }) =>
              `${shown[dataIndex].entry.label}\n${metric.text(metric.of(shown[dataIndex].entry))}`,
          },
          series: [
            {
              type: "heatmap",
              progressive: 0,
              data: shown.map(({ at }, index) => [...at, shades[index]]),
              itemStyle: { borderColor: "#fff", borderWidth: shown.length < 400 ? 2 : 0 },
              label: {
                show: xs.length <= 9 && ys.length <= 16,
                color: "#1c2430",
                formatter: ({ dataIndex }) => metric.text(metric.of(shown[dataIndex].entry)),
              },
            },
          ],
        },
        ({ dataIndex }) => pick(shown[dataIndex].entry),
      ),
      names.length > 2 && el("p.dim", "Each cell is the fastest variant over the other parameters."),
    ];
  });
}

function curves(job, answer) {
  const GPU = "(GPU)";
  const here = data.hardware[answer.hardware];
  const settingOf = (hardware, key) => (key === GPU ? hardware.arch : (hardware.settings[key] ?? "stock"));
  const all = job.answers.map((each) => ({ answer: each, hardware: data.hardware[each.hardware] }));
  const keys = [...distinct(all.flatMap(({ hardware }) => Object.keys(hardware.settings))), GPU].filter(
    (key) => distinct(all.map(({ hardware }) => settingOf(hardware, key))).length > 1,
  );
  const state = { key: keys[0], metric: METRICS[0] };
  return panel("Across the hardware", state, (control) => {
    const { key, metric } = state;
    const points = all.filter(({ hardware }) =>
      keys.every((other) => other === key || settingOf(hardware, other) === settingOf(here, other)),
    );
    const best = (point) => point.answer.variants[0].time_ns ?? Infinity;
    points.sort((a, b) =>
      key === GPU ? best(b) - best(a) : inOrder(settingOf(a.hardware, key), settingOf(b.hardware, key)),
    );
    const names = distinct([
      ...points.flatMap((point) => point.answer.best.slice(0, 1)),
      ...answer.variants.filter(ran).map((entry) => entry.variant),
    ]).slice(0, 8);
    const rows = names.map((name) =>
      points.map((point) => point.answer.variants.find((entry) => entry.variant === name && ran(entry))),
    );
    // Counted in µs or ms, a scale of powers of two has round ticks.
    const log = key === GPU && metric === METRICS[0];
    const unit = log ? 1000 ** Math.floor(Math.log10(least(rows.flat().filter(Boolean).map(metric.of))) / 3) : 1;
    const text = (value) => (Number.isFinite(value) ? metric.text(value * unit) : "–");
    return [
      el(
        "div.controls",
        control("Along", "key", keys),
        control("Show", "metric", METRICS, (each) => each.name),
      ),
      chart({
        grid: { left: 10, right: 20, top: 40, bottom: key === GPU ? 4 : 28, containLabel: true },
        legend: { type: "scroll" },
        tooltip: { trigger: "axis", valueFormatter: text },
        xAxis: axis(key === GPU ? "" : key, 26, {
          type: "category",
          data: points.map(({ hardware }) => settingOf(hardware, key)),
          axisLabel: key === GPU ? { interval: 0, rotate: 30 } : {},
        }),
        yAxis: { type: log ? "log" : "value", logBase: 2, axisLabel: { formatter: text } },
        series: names.map((name, row) => ({
          name: rows[row].find(Boolean)?.label ?? name,
          type: "line",
          data: rows[row].map((entry) => entry && metric.of(entry) / unit),
        })),
      }),
    ];
  });
}

function roofline(answer, entries, pick) {
  const { flops_per_ns: peak, dram_bytes_per_ns: bandwidth } = data.hardware[answer.hardware];
  const shown = entries
    .filter((entry) => entry.flops > 0 && entry.dramBytes > 0)
    .slice(0, 2000)
    .reverse();
  if (!shown.length) return null;
  const points = shown.map((entry) => [entry.flops / entry.dramBytes, entry.flops / entry.time_ns]);
  const ridge = peak / bandwidth;
  const left = 10 ** Math.floor(Math.log10(Math.min(ridge / 10, least(points.map(([x]) => x)))));
  const right = 10 ** Math.ceil(Math.log10(Math.max(ridge * 2, most(points.map(([x]) => x)))));
  const best = new Set(answer.best);
  return card(
    "Roofline",
    chart(
      {
        grid: { left: 64, right: 20, top: 14, bottom: 44 },
        xAxis: axis("Arithmetic intensity (FLOP per DRAM byte)", 28, { type: "log", min: left, max: right }),
        yAxis: axis("FLOP/s", 48, { type: "log", axisLabel: { formatter: (value) => brief(1e9 * value) } }),
        tooltip: {
          formatter: ({ dataIndex, value }) =>
            `${shown[dataIndex].label}\n${brief(1e9 * value[1])}FLOP/s at ${number(value[0])} FLOP/byte`,
        },
        series: [
          {
            type: "line",
            silent: true,
            symbol: "none",
            color: "#5d6877",
            data: [
              [left, left * bandwidth],
              [ridge, peak],
              [right, peak],
            ],
          },
          {
            type: "scatter",
            data: points.map((value, index) => ({
              value,
              itemStyle: { color: best.has(shown[index].variant) ? COLORS.good : COLORS.plain },
            })),
          },
        ],
      },
      ({ dataIndex }) => pick(shown[dataIndex]),
    ),
    el(
      "p.dim",
      `Roofs: ${brief(1e9 * bandwidth)}B/s of DRAM and ${brief(1e9 * peak)}FLOP/s ` +
        `in single precision, without tensor cores.`,
    ),
  );
}
