/** How long a message stays, in milliseconds. */
const MESSAGE_TIME = 9000;
const MESSAGE_LENGTH = 400;

let hiding = 0;

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** It may hold names from a user's file, so it is only ever set as text. */
export function say(text: string): void {
  const message = element("message");
  message.textContent = text.length > MESSAGE_LENGTH ? `${text.slice(0, MESSAGE_LENGTH)}…` : text;
  message.hidden = false;
  clearTimeout(hiding);
  hiding = window.setTimeout(() => (message.hidden = true), MESSAGE_TIME);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
