import { concat } from "../../../../web/wasm/concat.js";

/** The body that an XMLHttpRequest has received so far, in the forms that `responseType` can ask for. */
export class XHRBody {
  size = 0;

  private readonly chunks: Uint8Array<ArrayBuffer>[] = [];
  private readonly decoder: TextDecoder;
  private decodedChunks = 0;
  private decoded = "";
  private ended = false;
  private converted: { value: unknown } | undefined;

  constructor(private readonly type: string) {
    this.decoder = decoderFor(/charset="?([^\s;"]+)/i.exec(type)?.[1]);
  }

  append(chunk: Uint8Array<ArrayBuffer>): void {
    this.chunks.push(chunk);
    this.size += chunk.byteLength;
  }

  end(): void {
    this.ended = true;
  }

  /** Decodes only what is new, as clients read the text at every progress event. */
  text(): string {
    for (const chunk of this.chunks.slice(this.decodedChunks)) {
      this.decoded += this.decoder.decode(chunk, { stream: true });
    }
    this.decodedChunks = this.chunks.length;
    if (this.ended) this.decoded += this.decoder.decode();
    return this.decoded;
  }

  /** Gives the same object each time. */
  as(type: XMLHttpRequestResponseType): unknown {
    this.converted ??= { value: this.convert(type) };
    return this.converted.value;
  }

  private convert(type: XMLHttpRequestResponseType): unknown {
    if (type === "blob") return new Blob(this.chunks, { type: this.type });
    if (type === "arraybuffer") return concat(this.chunks).buffer;
    try {
      if (type === "json") return JSON.parse(new TextDecoder().decode(concat(this.chunks)));
      const essence = this.type.split(";")[0].trim().toLowerCase() || "text/xml";
      const parseAs = essence.endsWith("+xml") ? "application/xml" : essence;
      return new DOMParser().parseFromString(this.text(), parseAs as DOMParserSupportedType);
    } catch {
      return null; // As the browser does with what it cannot parse.
    }
  }
}

function decoderFor(charset: string | undefined): TextDecoder {
  try {
    return new TextDecoder(charset);
  } catch {
    return new TextDecoder();
  }
}
