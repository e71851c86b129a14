// Finds an entry from a few words or from a whole question, with no model: by how much of the one the other holds.
const LEAST_SHARE = 0.5;
const NEAR_THE_BEST = 0.75;
const HAN = /\p{Script=Han}/u;
const HAN_OR_WORD = /\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;
// Question words, pronouns and particles, which say nothing of the subject.
const CHINESE_FUNCTION_WORDS =
  /请问|问一?下|有没有|有人|知道|大家|[我你咱]们?|为什么|什么时候|什么|怎么样?|如何|多少|哪[里儿个]?|[这那]个|可以|一下|谢谢|[的了吗呢啊呀吧是在有要能谁啥咋]/g;
const ENGLISH_FUNCTION_WORDS = new Set(
  `a about am an and any anybody anyone are at be can could did do does for from has have hello hi how i if in is it
  know me my of on or our please s should someone t that the there this to was we what when where which who why will
  with would you your`.split(/\s+/),
);

const search = document.getElementById("search");
const simplified = new Map(search.dataset.variants.split(" ").map((pair) => [...pair]));
const fold = (text) => [...text.normalize("NFKC").toLowerCase()].map((one) => simplified.get(one) ?? one).join("");

function subject(folded) {
  const runs = folded.replace(CHINESE_FUNCTION_WORDS, " ").match(HAN_OR_WORD) || [];
  return runs.filter((run) => !ENGLISH_FUNCTION_WORDS.has(run)).map((run) => run.replace(/(...)(?:ing|ed|es|s|e)$/, "$1"));
}

// Chinese has no spaces, so a character counts where the text holds it with a neighbour: 物业电话 finds 物业维修电话.
function share(runs, text) {
  let found = 0, all = 0;
  for (const run of runs) {
    const characters = [...run];
    if (HAN.test(run) && characters.length > 1) {
      const paired = (index) => index in characters && index + 1 in characters && text.includes(characters[index] + characters[index + 1]);
      found += characters.filter((_, index) => paired(index - 1) || paired(index)).length / 2;
      all += characters.length / 2;
    } else {
      const weight = HAN.test(run) ? 0.5 : 1;
      found += text.includes(run) ? weight : 0;
      all += weight;
    }
  }
  return all && found / all;
}

const entries = [...document.querySelectorAll("article")].map((article) => {
  const question = article.querySelector(".question")?.textContent ?? "";
  const wordings = [question, ...article.dataset.wordings.split("\n")].map(fold);
  const text = [...wordings, fold(article.querySelector(".answer").textContent)].join("\n");
  return { article, text, subjects: wordings.map(subject) };
});

function score({ text, subjects }, query, runs) {
  const held = text.includes(query) ? 1 : share(runs, text);
  const asked = Math.max(...subjects.map((wording) => share(wording, query)));
  // Half of each is only a shared word, as "parking fee" has with "parking hours".
  return held > LEAST_SHARE || (held && asked > LEAST_SHARE) ? held + asked : 0;
}

function show(typed) {
  const query = fold(typed).trim(), runs = subject(query);
  const scores = entries.map((entry) => score(entry, query, runs));
  const best = scores.reduce((most, one) => Math.max(most, one), 0);
  entries.forEach(({ article, text }, index) => {
    article.hidden = !text.includes(query) && (!scores[index] || scores[index] < NEAR_THE_BEST * best);
    article.style.order = Math.round(100 * (best - scores[index]));
  });
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  document.getElementById("no-match").hidden = entries.some(({ article }) => !article.hidden);
}

search.hidden = entries.length === 0;
search.addEventListener("input", (event) => show(event.target.value));
