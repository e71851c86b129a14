// Everything works without this file. It adds keys, "select all", drafts, and a question before what cannot be undone.

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea")) return;
  document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const all of document.querySelectorAll("[data-all]")) {
  all.parentElement.hidden = false;
  all.addEventListener("change", () => all.form.querySelectorAll("[name=entry]").forEach((box) => (box.checked = all.checked)));
}

// What is typed into an empty field outlasts a reload, and the sending of another form on the same page.
for (const field of document.querySelectorAll("[data-draft]")) {
  const key = `${field.form.getAttribute("action")} ${field.name}`;
  field.value ||= sessionStorage.getItem(key) ?? "";
  field.addEventListener("input", () => sessionStorage.setItem(key, field.value));
  field.form.addEventListener("submit", () => sessionStorage.removeItem(key));
}
