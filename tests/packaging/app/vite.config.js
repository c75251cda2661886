import { workersCapacitorPlugin } from "kvwasm/vite";
import options from "./options.js";

export default { plugins: [workersCapacitorPlugin(options)] };
