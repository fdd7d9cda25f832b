// Recorded programs, as a profiler shows them: totals, and kernels by their share of the time.
function showPrograms() {
  if (!summary.programs.length) return;
  fill("programs", el("h2", "Programs"), paged(el("div"), summary.programs, programCard, 4));
}

function programCard(program) {
  const totals = program.totals;
  const slowest = most(totals.map((total) => total.time_ns));
  const detail = el("div");
  const show = (total) => detail.replaceChildren(el("div", profile(total)));
  show(totals.find((total) => total.hardware === program.baseline));
  return card(
    program.name,
    table(["GPU", "#Time", "", `#Speed-up over ${program.baseline}`, "#Host copies", ""], totals, (total) => [
      link(total.hardware, () => show(total)),
      time(total.time_ns),
      bar(total.time_ns / slowest, total.launches_left_out && "bad"),
      total.speedup && `${total.speedup.toFixed(2)}×`,
      time(total.transfer_ns),
      total.launches_left_out &&
        el("span.bad", `without ${count(total.launches_left_out)} of ${count(total.launches)} launches`),
    ]),
    totals.some((total) => total.launches_left_out) &&
      el("p.dim", "A speed-up counts only the launches that have a result on both GPUs."),
    program.notes.map((note) => el("p.dim", note)),
    detail,
  );
}

function profile(total) {
  const entry = byRunKey.get(total.run_key);
  // A program's data holds the longest launch of each kernel, in the order of its kernels.
  const open = (kernel) => {
    compare([entry], entry, null, total.kernels.indexOf(kernel));
    document.getElementById("compare").scrollIntoView();
  };
  const shares = (heading, rows, name) =>
    rows.length &&
    table([`${heading} on ${total.hardware}`, "#Share", "", "#Time", "#Launches", "Limited by"], rows, (row) => [
      el("div.kernel", { title: row.name }, name(row)),
      percent(row.share_pct),
      bar(row.share_pct / 100),
      time(row.time_ns),
      count(row.launches),
      data.limits[row.bottleneck],
    ]);
  return [
    shares("Kernel", total.kernels, (kernel) => link(kernel.label, () => open(kernel))),
    shares("NVTX range", total.parts, (part) => part.name),
    total.left_out.length &&
      table(["Left out", "#Launches", "Because"], total.left_out, (row) => [
        el("div.kernel", row.kernel),
        count(row.launches),
        row.reason,
      ]),
  ].map((part) => part && el("div.profile", part));
}
