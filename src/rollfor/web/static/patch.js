// Brings the page in line with new HTML, leaving alone what the user has typed, opened or focused.

const SET_BY_THE_PAGE = ["open", "data-fresh", "aria-disabled", "tabindex"];

const keyOf = (node) => `${node.nodeName} ${node.id || node.dataset?.key || ""} ${node.getAttribute?.("name") ?? ""}`;

function chosenByServer(field) {
  if (field.matches("select")) return field.querySelector("[selected]")?.value ?? field.options[0]?.value ?? "";
  return field.matches("[type=checkbox], [type=radio]") ? field.defaultChecked : field.defaultValue;
}

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.isEqualNode(fresh)) return;
  const isField = old.matches("input, select");
  const [before, after] = isField ? [chosenByServer(old), chosenByServer(fresh)] : [];
  const isBeingTyped = old === document.activeElement && old.matches("input") && old.value !== before;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (SET_BY_THE_PAGE.includes(name)) continue;
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  const unused = [...old.childNodes];
  arrange(old, [...fresh.childNodes].map((child) => {
    const at = unused.findIndex((node) => keyOf(node) === keyOf(child));
    if (at < 0) return child;
    const [kept] = unused.splice(at, 1);
    morph(kept, child);
    return kept;
  }));
  if (before === after) return;
  if (typeof after === "boolean") old.checked = after;
  else if (!isBeingTyped) old.value = after;
}

function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  // Moving an element would take its focus and restart its animation, so text gives way to it.
  let next = parent.firstChild;
  for (const node of nodes) {
    while (next && next !== node && next.nodeType === Node.TEXT_NODE && node.parentNode === parent) {
      const text = next;
      next = next.nextSibling;
      text.remove();
    }
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** `pieces` are [id, html] in order; null html keeps what is there. Returns the pieces that say something new. */
export function patchRegion(region, pieces) {
  const news = [];
  arrange(region, pieces.map(([id, html]) => {
    const old = document.getElementById(id);
    if (html === null) return old;
    const template = document.createElement("template");
    template.innerHTML = html;
    const fresh = template.content.firstElementChild;
    const isNews = fresh.dataset.say !== old?.dataset.say;
    if (old) morph(old, fresh);
    const piece = old ?? fresh;
    if (isNews) news.push(piece);
    return piece;
  }));
  return news;
}
