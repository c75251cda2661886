// The local Worker's cookies.
import { assert } from "chai";
import { baseURL, json, text, withBuild } from "./helpers.js";

const RAW = "/api/session/raw";
const set = (cookies, init) =>
  fetch(`${RAW}/set?${new URLSearchParams(cookies.map((c) => ["set", c]))}`, init);
const sent = (path = "/", init = {}) => text(RAW + path, init);
const local = (test) => (setting) => withBuild(setting, "solo", test, { baseURL });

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

  "a damaged jar is an empty one": local(async () => {
    await set(["a=1"]);
    localStorage.setItem(localStorage.key(0), "{");
    await set(["b=2"]);
    assert.equal(await sent(), "b=2");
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
