// Cookies between the page's scripts and the Worker.
import "@angular/compiler";
import { HttpClient, provideHttpClient } from "@angular/common/http";
import { createApplication } from "@angular/platform-browser";
import axios from "axios";
import { firstValueFrom } from "rxjs";
import { sleep } from "../../support/store.js";

const sorted = (header = "") => header.split("; ").sort();

const withCookies = (observe) => async (side) => {
  async function set(...lines) {
    await fetch(`${side.base}/set?${new URLSearchParams(lines.map((line) => ["cookie", line]))}`);
    // WebKit tells the page of a real server's cookies a moment after the response. The host gets no such grace.
    if (side.base.startsWith("/real")) await sleep(200);
  }
  async function sent() {
    await fetch(side.url("echo"));
    return sorted((await side.seen()).pop().headers.cookie);
  }
  try {
    return await observe({ ...side, set, sent, visible: () => sorted(document.cookie) });
  } finally {
    const paths = ["/", side.base];
    await set(
      ...["a", "b", "XSRF-TOKEN"].flatMap((name) => paths.map((path) => `${name}=; Max-Age=0; Path=${path}`)),
    );
  }
};

const xsrfBy = (post) =>
  withCookies(async ({ set, url, seen }) => {
    await set("XSRF-TOKEN=secret; Path=/");
    await post(url("echo"));
    return (await seen())[0].headers["x-xsrf-token"];
  });

export default {
  "cookies: axios sends the XSRF token": xsrfBy((url) => axios.post(url)),
  "cookies: so does Angular": xsrfBy(async (url) => {
    const app = await createApplication({ providers: [provideHttpClient()] });
    await firstValueFrom(app.injector.get(HttpClient).post(url, {}));
  }),

  "cookies: a script sees those that are not HttpOnly, on its path": withCookies(
    async ({ set, sent, visible, base }) => {
      await set("a=1; Path=/", "b=2; Path=/; HttpOnly", `XSRF-TOKEN=3; Path=${base}`);
      return [visible(), await sent()];
    },
  ),

  "cookies: those that a script sets reach the Worker": withCookies(async ({ sent, visible, base }) => {
    for (const line of ["a=1", `b=2; Path=${base}`]) Reflect.set(document, "cookie", line);
    return [visible(), await sent()];
  }),

  "cookies: each side replaces and removes the other's": withCookies(async ({ set, sent, visible }) => {
    const byScript = (line) => Reflect.set(document, "cookie", line);
    const steps = [];
    for (const step of [
      () => byScript("a=page; Path=/"),
      () => set("a=worker; Path=/"),
      () => byScript("a=again; Path=/"),
      () => set("a=; Max-Age=0; Path=/"),
      () => set("a=worker; Path=/"),
      () => byScript("a=; Max-Age=0; Path=/"),
    ]) {
      await step();
      steps.push(visible(), await sent());
    }
    return steps;
  }),

  "cookies: cookieStore": withCookies(async ({ set }) => {
    await set("a=1; Path=/", "b=2; Path=/; HttpOnly");
    return [
      (await cookieStore.get("a")).value,
      await cookieStore.get("b"),
      (await cookieStore.getAll()).length,
    ];
  }),

  "cookies: a script cannot replace an HttpOnly one": withCookies(async ({ set, sent }) => {
    await set("a=worker; Path=/; HttpOnly");
    Reflect.set(document, "cookie", "a=forged; Path=/");
    return sent();
  }),
};
