// The top of the page: what the sweep concludes.
function showAnswers() {
  const gpus = summary.architectures;
  fill(
    "scope",
    [
      plural(jobs.length, "job"),
      plural(Object.keys(data.hardware).length, summary.hardware_study ? "configuration" : "GPU"),
      plural(summary.rows, "row"),
    ].join(" · "),
  );
  if (summary.comparison) showComparison(summary.comparison);
  if (summary.hardware_study) showStudy(summary.hardware_study);

  // A program with no rival has nothing to add to its own card.
  const ranked = jobs.filter(
    (job) => job.answers[0].variants.length > 1 || !summary.programs.some((program) => program.job === job.name),
  );
  const list = el("div");
  const show = (text) =>
    list.replaceChildren(
      ...paged(
        el("div"),
        ranked.filter((job) => job.name.toLowerCase().includes(text.toLowerCase())),
        jobCard,
        40,
      ),
    );
  show("");
  fill(
    "answers",
    el("h2", "Best variants"),
    jobs.length > 12 &&
      el(
        "div.controls",
        el("input", { type: "search", placeholder: "Find a workload", oninput: (event) => show(event.target.value) }),
      ),
    list,
    el("p.dim", `Times within ${summary.tie_pct} % of the best are ties.`),
  );
  if (!ranked.length) fill("answers");

  fill(
    "advice",
    el("h2", "Advice"),
    summary.advice.length
      ? paged(el("div.pair"), summary.advice, adviceCard, 4)
      : el("p.dim", "None of the known problems costs these variants time."),
  );
  fill(
    "basis",
    el("h2", "Basis"),
    el(
      "div.card",
      el(
        "p",
        `Predicted by warpsweep ${summary.warpsweep_version}, model ${summary.model_version}, ` +
          `with ${summary.caches} caches.`,
      ),
      summary.notes.map((note) => el("p", note)),
      table(["GPU", "How far its predictions were checked"], gpus, (gpu) => [gpu.name, gpu.checked]),
    ),
  );
}

function visit(entry) {
  explore(entry.job, entry.answer, entry);
  document.getElementById("explore").scrollIntoView();
}

/** The best in full, and those tied with it by how they differ. */
function winners(names, shown) {
  return [
    names.slice(0, shown).map((name, index) => el("span.chip", index ? `or ${apart(name, names[0])}` : name)),
    names.length > 1 && el("span.tag", `tie of ${count(names.length)}`),
  ];
}

function headline(job) {
  const overall = job.best_overall;
  const first = job.answers.find((answer) => answer.best.length);
  if (!first) return el("span.bad", "no variant ran");
  if (job.answers.length === 1) {
    return [
      winners(first.best, 1),
      ` ${time(first.variants[0].time_ns)} on ${first.hardware}`,
      first.next && `, ${excess(first.next.slowdown)} ahead of ${apart(first.next.variant, first.best[0])}`,
    ];
  }
  if (!overall) return el("span.dim", "no one variant runs on every GPU");
  if (job.answers.every((answer) => answer.variants.length === 1)) return el("span.dim", "has one variant");
  const everywhere = overall.worst_slowdown <= 1 + summary.tie_pct / 100;
  const leads =
    job.answers.every((answer) => answer.best.length === 1 && answer.next) &&
    job.answers.map((answer) => answer.next.slowdown);
  const range = leads && distinct([least(leads), most(leads)].map((lead) => `${number(lead)}×`)).join(" to ");
  return [
    el("span.chip", overall.variant),
    everywhere
      ? leads
        ? ` is the best on every GPU, ${range} as fast as the next`
        : " is the best, or tied with it, on every GPU"
      : ` is the best across all GPUs: ` +
        `at worst ${excess(overall.worst_slowdown)} slower than the best, on ${overall.worst_on}`,
  ];
}

function jobCard(job, index) {
  const flagged = new Map(
    job.answers
      .flatMap((answer) => answer.variants)
      .filter((entry) => entry.flag)
      .map((entry) => [entry.variant, entry.flag]),
  );
  const details = el(
    "details.card",
    el("summary", el("b", job.name), headline(job), flagged.size && el("span.tag", `${flagged.size} flagged`)),
  );
  const body = (rows) =>
    details.children.length > 1 ||
    details.append(
      el(
        "div",
        table(
          ["GPU", "Best", "#Time", "Lead", "Why"],
          job.answers,
          (answer) => [
            el(
              "div.name",
              link(answer.hardware, () => visit(answer.variants[0])),
            ),
            answer.best.length ? el("div.name", winners(answer.best, 3)) : el("span.bad", "none ran"),
            answer.best.length && time(answer.variants[0].time_ns),
            answer.next &&
              el("div.name", `${excess(answer.next.slowdown)} over ${apart(answer.next.variant, answer.best[0])}`),
            answer.why,
          ],
          rows,
        ),
        paged(
          el("div"),
          [...flagged],
          ([variant, flag]) => el("p.bad", `${variant} is never recommended: it ${flag}.`),
          3,
        ),
      ),
    );
  details.ontoggle = () => body(16);
  const fewRows = sum(jobs.slice(0, 30).map((other) => other.answers.length)) <= 24;
  if (index === 0 || fewRows) {
    details.open = true;
    // The other jobs' answers must not be pushed off the first screen.
    body(fewRows || jobs.length === 1 ? 16 : 4);
  }
  return details;
}

function adviceCard(advice) {
  const saving = advice.saving;
  return el(
    advice.kind === "missing_barrier" ? "div.card.advice.hazard" : "div.card.advice",
    el(
      "h3",
      advice.title,
      advice.in_best && el("span.tag", "in a best variant"),
      advice.variants > 1 && el("span.tag", `${count(advice.variants)} variants`),
    ),
    link(`${advice.workload} ${advice.variant} on ${advice.hardware}`, () => visit(byRunKey.get(advice.run_key))),
    advice.source && el("code", el("span.dim", `${advice.source}  `), advice.code),
    el("p", advice.evidence),
    el("p", el("b", advice.fix)),
    saving && el(saving.saved_ns >= (summary.tie_pct / 100) * saving.before_ns ? "p.good" : "p.dim", saving.text),
  );
}

function showComparison(comparison) {
  const changes = (rows) =>
    rows.length &&
    table(["Run", "Figure", "#Before", "#After", "#Change"], rows, (c) => [
      c.run,
      c.figure,
      c.before,
      c.after,
      c.growth,
    ]);
  fill(
    "comparison",
    el("h2", "Against the baseline"),
    el(
      "div.card",
      el(comparison.regressions.length ? "h3.bad" : "h3.good", comparison.verdict),
      changes(comparison.regressions),
    ),
    comparison.improvements.length && card("Improved", changes(comparison.improvements)),
    comparison.unmatched.length &&
      card(
        "Not compared",
        table(["Run"], comparison.unmatched, (name) => [name], 5),
      ),
  );
}

function showStudy(study) {
  const sorted = [...study.configurations].sort((a, b) => b.speedup - a.speedup);
  const times = (ratio) => `${ratio.toFixed(3)}×`;
  const tone = (ratio) => (ratio > 1.005 ? "good" : ratio < 0.995 ? "bad" : "");
  const baselines = distinct(sorted.map((c) => c.baseline));
  fill(
    "study",
    el("h2", "What the hardware buys"),
    el(
      "div.pair",
      card(
        `Geometric-mean speed-up over ${baselines.length === 1 ? baselines[0] : "each GPU's baseline"}`,
        table(
          ["Configuration", "#Speed-up", "", "#Variants"],
          sorted,
          (c) => [
            [c.hardware, c.hardware === c.baseline && el("span.tag", "baseline")],
            c.speedup ? times(c.speedup) : "none ran",
            c.speedup && bar(c.speedup / sorted[0].speedup, tone(c.speedup)),
            [count(c.compared), c.lost && el("span.bad", ` (${c.lost} no longer run)`)],
          ],
          12,
        ),
      ),
      card(
        "Most sensitive kernels",
        study.sensitive.length
          ? table(
              ["Variant", "Highest speed-up", "Lowest"],
              study.sensitive,
              (s) => [
                `${s.workload} ${s.variant}`,
                [el("b", times(s.highest)), el("div.dim", s.highest_on)],
                [el("b", times(s.lowest)), el("div.dim", s.lowest_on)],
              ],
              6,
            )
          : el("p.dim", study.hint),
      ),
    ),
  );
}
