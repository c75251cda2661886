// The least that an app can be: the suites start the host themselves.
export { workersCapacitor } from "kvwasm/capacitor";
