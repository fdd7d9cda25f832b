showPrograms();
showAnswers();
explore(jobs[0], null).then(() => {
  document.body.dataset.ready = "true";
});
