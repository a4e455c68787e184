export { until } from "./processes.mjs";
export { manifest, packagedExtension } from "./programs.mjs";
export { World } from "./world.mjs";
