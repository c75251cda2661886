/** The Accept header of the request for the wasm. By it the host knows not to wait for a store that cannot open without it. */
export const ACCEPT_WASM = "application/wasm;for=kvwasm, */*";
