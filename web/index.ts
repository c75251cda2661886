export { FeatureUnavailable, kvFeature, kvTextFeature, openFeature } from "./feature.js";
export { LocalStorageKV } from "./local-storage-kv.js";
export type * from "./types.js";
