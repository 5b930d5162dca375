// Lets child processes and worker threads, which inherit this preload, run the sources without a build.
import { register } from "tsx/esm/api";

register({ tsconfig: new URL("../../tsconfig.json", import.meta.url).pathname });
