/**
 * Encodes a form as a browser would send it. WebKit can send a form that holds a file,
 * but fails when a script reads one back from a Request, as the local Worker has to.
 */
export function multipart(form: FormData): Blob {
  const boundary = `kvwasm-${crypto.getRandomValues(new Uint32Array(4)).join("")}`;
  const parts: BlobPart[] = [];
  for (const [name, value] of form) {
    parts.push(`--${boundary}\r\nContent-Disposition: form-data; name=${quote(crlf(name))}`);
    if (typeof value === "string") {
      parts.push(`\r\n\r\n${crlf(value)}\r\n`);
    } else {
      const type = value.type || "application/octet-stream";
      parts.push(`; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, "\r\n");
    }
  }
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}

const crlf = (text: string) => text.replace(/\r\n?|\n/g, "\r\n");
const quote = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
