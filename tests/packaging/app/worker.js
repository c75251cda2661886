export default {
  async fetch(request, env) {
    if (request.method === "PUT") await env.KV.put("note", request.body);
    return new Response(`Stored: ${await env.KV.get("note")}`);
  },
};
