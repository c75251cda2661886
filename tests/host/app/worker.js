export default {
  async fetch(request, { KV, START }) {
    const key = new URL(request.url).pathname.slice("/api/".length);
    if (key === "start") return Response.json(START);
    if (!key) return Response.json((await KV.list()).keys.map(({ name }) => name));
    await KV.put(key, await request.text());
    return new Response(null, { status: 204 });
  },
};
