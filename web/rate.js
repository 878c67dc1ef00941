import { byId, call, element, showProblem, turnElement } from "./common.js";

const SCALE = ["Very poor", "Poor", "Acceptable", "Good", "Very good"];

let rater, shown;

// Calls go one at a time, so that ratings reach the file in the order given.
let queue = Promise.resolve();
function inTurn(action, failure) {
  queue = queue.then(action).catch((error) => showProblem(`${failure}: ${error.message}.`));
}

function showOnly(id) {
  for (const view of ["start", "item", "results"]) byId(view).hidden = view !== id;
  showProblem("");
}

function drawProgress(rated) {
  byId("count").textContent = `${rated} of ${shown.items} done`;
  Object.assign(byId("progress"), { value: rated, max: shown.items, hidden: false });
}

const cards = () => [...byId("replies").children];

// A button shows as pressed only once its rating is on disk.
function drawRatings() {
  cards().forEach((card, index) => card.querySelectorAll("button").forEach((button, place) =>
    button.setAttribute("aria-pressed", shown.replies[index].rating === place + 1)));
}

function rate(index, rating) {
  const { item, replies } = shown;
  (cards()[index + 1] ?? byId("next")).focus();
  inTurn(async () => {
    const { rated } = await call("api/rating", { rater, item, reply: replies[index].text, rating });
    replies[index].rating = rating;
    if (replies.every((reply) => reply.rating)) showProblem("");
    drawRatings();
    drawProgress(rated);
  }, "That rating was not saved");
}

function replyElement({ text }, index) {
  const buttons = SCALE.map((label, place) =>
    element("button", { type: "button", onclick: () => rate(index, place + 1) },
      element("b", {}, `${place + 1}`), element("span", {}, label)));
  const card = element("div", { className: "panel reply", tabIndex: -1 },
    element("p", { dir: "auto", className: text ? "" : "quiet" }, text || "(no reply)"),
    element("div", { className: "scale" }, ...buttons));
  card.setAttribute("role", "group");
  card.setAttribute("aria-label", `Reply ${index + 1}: ${text}`);
  card.addEventListener("keydown", (event) => {
    const plain = !(event.repeat || event.altKey || event.ctrlKey || event.metaKey);
    if (plain && SCALE[event.key - 1]) rate(index, Number(event.key));
  });
  return card;
}

function signed(value) {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
}

function resultElement({ name, ratings, rating, gain }) {
  const plain = (value) => value.toFixed(2);
  const interval = ({ low, high }, write) => (low === null ? "no interval" : `${write(low)} to ${write(high)}`);
  const cells = [name, plain(rating.mean), interval(rating, plain),
    gain ? `${signed(gain.mean)} (${interval(gain, signed)})` : "", `${ratings}`];
  return element("tr", {}, ...cells.map((text) => element("td", {}, text)));
}

async function showResults() {
  const { raters, items, systems } = await call(`api/results?${new URLSearchParams({ rater })}`);
  byId("systems").replaceChildren(...systems.map(resultElement));
  byId("basis").textContent =
    `Raters: ${raters}. Dialogs: ${items}. A difference whose interval holds 0 may be chance.`;
  showOnly("results");
  byId("results").focus();
}

function focusUnrated() {
  (cards()[shown.replies.findIndex((reply) => !reply.rating)] ?? byId("next")).focus();
}

// With no number, the first dialog that is not done, or else the results.
async function showItem(item) {
  shown = await call(`api/item?${new URLSearchParams({ rater, ...(item && { item }) })}`);
  drawProgress(shown.rated);
  if (!item && shown.rated === shown.items) return showResults();
  byId("title").textContent = `Dialog ${shown.item}`;
  byId("turns").replaceChildren(...shown.context.filter(({ content }) => content)
    .map(({ role, content }) => turnElement(role, content)));
  byId("replies").replaceChildren(...shown.replies.map(replyElement));
  byId("back").disabled = shown.item === 1;
  drawRatings();
  showOnly("item");
  byId("turns").scrollTop = byId("turns").scrollHeight;
  scrollTo(0, 0);
  focusUnrated();
}

function goOn() {
  if (shown.replies.every((reply) => reply.rating))
    return showItem(shown.item < shown.items ? shown.item + 1 : undefined);
  if (byId("problem").hidden) showProblem("Rate every reply before going on.");
  focusUnrated();
}

byId("rater").value = localStorage.getItem("rater") ?? "";
byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  rater = byId("rater").value.trim();
  localStorage.setItem("rater", rater);
  inTurn(() => showItem(), "Cannot start");
});
byId("back").addEventListener("click", () => inTurn(() => showItem(shown.item - 1), "Cannot go back"));
byId("next").addEventListener("click", () => inTurn(goOn, "Cannot go on"));
