// Building elements. Strings become text nodes, so no paper's text is ever read as HTML.

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

export function address(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== "" && value != null));
  return query.size ? `${path}?${query}` : path;
}

export function go(target) {
  history.pushState(null, "", target);
  dispatchEvent(new PopStateEvent("popstate"));
}

// Changes the address without drawing the view again.
export function remember(changes) {
  history.replaceState(null, "", address(location.pathname, { ...parameters(), ...changes }));
}

export const parameters = () => Object.fromEntries(new URLSearchParams(location.search));
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
