// Node compatibility.
import { table } from "../table.js";
import context from "./context.js";
import crypto from "./crypto.js";
import modules from "./modules.js";
import zlib from "./zlib.js";

export default table({ ...modules, ...crypto, ...context, ...zlib });
