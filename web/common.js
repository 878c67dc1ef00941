// What both pages share. Text only ever enters a page as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function showProblem(text) {
  byId("problem").textContent = text;
  byId("problem").hidden = !text;
}

const SPEAKERS = { user: "Customer", assistant: "Agent", tool: "Result" };

export function turnElement(role, ...content) {
  return element("div", { className: `turn ${role}` },
    element("span", { className: "speaker" }, SPEAKERS[role]),
    element("div", { className: "bubble", dir: "auto" }, ...content));
}

// A dialog that opens before the first paint uses up the page's autofocus, and one that closes may
// give a text box its focus back without a caret, so that it takes no typing.
function refocus() {
  const { activeElement, body } = document;
  const wanted = activeElement === body ? document.querySelector("[autofocus]") : activeElement;
  wanted.blur();
  wanted.focus();
}

// Resolves to whether a key was given.
function askForKey(refused) {
  const input = element("input", { id: "key", type: "password", required: true, pattern: " *[!-~]+ *" });
  const dialog = element("dialog", { className: "panel" },
    element("form", { method: "dialog" },
      element("label", { htmlFor: "key" }, refused ? "That key was refused. API key" : "API key"),
      input,
      element("button", { className: "primary", value: "given" }, "Continue")));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    refocus();
    if (dialog.returnValue) sessionStorage.setItem("key", input.value.trim());
    resolve(Boolean(dialog.returnValue));
  }));
}

// GETs, or POSTs `body`. Throws an error whose message can be shown.
export async function call(path, body) {
  const key = sessionStorage.getItem("key");
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.status === 401 && await askForKey(Boolean(key))) return call(path, body);
  const result = await response.json().catch(() => null);
  if (response.ok && result) return result;
  throw new Error(result?.error?.message ?? `the server answered ${response.status}`);
}
