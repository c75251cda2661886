// Reads a form. WebKit's own reader loses a field or a file whose name is not in Latin-1.

export async function readForm(message: {
  headers: Headers;
  arrayBuffer(): Promise<ArrayBuffer>;
}): Promise<FormData> {
  const type = message.headers.get("content-type") ?? "";
  const bytes = await message.arrayBuffer();
  const boundary = /^multipart\/form-data.*boundary="?([^";]+)/i.exec(type)?.[1];
  if (!boundary) return new Response(bytes, { headers: { "content-type": type } }).formData();

  const text = (start: number, end: number) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.slice(start, end));
  const raw = new TextDecoder("latin1").decode(bytes); // It has a character for each byte.
  const delimiter = `\r\n--${boundary}`;
  const form = new FormData();
  // The first delimiter needs no line break before it.
  for (let at = `\r\n${raw}`.indexOf(delimiter) + delimiter.length - 2; !raw.startsWith("--", at);) {
    const start = raw.indexOf("\r\n\r\n", at) + 4;
    const end = raw.indexOf(delimiter, start);
    const head = text(at, start);
    const name = parameter(head, "name");
    if (start < at || end < 0 || name === undefined) throw new TypeError("The multipart form is malformed.");
    const filename = parameter(head, "filename");
    const type = /^content-type: *(.*)/im.exec(head)?.[1];
    form.append(
      name,
      filename === undefined ? text(start, end) : new File([bytes.slice(start, end)], filename, { type }),
    );
    at = end + delimiter.length;
  }
  return form;
}

function parameter(head: string, name: string): string | undefined {
  return new RegExp(`; *${name}="([^"]*)"`, "i").exec(head)?.[1];
}
