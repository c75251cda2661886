// The names in `layout` of jsbridge/shared.go. Go supplies the numbers when it starts.
// A field is its index among the memory's 32-bit words, but for `texts` and `valueBlock`, which are addresses.

const NAMES = [
  "texts",
  "textStride",
  "textSlots",
  "textUnits",
  "expiration",
  "ttl",
  "cacheTtl",
  "limit",
  "value",
  "valueBlock",
  "blockBytes",
  "bytes",
  "metadata",
  "cursor",
  "record",
  "itemWords",
  "position",
  "positionWords",
  "left",
  "textAt",
  "bodySum",
  "bodyBytes",
  "counts",
  "places",
  "placeWords",
  "code",
  "message",
  "damagedKey",
  "cause",
  "args",
  "result",
  "firstTextUnit",
  "lastTextUnit",
] as const;

export type Layout = Readonly<Record<(typeof NAMES)[number], number>>;

/** An object with every name, for Go to fill in. Made whole, it stays quick to read. */
export const blankLayout = () => Object.fromEntries(NAMES.map((name) => [name, -1])) as Layout;

/** In the order of record.View. */
export const PACKED = 0;
export const TEXT = 1;
export const BYTES = 2;

/** What an export returns, as in jsbridge/status.go. */
export const DONE = 0;
export const MISSING = 1;
export const STREAM = 2;
export const FAILED = 3;
