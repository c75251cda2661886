// The app's calls to its Worker: plain fetch, wherever they end up running.
import { showRequest } from "./requests";

export interface Note {
  id: string;
  text: string;
  created: number;
  photo?: string;
}

export interface Page {
  notes: Note[];
  cursor?: string;
}

export async function api(method: string, path: string, body?: BodyInit): Promise<Response> {
  const response = await fetch(`/api${path}`, { method, body }).catch(() => undefined);
  showRequest(method, path, response);
  if (!response) throw new Error("The cloud cannot be reached. Your own notes still work.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function getPage(path: string, cursor?: string): Promise<Page> {
  const response = await api("GET", cursor ? `${path}?${new URLSearchParams({ cursor })}` : path);
  return response.json();
}
