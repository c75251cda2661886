// Real libraries at work on env.KV. Each route answers with what it saw, less what is random.
import { WorkerEntrypoint } from "cloudflare:workers";
import { getAssetFromKV } from "@cloudflare/kv-asset-handler";
import { OAuthProvider } from "@cloudflare/workers-oauth-provider";
import { Hono } from "hono";
import { createStorage } from "unstorage";
import kvDriver from "unstorage/drivers/cloudflare-kv-binding";

export default new Hono()
  .get("/unstorage", async (c) => c.json(await useUnstorage(c.env.KV)))
  .get("/assets", async (c) => c.json(await serveAssets(c.env.KV, c.executionCtx)))
  .get("/oauth", async (c) => c.json(await signIn(c.env.KV, c.executionCtx)));

async function useUnstorage(binding) {
  const storage = createStorage({ driver: kvDriver({ binding, base: "un" }) });
  await storage.setItem("user:é", { name: "Zoë", tags: [1, null] });
  await storage.setItem("user:b", "brief", { ttl: 120 });
  await storage.setItemRaw("bytes", "raw");
  await storage.setItem("gone", true);
  await storage.removeItem("gone");
  const seen = {
    items: await storage.getItems(["user:é", "user:b", "gone"]),
    raw: await storage.getItemRaw("bytes"),
    keys: await storage.getKeys(),
    expiring: (await binding.list({ prefix: "un:" })).keys
      .filter((key) => key.expiration)
      .map((key) => key.name),
  };
  await storage.clear();
  return { ...seen, left: await storage.getKeys() };
}

async function serveAssets(kv, ctx) {
  await kv.put("index.abc.html", "<h1>Home</h1>");
  await kv.put("café.def.png", new Uint8Array([137, 80, 0, 255]));
  const options = {
    ASSET_NAMESPACE: kv,
    ASSET_MANIFEST: { "index.html": "index.abc.html", "café.png": "café.def.png" },
  };
  const serve = async (path) => {
    const event = {
      request: new Request(`https://example.com${path}`),
      waitUntil: (work) => ctx.waitUntil(work),
    };
    const response = await getAssetFromKV(event, options);
    return {
      headers: Object.fromEntries(response.headers),
      body: [...new Uint8Array(await response.arrayBuffer())],
    };
  };
  const missing = await serve("/nothing.css").catch((error) => error.status);
  return { home: await serve("/"), image: await serve("/caf%C3%A9.png"), missing };
}

const SERVER = "https://auth.example.com";
const CALLBACK = "https://client.example.com/callback";

const provider = new OAuthProvider({
  apiRoute: "/me",
  apiHandler: class extends WorkerEntrypoint {
    fetch() {
      return Response.json(this.ctx.props);
    }
  },
  defaultHandler: {
    async fetch(request, { OAUTH_PROVIDER }) {
      const { redirectTo } = await OAUTH_PROVIDER.completeAuthorization({
        request: await OAUTH_PROVIDER.parseAuthRequest(request),
        userId: "user-1",
        scope: ["read"],
        metadata: {},
        props: { plan: "free" },
      });
      return Response.redirect(redirectTo);
    },
  },
  authorizeEndpoint: "/authorize",
  tokenEndpoint: "/token",
  clientRegistrationEndpoint: "/register",
  resourceMetadata: { resource: `${SERVER}/me` },
});

async function signIn(kv, ctx) {
  const env = { OAUTH_KV: kv };
  const statuses = [];
  const call = async (path, init) => {
    const response = await provider.fetch(new Request(SERVER + path, init), env, ctx);
    statuses.push(response.status);
    return response;
  };
  const post = async (path, body, headers) => (await call(path, { method: "POST", body, headers })).json();
  const me = (token) => call("/me", { headers: { Authorization: `Bearer ${token}` } });

  const registration = JSON.stringify({
    redirect_uris: [CALLBACK],
    token_endpoint_auth_method: "client_secret_post",
  });
  const { client_id, client_secret } = await post("/register", registration, {
    "Content-Type": "application/json",
  });
  const client = { client_id, redirect_uri: CALLBACK };
  const token = (grant) => post("/token", new URLSearchParams({ ...client, client_secret, ...grant }));

  const consent = await call(`/authorize?${new URLSearchParams({ ...client, response_type: "code" })}`);
  const code = new URL(consent.headers.get("Location")).searchParams.get("code");
  const { refresh_token } = await token({ grant_type: "authorization_code", code });
  const { access_token } = await token({ grant_type: "refresh_token", refresh_token });
  const props = await (await me(access_token)).json();

  const { items: grants } = await env.OAUTH_PROVIDER.listUserGrants("user-1");
  await env.OAUTH_PROVIDER.revokeGrant(grants[0].id, "user-1");
  await me(access_token);
  return { statuses, props, scopes: grants.map(({ scope }) => scope) };
}
