import { Initial1798885292155 } from "./1798885292155-initial.js";

/** Oldest first. `npm run migration -- <Name>` writes the next one from the entities. */
export const migrations = [Initial1798885292155];
