// Chinese has no spaces, so it is matched in pairs of characters: 物业电话 finds 物业维修电话.
const LEAST_SHARE = 0.5;
const HAN_OR_WORD = /\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;

const fold = (text) => text.normalize("NFKC").toLowerCase();

function terms(query) {
  return (fold(query).match(HAN_OR_WORD) || []).flatMap((run) => {
    const characters = [...run];
    const paired = /\p{Script=Han}/u.test(run) && characters.length > 1;
    return paired ? characters.slice(1).map((second, index) => characters[index] + second) : [run];
  });
}

const entries = [...document.querySelectorAll("article")].map((article) => ({
  article,
  text: fold(article.querySelector(".question").textContent + "\n" + article.querySelector(".answer").textContent),
}));

// Shows the entries that hold the most of the query's terms.
function show(query) {
  const wanted = terms(query);
  const found = entries.map(({ text }) => wanted.filter((term) => text.includes(term)).length);
  const needed = found.reduce((most, count) => Math.max(most, count), wanted.length * LEAST_SHARE);
  entries.forEach(({ article }, index) => (article.hidden = found[index] < needed));
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  document.getElementById("no-match").hidden = entries.some(({ article }) => !article.hidden);
}

const search = document.getElementById("search");
search.hidden = entries.length === 0;
search.addEventListener("input", (event) => show(event.target.value));
