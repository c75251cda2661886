import { useStore } from "./checks.js";

await useStore(sessionStorage);
console.log("passed");
