// The form, the list of results, and their download.

import { analogy, evidence } from "./evidence.js";
import { call, element, phrase, session } from "./shared.js";

/** Words a request, few enough to finish well within a deadline. */
const BATCH = 500;
/** Results drawn at a time. */
const SCREENFUL = 20;

const EXAMPLES = { de: ["Zweideutigkeiten", "Kaffeemaschinen", "kosmologisch"] };

const STATUSES = {
  known: ["in the lexicon"],
  inferred: ["inferred"],
  copied: ["copied"],
  silent: ["no answer", "Nothing in the lexicon is close enough to this."],
  timeout: ["out of time", "The service was too busy to get to this. Try again."],
  invalid: ["invalid"],
};

const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((one) => [one.id, one]));
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

let models = [];
let shown = { pair: null, results: [] };
let running = new AbortController();
let typing;

function languageName(tag) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(tag.replaceAll("_", "-"));
  } catch {
    return tag;
  }
}

function report(error) {
  const locked = error.code === "unauthorized";
  page.unlock.hidden = !locked;
  page.error.textContent = !locked ? error.message : session.key ? "That is not the key." : "";
  if (locked) page.key.focus();
}

async function loadModels() {
  try {
    ({ models } = await call("v1/models"));
  } catch (error) {
    if (error.code === "not_ready") setTimeout(loadModels, 1000);
    return report(error);
  }
  page.unlock.hidden = true;
  page.words.focus();
  const options = models.map(({ source, target }) => new Option(`${languageName(source)} → ${languageName(target)}`));
  page.pair.replaceChildren(...options);
  choosePair();
}

function choosePair() {
  const model = models[page.pair.selectedIndex];
  page.size.textContent = `${count(model.pairs, "pair")} in the lexicon`;
  const examples = (EXAMPLES[model.source] ?? []).map((word) => {
    const button = element("button", phrase(word, model.source));
    button.addEventListener("click", () => {
      page.words.value = word;
      page.words.focus();
      translate();
    });
    return button;
  });
  page.examples.replaceChildren("Try", ...examples);
  page.examples.hidden = !examples.length;
  translate();
}

function typedWords() {
  return page.words.value.split("\n").map((line) => line.trim()).filter(Boolean);
}

async function translate() {
  clearTimeout(typing);
  running.abort();
  const { signal } = (running = new AbortController());
  const pair = models[page.pair.selectedIndex];
  if (!pair) return;
  const words = typedWords();
  const results = [];
  page.error.textContent = "";
  try {
    for (let at = 0; at < words.length; at += BATCH) {
      if (at) page.status.textContent = `Translated ${at.toLocaleString("en")} of ${count(words.length, "word")}…`;
      const request = { words: words.slice(at, at + BATCH), source: pair.source, target: pair.target, explain: true };
      results.push(...(await call("v1/translate", request, signal)).results);
    }
  } catch (error) {
    if (signal.aborted) return;
    report(error);
  }
  shown = { pair, results };
  page.results.replaceChildren();
  page.welcome.hidden = words.length > 0;
  page.download.hidden = !results.length;
  page.status.textContent = summary(results);
  showMore();
}

function summary(results) {
  const tallies = Object.entries(STATUSES).flatMap(([status, [name]]) => {
    const number = results.filter((result) => result.status === status).length;
    return number ? [`${number.toLocaleString("en")} ${name}`] : [];
  });
  return results.length ? `${count(results.length, "word")}: ${tallies.join(", ")}` : "";
}

function showMore() {
  const drawn = page.results.childElementCount;
  const cards = shown.results.slice(drawn, drawn + SCREENFUL).map((result) => card(result, shown.pair));
  page.results.append(...cards);
  page.more.hidden = page.results.childElementCount === shown.results.length;
  return cards;
}

function card({ word, status, partial, candidates, error }, pair) {
  const [name, note] = STATUSES[status];
  const heading = element("header", element("h2", phrase(word, pair.source)), element(`span.badge.${status}`, name));
  if (partial && candidates.length) heading.append(element("span.badge", "cut short"));
  if (!candidates.length) return element("article.card.result", heading, element("p.note", error ?? note ?? ""));

  const why = element("div.evidence");
  why.setAttribute("aria-live", "polite");
  const buttons = candidates.map((candidate) => candidateButton(candidate, pair));
  const choose = (chosen) => {
    buttons.forEach((button, at) => button.setAttribute("aria-pressed", at === chosen));
    why.replaceChildren(...evidence(candidates[chosen], pair));
  };
  buttons.forEach((button, at) => button.addEventListener("click", () => choose(at)));
  choose(0);
  const list = element("ol.candidates", ...buttons.map((button) => element("li", button)));
  return element("article.card.result", element("div.answers", heading, list), why);
}

function candidateButton({ text, confidence, method }, pair) {
  const fill = element("span");
  fill.style.width = `${confidence * 100}%`;
  const percent = confidence < 0.005 ? "<1%" : `${Math.round(confidence * 100)}%`;
  const label = element("span.label", phrase(text, pair.target), " ", element("small", method));
  return element("button.candidate", label, " ", element("span.percent", percent), element("span.bar", fill));
}

function cell(value) {
  const text = String(value);
  // A spreadsheet would run such text as a formula.
  const isFormula = /^\s*[=+\-@]/.test(text) && !/^[+-]?[\d.,]+$/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function download() {
  const rows = shown.results.flatMap(({ word, status, candidates }) =>
    (candidates.length ? candidates : [{}]).map(({ text = "", confidence = "", method = "" }) =>
      [word, text, confidence, method, status].map(cell).join(",")));
  // Without the byte order mark, Excel does not take the file for UTF-8.
  const lines = ["\ufeffword,candidate,confidence,method,status", ...rows].map((line) => `${line}\r\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  Object.assign(element("a"), { href, download: `analogon-${shown.pair.source}-${shown.pair.target}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function illustrate() {
  const source = ["faillite", "faillites", "futilité", "futilités"];
  const target = ["bankruptcy", "bankruptcies", "triviality", "trivialities"];
  page.illustration.replaceChildren(analogy({ source, target }, { source: "fr", target: "en" }));
}

async function start() {
  await loadModels();
  illustrate();
}

page.ask.addEventListener("submit", (event) => {
  event.preventDefault();
  if (models.length) translate();
  else start();
});
page.unlock.addEventListener("submit", (event) => {
  event.preventDefault();
  session.key = page.key.value.trim();
  start();
});
page.words.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  page.ask.requestSubmit();
});
page.words.addEventListener("input", () => {
  clearTimeout(typing);
  if (typedWords().length <= SCREENFUL) typing = setTimeout(translate, 300);
});
page.pair.addEventListener("change", choosePair);
page.more.addEventListener("click", () => showMore()[0].querySelector("button")?.focus());
page.download.addEventListener("click", download);
start();
