export const greet = (name) => `Hello, ${name}`;

export const isCommonJS = typeof module !== "undefined";
