/** How long a message stays, in milliseconds. */
const MESSAGE_TIME = 9000;
const MESSAGE_LENGTH = 400;
const MAX_MESSAGES = 5;

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: object,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function isTicked(id: string): boolean {
  return element<HTMLInputElement>(id).checked;
}

/**
 * Shows a message. It may hold names from a user's file, so it is set as text and never as HTML. A question stays until
 * one of its buttons is pressed.
 */
export function say(text: string, buttons: Record<string, () => void> = {}): void {
  const textContent = text.length > MESSAGE_LENGTH ? `${text.slice(0, MESSAGE_LENGTH)}…` : text;
  const [list, message] = [element("message"), make("p", { className: "card", textContent })];
  if (list.lastChild?.firstChild?.textContent === textContent) list.lastChild.remove();
  for (const [label, act] of Object.entries(buttons)) {
    const onclick = (): void => {
      message.remove();
      act();
    };
    message.append(make("button", { textContent: label, onclick }));
  }
  list.append(message);
  while (list.children.length > MAX_MESSAGES) list.firstChild!.remove();
  if (!text.endsWith("?")) setTimeout(() => message.remove(), MESSAGE_TIME);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
