import { byId, call, element, showProblem, turnElement } from "./common.js";

const SUGGESTIONS = 3;
const MOST_TURNS_RUNNING = 8;

// `messages` is what the server is sent. `answer` is its last, for the first `asked` of them, and
// `handoffs` holds the lengths that `messages` had at each hand-off.
const newChat = () => ({ messages: [], handoffs: new Set(), answer: null, asked: 0, chosen: -1, busy: false });
let chat = newChat();

const openCall = () => chat.messages.at(-1)?.tool_calls?.[0];
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

function callText({ name, arguments: values }) {
  const pairs = Object.entries(values ?? {}).map(([key, value]) => `${key}: ${asText(value)}`);
  return `${name}(${pairs.join(", ")})`;
}

function callElement({ name, arguments: values }) {
  return element("code", {}, callText({ name, arguments: JSON.parse(values) }));
}

// Some logs write a call as a line of text, which says nothing that the call does not.
function spokenText({ text, tool_call: made }) {
  return made && text.split(" ")[0] === made.name ? "" : text;
}

function drawTurns() {
  const turns = byId("turns");
  const wanted = chat.messages.flatMap((message, index) => {
    const made = message.tool_calls?.[0].function;
    const content = message.role === "tool" ? message.content || "(nothing found)" : message.content;
    return [
      (content || made) && turnElement(message.role, content, made && callElement(made)),
      chat.handoffs.has(index + 1) &&
        element("p", { className: "handoff" }, "Hand-off: a person should take this one."),
    ].filter(Boolean);
  });
  // Turns that stay are left alone, so a screen reader announces only the new ones.
  let kept = 0;
  while (turns.children[kept]?.isEqualNode(wanted[kept] ?? null)) kept++;
  while (turns.children[kept]) turns.lastChild.remove();
  turns.append(...wanted.slice(kept));
  byId("welcome").hidden = chat.messages.length > 0;
  byId("scroller").scrollTop = byId("scroller").scrollHeight;
}

function suggestionElement(reply, index) {
  const button = element("button", { type: "button", className: "suggestion", onclick: () => choose(index) },
    element("span", { className: "text", dir: "auto" }, spokenText(reply),
      reply.tool_call && element("code", {}, callText(reply.tool_call))),
    element("span", { className: "facts" },
      element("meter", { value: reply.confidence, ariaLabel: "Confidence" }),
      element("b", {}, `${Math.round(100 * reply.confidence)}%`),
      element("span", { className: "source" }, reply.source)));
  button.setAttribute("aria-pressed", index === chat.chosen);
  button.setAttribute("aria-keyshortcuts", `Alt+${index + 1}`);
  return element("li", {}, button);
}

function hint() {
  if (!chat.answer) return "Up to three, each with its confidence and where it came from.";
  if (!chat.answer.replies.length) return "There is no reply for this.";
  const keys = ["Alt+1", "Alt+2", "Alt+3"].slice(0, chat.answer.replies.length).join(", ");
  return `Pick one to ${chat.chosen < 0 ? "send it anyway" : "use it instead"} (${keys}).`;
}

function drawSide() {
  const { replies = [], handoff, explanation } = chat.answer ?? {};
  const { state, ...reasons } = explanation ?? {};
  byId("suggestions-title").textContent = handoff ? "Best guesses" : "Suggested replies";
  byId("suggestions").replaceChildren(...replies.map(suggestionElement));
  byId("hint").textContent = hint();

  const slots = Object.entries(state ?? {});
  byId("state-panel").hidden = !slots.length;
  byId("state").replaceChildren(...slots.flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", { className: value === null ? "quiet" : "" }, asText(value ?? "not yet"))]));

  const calls = chat.messages.flatMap((message) => message.tool_calls ?? []);
  byId("calls-panel").hidden = !calls.length;
  byId("calls").replaceChildren(...calls.map((made) => element("li", {}, callElement(made.function),
    made === openCall() && element("span", { className: "quiet small" }, "waiting for its result"))));

  byId("reasons-panel").hidden = !Object.keys(reasons).length;
  byId("reasons").textContent = JSON.stringify(reasons, null, 2);
}

function draw() {
  const waiting = openCall();
  const label = waiting ? `Result of ${waiting.function.name}` : "Customer's message";
  Object.assign(byId("message"), { placeholder: label, ariaLabel: label });
  byId("send").textContent = waiting ? "Give result" : "Send";
  byId("composer").ariaBusy = chat.busy;
  drawSide();
  drawTurns();
}

// Puts a suggestion in the conversation. Returns whether the agent speaks again.
function use(index) {
  const reply = chat.answer.replies[index];
  const made = reply.tool_call;
  const id = `call_${chat.asked}`;
  chat.chosen = index;
  chat.messages.length = chat.asked;
  chat.messages.push({
    role: "assistant",
    content: spokenText(reply) || null,
    ...(made && {
      tool_calls: [{ id, type: "function", function: { ...made, arguments: JSON.stringify(made.arguments) } }],
    }),
  });
  if ("tool_result" in reply) chat.messages.push({ role: "tool", tool_call_id: id, content: reply.tool_result });
  else if (reply.keeps_turn) chat.messages.push({ role: "user", content: "" });
  return chat.messages.at(-1).role !== "assistant";
}

// Lets the agent speak until it waits. Returns false if the server did not answer.
async function respond() {
  const mine = chat;
  mine.busy = true;
  showProblem("");
  draw();
  try {
    for (let turn = 0; turn < MOST_TURNS_RUNNING; turn++) {
      const answer = await call("v1/replies", { messages: chat.messages, n: SUGGESTIONS, explain: true });
      if (chat !== mine) break;
      Object.assign(chat, { answer, asked: chat.messages.length, chosen: -1 });
      if (answer.handoff) chat.handoffs.add(chat.asked);
      if (answer.handoff || !use(0)) break;
    }
    return true;
  } catch (error) {
    showProblem(`No reply: ${error.message}.`);
    return false;
  } finally {
    mine.busy = false;
    draw();
  }
}

function choose(index) {
  if (chat.busy || !chat.answer?.replies[index]) return;
  if (use(index)) respond();
  else draw();
  byId("message").focus();
}

async function send(event) {
  event.preventDefault();
  const box = byId("message");
  const content = box.value.trim();
  const waiting = openCall();
  if (chat.busy || (!content && !waiting)) return;
  const message = waiting ? { role: "tool", tool_call_id: waiting.id, content } : { role: "user", content };
  chat.messages.push(message);
  box.value = "";
  box.focus();
  if (await respond() || chat.messages.at(-1) !== message) return;
  chat.messages.pop(); // back into the box, to send again
  box.value = `${content} ${box.value}`.trim();
  draw();
}

byId("composer").addEventListener("submit", send);
byId("message").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) send(event);
});
byId("restart").addEventListener("click", () => {
  chat = newChat();
  showProblem("");
  draw();
  byId("message").focus();
});
document.addEventListener("keydown", (event) => {
  // Where Alt and a digit type a character, as on a Mac, that is left to the text box.
  const index = Number(event.key) - 1;
  if (!event.altKey || event.ctrlKey || !(index >= 0 && index < SUGGESTIONS)) return;
  event.preventDefault();
  choose(index);
});

draw();
call("v1/models").then(
  ({ data }) => { byId("model").textContent = data[0].id; },
  (error) => showProblem(`Not connected: ${error.message}.`));
