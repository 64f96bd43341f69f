// Calling the service, and making elements. Text only ever becomes text nodes, never mark-up.

/** The bearer key, which is kept for as long as the page is open and no longer. */
export const session = { key: "" };

/** The answer to a GET, or to a POST of `body`. A refusal is thrown with its `code` and `detail`. */
export async function call(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  if (session.key) headers.Authorization = `Bearer ${session.key}`;
  const method = body ? "POST" : "GET";
  const response = await fetch(route, { method, headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error("The service cannot be reached.");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({ detail: `The service answered ${response.status}.` }));
  throw Object.assign(new Error(problem.detail), { code: problem.code });
}

/** An element such as `span.bar` with its children. Strings become text. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children);
  return made;
}

/** Text in a language of its own, which keeps its direction to itself. */
export function phrase(text, language) {
  return Object.assign(element("bdi", text), { lang: language.replaceAll("_", "-") });
}
