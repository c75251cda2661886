// A script that is not a module, and runs before all that are.
globalThis.classicFetch = fetch;
