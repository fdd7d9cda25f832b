// Two variants side by side, in Nsight Compute's terms.
const SECTOR_BYTES = 32;
const rate = (hits, all) => (100 * hits) / all;
const l1Reads = (l, unit) => l[`global_load_${unit}`] + l[`local_load_${unit}`] + l[`texture_${unit}`];
const l1HitRate = (l) => rate(l1Reads(l, "l1_hit_sectors"), l1Reads(l, "sectors"));
const l2HitRate = (l) => rate(l.l2_read_hit_sectors, l.l2_read_sectors);
const perRequest = (value) => (Number.isFinite(value) ? number(value) : "–");
const FACTS = [
  ["Duration", (l) => l.time_ns, time],
  ["Host copies", (l) => l.transfer_ns, time],
  ["Bottleneck", (l) => data.limits[l.bottleneck], String],
  ["Grid size", (l) => [l.grid_x, l.grid_y, l.grid_z].join(" × "), String],
  ["Block size", (l) => [l.block_x, l.block_y, l.block_z].join(" × "), String],
  ["Registers per thread", (l) => l.registers, count],
  ["Shared memory per block", (l) => l.static_shared_bytes + l.dynamic_shared_bytes, bytes],
  ["Executed instructions", (l) => l.warp_instructions, count],
  ["Compute (SM) throughput", (l) => l.sm_busy_pct, percent],
  ["L1/TEX cache throughput", (l) => l.l1_busy_pct, percent],
  ["L2 cache throughput", (l) => l.l2_busy_pct, percent],
  ["DRAM throughput", (l) => l.dram_busy_pct, percent],
  ["Global load sectors per request", (l) => l.global_load_sectors / l.global_load_requests, perRequest],
  ["Global store sectors per request", (l) => l.global_store_sectors / l.global_store_requests, perRequest],
  ["Shared wavefronts", (l) => l.shared_wavefronts, count],
  ["Shared bank conflicts", (l) => l.shared_wavefronts - l.shared_wavefronts_ideal, count],
  ["Local requests", (l) => l.local_load_requests + l.local_store_requests, count],
  ["Tensor core throughput", (l) => l.tensor_busy_pct, percent],
  ["TMA loads", (l) => SECTOR_BYTES * l.tma_load_sectors, bytes],
  ["TMA stores and reductions", (l) => SECTOR_BYTES * (l.tma_store_sectors + l.tma_reduce_sectors), bytes],
  ["Shared wavefronts for wgmma", (l) => l.gmma_shared_wavefronts, count],
  [
    "Shared memory of other blocks",
    (l) => SECTOR_BYTES * (l.cluster_load_sectors + l.cluster_store_sectors + l.cluster_atomic_sectors),
    bytes,
  ],
  ["Stalls at mbarriers, for copies", (l) => rate(l.copy_wait_cycles, l.stall_cycles), percent],
  ["Stalls at mbarriers, for other warps", (l) => rate(l.mbarrier_wait_cycles, l.stall_cycles), percent],
  ["Stalls for wgmma", (l) => rate(l.gmma_wait_cycles, l.stall_cycles), percent],
  ["Stalls at cluster barriers", (l) => rate(l.cluster_wait_cycles, l.stall_cycles), percent],
  ["L1/TEX read hit rate", l1HitRate, percent],
  ["L2 read hit rate", l2HitRate, percent],
  ["Share of the grid not sampled", (l) => 100 - 100 * l.sampled_fraction, percent],
];

let latestComparison = 0;

async function compare(entries, a, b, launchIndex) {
  const turn = ++latestComparison;
  if (!a) return fill("compare");
  const pair = distinct([a, b ?? a]);
  const all = await Promise.all(pair.map(launchesOf));
  if (turn !== latestComparison) return;
  launchIndex ??= all[0].findIndex((launch) => launch.time_ns === most(all[0].map((each) => each.time_ns)));
  const launches = all.map((own) => own[Math.min(launchIndex, own.length - 1)]);
  const longest = all.reduce((x, y) => (y.length > x.length ? y : x));
  const nameOf = (entry) => apart(entry.label, pair.find((other) => other !== entry)?.label ?? "");
  const sides = (title, draw) =>
    el(
      "div.pair",
      pair.map((entry, side) =>
        el(`div.card.${"ab"[side]}`, el("h3", title, el("span.tag", nameOf(entry))), draw(launches[side], entry)),
      ),
    );
  const facts = FACTS.filter(([, of]) => launches.some(of));
  fill(
    "compare",
    el("h2", `${pair.length > 1 ? "Side by side" : "In detail"}: ${a.job.name} on ${a.answer.hardware}`),
    el(
      "div.controls",
      entries.length > 1 && [
        choice(
          "A",
          entries,
          a,
          (entry) => entry.label,
          (next) => compare(entries, next, b),
        ),
        choice(
          "B",
          entries,
          b ?? a,
          (entry) => entry.label,
          (next) => compare(entries, a, next),
        ),
      ],
      longest.length > 1 &&
        choice(
          "Launch",
          [...longest.keys()],
          launchIndex,
          (index) => `${longest[index].launch}: ${longest[index].kernel}`,
          (next) => compare(entries, a, b, next),
        ),
    ),
    sides("Memory chart", memoryChart),
    sides("Source", source),
    el(
      "div.card",
      table(
        ["", ...pair.map((entry) => `#${nameOf(entry)}`), pair.length > 1 ? "#B over A" : ""],
        facts,
        ([name, of, text]) => {
          const values = launches.map(of);
          const ratio = values[1] / values[0];
          return [
            name,
            ...values.map((value) => text(value)),
            Number.isFinite(ratio) && ratio !== 1 && `${number(ratio)}×`,
          ];
        },
        FACTS.length,
      ),
    ),
    sides("Occupancy", occupancy),
    sides("Traffic per buffer", buffers),
  );
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** Each unit is shaded by how busy it is, and each arrow is as thick as its traffic is large. */
function memoryChart(l) {
  const text = (x, y, words, dim) => svg("text", { x, y, class: dim ? "dim" : "" }, words);
  const unit = (x, y, width, height, busyPct, name, ...notes) => [
    svg("rect", {
      x,
      y,
      width,
      height,
      rx: 5,
      fill: `rgba(222, 120, 60, ${(0.6 * busyPct) / 100})`,
      stroke: "#8793a3",
    }),
    [name, ...notes].map((words, line) =>
      text(x + width / 2, y + height / 2 + 4 + 14 * line - 7 * notes.length, words, line),
    ),
  ];
  const arrow = (from, to, y, weight, label, below) => {
    const half = 0.5 + 5 * Math.sqrt(weight);
    const neck = to - 7 * Math.sign(to - from);
    const outline = [
      [from, y - half],
      [neck, y - half],
      [neck, y - half - 3],
      [to, y],
      [neck, y + half + 3],
      [neck, y + half],
      [from, y + half],
    ];
    return [
      svg("polygon", { points: outline.join(" "), fill: weight ? "#5b7fa6" : "#d5dae1" }),
      text((from + to) / 2, below ? y + 21 : y - 11, label, true),
    ];
  };
  const sectors = [l.l1_fill_sectors, l.l2_write_sectors, l.dram_read_sectors, l.dram_write_sectors];
  const traffic = (left, right, read, written) => [
    arrow(right, left, 70, read / (most(sectors) || 1), bytes(SECTOR_BYTES * read)),
    arrow(left, right, 96, written / (most(sectors) || 1), bytes(SECTOR_BYTES * written), true),
  ];
  const spaces = [
    ["Global", l.global_load_requests + l.global_store_requests + l.global_atomic_requests, 26],
    ["Local", l.local_load_requests + l.local_store_requests, 68],
    ["Texture", l.texture_requests, 110],
    [
      "Shared",
      l.shared_load_requests + l.shared_store_requests + l.shared_atomic_requests + l.shared_matrix_load_requests,
      162,
    ],
    ["Constant", l.constant_requests, 212],
  ];
  const busiest = most(spaces.map(([, requests]) => requests)) || 1;
  const hits = (pct) => (Number.isFinite(pct) ? `${percent(pct)} read hits` : "no reads");
  const sharedShare = Math.min(1, l.shared_wavefronts / (l.l1_data_wavefronts || 1));
  return svg(
    "svg",
    { viewBox: "0 0 600 236", role: "img", "aria-label": "Traffic through the memory hierarchy" },
    unit(1, 4, 62, 228, l.sm_busy_pct, "SMs", percent(l.sm_busy_pct), "busy"),
    spaces.map(([name, requests, y]) => arrow(65, 186, y, requests / busiest, `${name} ${brief(requests)} req`)),
    unit(188, 4, 104, 126, l.l1_busy_pct, "L1/TEX cache", hits(l1HitRate(l)), `${percent(l.l1_busy_pct)} busy`),
    unit(
      188,
      136,
      104,
      50,
      l.l1_busy_pct * sharedShare,
      "Shared memory",
      `${brief(l.shared_wavefronts)} wavefronts`,
      `${brief(l.shared_wavefronts - l.shared_wavefronts_ideal)} conflicts`,
    ),
    unit(
      188,
      192,
      104,
      40,
      l.constant_busy_pct,
      "Constant cache",
      hits(rate(l.constant_hit_requests, l.constant_requests)),
    ),
    traffic(294, 358, l.l1_fill_sectors, l.l2_write_sectors),
    unit(360, 4, 100, 228, l.l2_busy_pct, "L2 cache", hits(l2HitRate(l)), `${percent(l.l2_busy_pct)} busy`),
    traffic(462, 526, l.dram_read_sectors, l.dram_write_sectors),
    unit(528, 4, 71, 160, l.dram_busy_pct, "DRAM", `${percent(l.dram_busy_pct)} busy`),
    arrow(526, 462, 208, Math.min(1, l.host_sectors / (most(sectors) || 1)), bytes(SECTOR_BYTES * l.host_sectors)),
    unit(528, 170, 71, 62, l.host_bus_busy_pct, "Host"),
  );
}

function occupancy(l, entry) {
  const limits = [
    ["Warps", l.limit_warps],
    ["Blocks", l.limit_blocks],
    ["Registers", l.limit_registers],
    ["Shared memory", l.limit_shared],
  ];
  const warps = l.blocks_per_sm * Math.ceil((l.block_x * l.block_y * l.block_z) / 32);
  const scale = 1.25 * Math.max(l.limit_warps, l.limit_blocks);
  return [
    el(
      "p",
      `Theoretical ${percent(rate(warps, data.hardware[entry.answer.hardware].max_warps))}, ` +
        `achieved ${percent(l.achieved_occupancy_pct)}, with a carve-out of ${bytes(l.shared_carveout_bytes)}.`,
    ),
    table(["Block limit", "#Blocks per SM", ""], limits, ([name, blocks]) => [
      [name, blocks === l.blocks_per_sm && el("span.tag", "limiter")],
      blocks > 1e6 ? "no limit" : count(blocks),
      bar(blocks / scale, blocks === l.blocks_per_sm && "bad"),
    ]),
  ];
}

function buffers(l) {
  const columns = ["l1_read_sectors", "l2_read_sectors", "l2_write_sectors", "dram_read_sectors", "dram_write_sectors"];
  return table(
    ["Buffer", "#Size", "#L1 read", "#L2 read", "#L2 write", "#DRAM read", "#DRAM write"],
    l.buffers,
    (use) => [use.name, bytes(use.bytes), ...columns.map((column) => bytes(SECTOR_BYTES * use.traffic[column]))],
  );
}

/** The lines near those that touch memory, each with its share of the cost. */
function source(l, entry) {
  const CONTEXT_LINES = 4;
  const costs = l.lines;
  const allStalls = sum(costs.map((cost) => cost.stalls)) || 1;
  const allWork = sum(costs.map((cost) => cost.work)) || 1;
  const describe = ({ kind, requests, work, ideal }) => {
    if (!requests) return el("div", `${kind}: waits`);
    const unit = /^(shared|wgmma)/.test(kind) ? "wavefronts" : kind.startsWith("constant") ? "addresses" : "sectors";
    const wasteful = work > 1.2 * ideal && ideal > 0;
    return el(
      wasteful ? "div.bad" : "div",
      `${kind}: ${brief(requests)} requests, ${unit} per request ${perRequest(work / requests)}`,
      wasteful && ` (ideal ${number(ideal / requests)})`,
    );
  };
  const files = distinct(costs.map((cost) => cost.file)).map((file) => {
    const text = data.sources[entry.workload]?.[file];
    const lines = typeof text === "string" ? text.split(/\r\n?|\n/) : [];
    const own = costs.filter((cost) => cost.file === file);
    const near = (line) =>
      Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, step) => line - CONTEXT_LINES + step).filter(
        (n) => n === line || (n >= 1 && n <= lines.length),
      );
    const shown = distinct(own.flatMap((cost) => near(cost.line))).sort(inOrder);
    const head = el(
      "tr",
      el("th"),
      el("th.number", "Work"),
      el("th.number", "Stalls"),
      el("th", file || "No line information"),
    );
    return el(
      "table.source",
      head,
      shown.map((line, index) => {
        const here = own.filter((cost) => cost.line === line);
        const load = sum(here.map((cost) => cost.work)) / allWork;
        const share = sum(here.map((cost) => cost.stalls)) / allStalls;
        const row = el(
          "tr",
          el("td.number.dim.code", line && String(line)),
          [load, share].map((part) => el("td.number.code", here.length && percent(100 * part))),
          el("td", el("div.code", lines[line - 1]), here.length && el("div.cost", here.map(describe))),
        );
        row.style.background = here.length ? `rgba(222, 120, 60, ${0.05 + 0.3 * Math.max(share, load)})` : "";
        row.lastChild.style.width = "100%";
        return [index > 0 && line > shown[index - 1] + 1 && el("tr", el("td.number.dim", "⋮")), row];
      }),
    );
  });
  return [
    el("div.scroll", files),
    el(
      "p.dim",
      `Shares of all sectors and wavefronts, and of the cycles that warps wait for memory and asynchronous work` +
        `${entry.target ? `, in code for ${entry.target}` : ""}.`,
    ),
  ];
}
