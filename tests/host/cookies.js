// The local Worker's cookies.
import { assert } from "chai";
import { fillOrigin, hidden, names, open, storageKeys, withClock } from "../support/store.js";
import { baseURL, failure, json, starter, text, using, withBuild } from "./helpers.js";
import jars from "./testdata/jars.json";

const RAW = "/api/session/raw";
const set = (cookies, init) =>
  fetch(`${RAW}/set?${new URLSearchParams(cookies.map((c) => ["set", c]))}`, init);
const sent = (path = "/", init = {}) => text(RAW + path, init);
const local = (test) => (setting) => withBuild(setting, "solo", test, { baseURL });

/** Runs `test` with the env that it is given, and the errors that the host reports. */
async function withEnv(setting, env, test) {
  const errors = [];
  const start = await starter(setting, "solo");
  const runtime = start({ baseURL, env, onBackgroundError: (error) => errors.push(error.message) });
  await using(runtime, () => test(errors, runtime));
}

const asUser = async (setting, user, test) =>
  using(await open(user), (kv) => withEnv(setting, { KV: kv.api }, (errors) => test(kv, errors)));

const REFUSED = [
  "__Secure-a=1",
  "__secure-a=1",
  "__Host-a=1; Path=/",
  "__Host-a=1; Secure",
  "__Host-a=1; Secure; Path=/; Domain=worker.invalid",
  "__Http-a=1; Secure",
  "__Host-nameless; Secure; Path=/",
  "a=1; SameSite=None",
  "a=1; Partitioned",
  "a=1; Domain=invalid",
  "a=\x01",
  `a=${"x".repeat(4096)}`,
];

export default {
  "several Set-Cookie headers all arrive, and the page sees none": local(async () => {
    const response = await set(["a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=x,y=z; HttpOnly", "c=%3B"]);
    assert.equal(await sent(), "a=1; b=x,y=z; c=%3B");
    assert.isNull(response.headers.get("Set-Cookie"));
    assert.equal(document.cookie, "");
  }),

  "Path and Domain decide who gets a cookie": local(async () => {
    await set(["a=wide; Path=/", `a=narrow; Path=${RAW}/in`, "b=default"]);
    await set(["c=ours; Path=/; Domain=.WORKER.invalid", "d=theirs; Path=/; Domain=ker.invalid"]);
    assert.equal(await sent("/in/side"), "a=narrow; b=default; a=wide; c=ours");
    assert.equal(await sent("/inn"), "b=default; a=wide; c=ours");
    assert.equal((await json("/api/local/echo")).headers.cookie, "a=wide; c=ours");
  }),

  "cookies are replaced, deleted and expire": local(async () => {
    await set(["a=old", "b=1", "c=1", "d=1; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT"]);
    await set(["a=new", "b=; Max-Age=0", "c=; Expires=Thu, 01 Jan 1970 00:00:00 GMT"]);
    assert.equal(await sent(), "a=new; d=1");
    const now = Date.now;
    Date.now = () => now() + 61_000;
    const later = await sent().finally(() => Object.assign(Date, { now }));
    assert.equal(later, "a=new");
  }),

  "credentials: omit neither sends nor keeps them": local(async () => {
    await set(["a=1"]);
    await set(["b=2"], { credentials: "omit" });
    assert.deepEqual([await sent(), await sent("/", { credentials: "omit" })], ["a=1", ""]);
  }),

  "a damaged jar is an empty one": local(async ({ kv }) => {
    await set(["a=1"]);
    for (const damage of [
      () =>
        localStorage.setItem(
          storageKeys().find((key) => !key.startsWith("kvwasm-document")),
          "{",
        ),
      () => hidden(kv).put(jars.current.name, "[null]"),
    ]) {
      await damage();
      await set(["b=2"]);
      assert.equal(await sent(), "b=2");
    }
  }),

  async "a jar that cannot be read just now fails the request, and keeps the login"(setting) {
    let failing = false;
    const fail = (key) => (failing ? assert.fail("no access") : localStorage.getItem(key));
    const storage = new Proxy(localStorage, {
      get: (real, name) => (name === "getItem" ? fail : (real[name]?.bind?.(real) ?? real[name])),
    });
    const gate = () => {
      failing = true;
    };
    await using(await open("test", storage), (kv) =>
      withEnv(setting, { KV: kv.api, gate }, async () => {
        await set(["session=1"]);
        // First after the Worker has run, and then before.
        for (const path of ["/set?wait=1&set=b=2", "/set?set=b=2"]) {
          assert.match((await failure(fetch(RAW + path))).message, /cookies could not be read: no access/);
        }
        failing = false;
        assert.equal(await sent(), "session=1");
      }),
    );
  },

  async "kv.clear() ends a login, also when env has a wrapper of the binding"(setting) {
    const methods = ["get", "put", "delete"];
    const logged =
      (api, name) =>
      async (key, ...rest) =>
        api[`${name}`](await `app/${key}`, ...rest);
    for (const wrap of [
      (api) => Object.fromEntries(methods.map((name) => [name, logged(api, name)])),
      (api) => new Proxy(api, { get: (_, name) => (name === "then" ? undefined : logged(api, name)) }),
    ]) {
      await using(await open(), (kv) =>
        withEnv(setting, { KV: wrap(kv.api) }, async () => {
          await set(["session=1"]);
          assert.equal(await sent(), "session=1");
          await kv.clear();
          assert.deepEqual([await sent(), storageKeys()], ["", []]);
        }),
      );
    }
  },

  async "a jar moves to the first namespace, from one that was used while that was wrapped"(setting) {
    await asUser(setting, "cache", () => set(["session=1"]));
    await using(await open("cache"), async (cache) =>
      using(await open("ann"), (kv) =>
        withEnv(setting, { KV: { ...kv.api }, CACHE: cache.api }, async () => {
          assert.equal(await sent(), "session=1");
          await kv.clear();
          assert.deepEqual([await sent(), storageKeys()], ["", []]);
        }),
      ),
    );
  },

  "scripts lose sight of a cookie at logout, or when they remove it": local(async ({ handle }) => {
    for (const remove of [() => handle.clear(), () => cookieStore.delete("a")]) {
      await set(["a=1; Path=/"]);
      assert.equal(document.cookie, "a=1");
      Reflect.set(document, "cookie", "a=1; Path=/; Max-Age=9999");
      await remove();
      assert.deepEqual([document.cookie, await sent()], ["", ""]);
    }
  }),

  "what a browser refuses is refused": local(async () => {
    await set(REFUSED);
    assert.equal(await sent(), "");
    await set(["__Host-a=1; Secure; Path=/", "b=2; SameSite=None; Secure", `c=${"x".repeat(4095)}`]);
    assert.match(await sent(), /^b=2; c=x+; __Host-a=1$/);
  }),

  "responses that arrive together all keep their cookies": local(async () => {
    await Promise.all(["a=1", "b=2", "c=3"].map((cookie) => set([cookie])));
    assert.equal(await sent(), "a=1; b=2; c=3");
  }),

  "list, export and watch do not see them": local(async ({ kv, handle }) => {
    const changes = [];
    handle.watch(({ key }) => changes.push(key));
    await set(["a=1"]);
    await kv.put("note", "1");
    assert.deepEqual([await names(kv), (await handle.export()).length, changes], [["note"], 1, ["note"]]);
  }),

  "kv.clear() ends a login, and clearCookies() does so without the data": local(
    async ({ kv, handle, runtime }) => {
      await set(["a=1"]);
      await handle.clear();
      assert.deepEqual([await sent(), storageKeys()], ["", []]);

      await set(["a=2"]);
      await kv.put("note", "1");
      await runtime.clearCookies();
      assert.deepEqual([await sent(), await names(kv)], ["", ["note"]]);
    },
  ),

  async "a response that arrives after logout does not sign the user in again"(setting) {
    for (const logOut of [(kv) => kv.clear(), (_, runtime) => runtime.clearCookies()]) {
      await using(await open(), (kv) => {
        let host;
        return withEnv(setting, { KV: kv.api, gate: () => logOut(kv, host) }, async (_, runtime) => {
          host = runtime;
          await set(["session=1"]);
          await fetch(`${RAW}/set?wait=1&set=session=renewed`);
          assert.equal(await sent(), "");
        });
      });
    }
  },

  async "each user's namespace has its own"(setting) {
    await asUser(setting, "ann", () => set(["user=ann"]));
    await asUser(setting, "bob", async () => assert.equal(await sent(), ""));
    await asUser(setting, "ann", async () => assert.equal(await sent(), "user=ann"));
  },

  "on a full quota the response arrives, and a removed cookie goes": (setting) =>
    asUser(setting, "ann", async (_, errors) => {
      await set(["session=1", "theme=dark"]);
      fillOrigin();
      const large = `large=${crypto.getRandomValues(new Uint32Array(300)).join("")}`;
      assert.isTrue((await set([large])).ok);
      assert.equal(await sent(), "session=1; theme=dark");
      assert.isTrue((await set(["session=; Max-Age=0", large])).ok);
      assert.equal(await sent(), "theme=dark");
      assert.lengthOf(errors, 2);
      assert.match(errors[0], /cookies could not be stored/);
    }),

  "a jar of version 0.1 moves into the namespace, once": (setting) =>
    withClock(async () => {
      localStorage.setItem(jars.released.key, jars.released.text);
      await asUser(setting, "ann", async () => assert.equal(await sent(), jars.header));
      assert.isNull(localStorage.getItem(jars.released.key));
      await asUser(setting, "bob", async () => assert.equal(await sent(), ""));
      await asUser(setting, "ann", async () => assert.equal(await sent(), jars.header));
    }),

  "a jar of version 0.2 is read, and kept from scripts, as it does not say which were HttpOnly": (setting) =>
    asUser(setting, "ann", ({ api }) =>
      withClock(async () => {
        await hidden(api).put(jars.current.name, jars.released.text);
        assert.deepEqual([await sent(), document.cookie], [jars.header, ""]);
      }),
    ),

  "the stored form is frozen": (setting) =>
    asUser(setting, "ann", ({ api }) =>
      withClock(async () => {
        await set(jars.setCookie);
        assert.equal(await hidden(api).get(jars.current.name), jars.current.text);
      }),
    ),

  "with no kvwasm namespace in env, they stay in localStorage": (setting) =>
    withClock(async () => {
      localStorage.setItem(jars.released.key, jars.released.text);
      await withEnv(setting, { KV: new Map() }, async (_, runtime) => {
        assert.equal(await sent(), jars.header);
        await runtime.clearCookies();
        assert.isEmpty(storageKeys());
      });
    }),

  async "they never leave the device"(setting) {
    await withBuild(setting, "solo", () => set(["a=1; Path=/"]));
    await withBuild(setting, "routes", async () => {
      assert.equal((await json("/api/local/echo")).headers.cookie, "a=1");
      assert.notProperty((await json("/api/local/redirect?to=/api/team/echo")).headers, "cookie");
      assert.notProperty(await json(`/api/local/redirect?to=${setting.thirdParty}`), "Cookie");
    });
  },
};

// One login, with a reload between the steps.

const theme = "dark, mostly";

export const logIn = local(async () => {
  const body = new URLSearchParams({ user: "zoë" });
  assert.deepEqual(await json("/api/session/login", { method: "POST", body }), { user: "zoë", theme });
});

export const logOut = local(async () => {
  assert.deepEqual(await json("/api/session/me"), { user: "zoë", theme });
  assert.deepEqual(await json("/api/session/logout", { method: "POST" }), { user: null, theme });
});

export const stayLoggedOut = local(async () => {
  assert.deepEqual(await json("/api/session/me"), { user: null, theme });
});

// A client reads its XSRF token as soon as the app starts, with a reload between these steps.

export async function leaveAToken(setting) {
  const start = await starter(setting, "solo");
  start({ baseURL, env: { KV: (await open()).api } });
  await set(["XSRF-TOKEN=1; Path=/"]);
}

export async function findItBeforeTheStoreOpens(setting) {
  const start = await starter(setting, "solo");
  await using(start({ baseURL, env: new Promise(() => {}) }), () =>
    assert.equal(document.cookie, "XSRF-TOKEN=1"),
  );
  assert.equal(document.cookie, "");
}
