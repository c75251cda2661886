// A page that is not a secure context, as under Capacitor's live reload, has no `crypto.subtle`.
import { extend } from "../shared/extend.js";
import { HashKey, subtle } from "../shared/insecure-subtle.js";
import { crypto as page } from "./random-uuid.js";

export const crypto: Crypto = page.subtle ? page : extend(page, { subtle });
export const CryptoKey = globalThis.CryptoKey ?? HashKey;
