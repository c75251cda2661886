import { hex, streamOf, thrown, utf8 } from "../table.js";

async function through({ readable, writable }, ...chunks) {
  const writer = writable.getWriter();
  const write = async () => {
    for (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  };
  const [text] = await Promise.all([new Response(readable).text(), write()]);
  return text;
}

async function inParts(stream) {
  const reader = stream.getReader({ mode: "byob" });
  const parts = [];
  for (let done = false, value; !done; parts.push([done, new TextDecoder().decode(value)])) {
    ({ done, value } = await reader.readAtLeast(4, new Uint8Array(4)));
  }
  return parts;
}

async function iterate(stream) {
  let text = "";
  for await (const chunk of stream)
    text += typeof chunk === "string" ? chunk : new TextDecoder().decode(chunk);
  return [text, stream.locked, stream instanceof ReadableStream];
}

const mixed = () =>
  new ReadableStream({
    start(controller) {
      for (const chunk of ["日記", "", utf8("a"), utf8("b").buffer, new DataView(utf8("-c").buffer, 1)])
        controller.enqueue(chunk);
      controller.close();
    },
  });

export default {
  "a response's stream of strings, buffers and views": () => new Response(mixed()),
  "an array of strings as a body": () => new Response(["a", "é"]),
  "a stream that uses one buffer again": () => {
    const buffer = Uint8Array.of(64);
    const pull = (controller) => (++buffer[0] < 69 ? controller.enqueue(buffer) : controller.close());
    return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
  },
  "a fetch with a stream of strings": async (request) =>
    (await fetch(new URL("/echo", request.url), { method: "POST", body: mixed() })).text(),
  "a put of a stream of strings": (_, { KV }) => KV.put("mixed", mixed()).then(() => KV.get("mixed")),
  IdentityTransformStream: () =>
    through(new IdentityTransformStream(), utf8("a"), utf8("b").buffer, new DataView(utf8("c").buffer)),
  FixedLengthStream: async () => [
    await through(new FixedLengthStream(3), utf8("ab"), utf8("c")),
    await thrown(() => through(new FixedLengthStream(3), utf8("ab"))),
    await thrown(() => through(new FixedLengthStream(1), utf8("ab"))),
  ],
  "readAtLeast on a request": (request) => inParts(request.body),
  "readAtLeast across chunks": () =>
    inParts(streamOf("ab", "cdefg", "hij").pipeThrough(new IdentityTransformStream())),
  "readAtLeast on a KV value": async (_, { KV }) => {
    await KV.put("parts", "0123456789");
    return [
      await inParts(await KV.get("parts", "stream")),
      await inParts((await KV.getWithMetadata("parts", "stream")).value),
    ];
  },
  "for await": () =>
    Promise.all(
      [
        streamOf("a", "b"),
        new Response("body").body,
        streamOf("c").pipeThrough(new TextDecoderStream()),
        streamOf("d").tee()[0],
        ReadableStream.from(["e", "f"]),
      ].map(iterate),
    ),
  DigestStream: async () => {
    const digests = [];
    for (const algorithm of ["SHA-256", "MD5"]) {
      const sink = new crypto.DigestStream(algorithm);
      await streamOf("a", "bc").pipeTo(sink);
      digests.push(hex(await sink.digest), `${sink.bytesWritten}`);
    }
    return digests;
  },
};
