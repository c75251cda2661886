// An ordinary Hono Worker. Nothing in it knows whether it runs on a phone or at Cloudflare.
import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import { HTTPException } from "hono/http-exception";

interface Env {
  KV: KVNamespace;
  SHARED: KVNamespace;
  BACKUPS: R2Bucket;
  PLACE: string;
}

interface Metadata {
  created: number;
  photo?: string;
}

const PAGE_SIZE = 5;
const DRAFT_SECONDS = 60 * 60;

const app = new Hono<{ Bindings: Env }>().basePath("/api");

// The app's origin is not the Worker's, so what it sends to the cloud needs CORS.
app.use(cors({ exposeHeaders: ["Ran-On"] }));
app.use(async (c, next) => {
  await next();
  c.header("Ran-On", c.env.PLACE);
});
app.onError((error, c) =>
  error instanceof HTTPException ? error.getResponse() : c.text(error.message, 500),
);

app.get("/notes", async (c) => c.json(await listNotes(c.env.KV, c.req.query("cursor"))));

app.post("/notes", async (c) => {
  const id = await addNote(c.env.KV, c);
  await c.env.KV.delete("draft");
  return c.json({ id }, 201);
});

app.delete("/notes/:id", async (c) => {
  const key = `note:${c.req.param("id")}`;
  const { metadata } = await c.env.KV.getWithMetadata<Metadata>(key);
  if (metadata?.photo) await c.env.KV.delete(`photo:${metadata.photo}`);
  await c.env.KV.delete(key);
  return c.body(null, 204);
});

app.get("/draft", async (c) => c.text((await c.env.KV.get("draft")) ?? ""));

app.put("/draft", async (c) => {
  await c.env.KV.put("draft", await c.req.text(), { expirationTtl: DRAFT_SECONDS });
  return c.body(null, 204);
});

app.post("/photos", async (c) => {
  const type = c.req.header("Content-Type") ?? "";
  // No SVG, which can carry scripts.
  if (!/^image\/\w+$/.test(type) || !c.req.raw.body) return c.text("That file is not a photo.", 415);
  const id = newId();
  await c.env.KV.put(`photo:${id}`, c.req.raw.body, { metadata: { type } });
  return c.json({ id }, 201);
});

app.get("/photos/:id", async (c) => {
  const key = `photo:${c.req.param("id")}`;
  const { value, metadata } = await c.env.KV.getWithMetadata<{ type: string }>(key, "stream");
  return value && metadata ? c.body(value, 200, { "Content-Type": metadata.type }) : c.notFound();
});

app.get("/shared", async (c) => c.json(await listNotes(c.env.SHARED)));

app.post("/shared", async (c) => c.json({ id: await addNote(c.env.SHARED, c) }, 201));

app.put("/backup", async (c) => {
  const object = await c.env.BACKUPS.put("notes.json", await c.req.arrayBuffer());
  return c.json({ size: object?.size });
});

export default app;

async function listNotes(kv: KVNamespace, cursor?: string) {
  const page = await kv.list<Metadata>({ prefix: "note:", limit: PAGE_SIZE, cursor });
  const texts = page.keys.length ? await kv.get(page.keys.map(({ name }) => name)) : undefined;
  return {
    notes: page.keys.map(({ name, metadata }) => ({
      id: name.slice(5),
      text: texts?.get(name),
      ...metadata,
    })),
    cursor: page.list_complete ? undefined : page.cursor,
  };
}

async function addNote(kv: KVNamespace, c: Context): Promise<string> {
  const { text, photo } = await c.req.json<{ text?: unknown; photo?: string }>();
  if (typeof text !== "string" || !text.trim())
    throw new HTTPException(400, { message: "A note needs some text." });
  const id = newId();
  await kv.put(`note:${id}`, text, { metadata: { created: Date.now(), photo } satisfies Metadata });
  return id;
}

/** KV lists in ascending order, so ids count down to put the newest first. */
function newId(): string {
  return `${Number.MAX_SAFE_INTEGER - Date.now()}-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}
