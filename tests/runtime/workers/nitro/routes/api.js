// A Nitro app. Its own build writes the Worker and the Wrangler file, which has an `assets` binding.
import { defineHandler, HTTPError } from "nitro";
import { getCookie, getQuery, readBody } from "nitro/h3";
import { useRuntimeConfig } from "nitro/runtime-config";

const rows = {
  async "a note in KV"(event) {
    const { KV } = event.req.runtime.cloudflare.env;
    await KV.put("note", "é");
    return { note: await KV.get("note") };
  },
  "a form": (event) => readBody(event),
  "a handled error": () => Promise.reject(new HTTPError({ status: 418 })).catch(({ status }) => ({ status })),
  "cookies and settings": (event) => [getCookie(event, "none") ?? null, typeof useRuntimeConfig()],
};

export default defineHandler((event) => rows[getQuery(event).row]?.(event) ?? Object.keys(rows));
