import { extension } from "../extension.ts";

/** A blocked call returns advice, and the agent's turn goes on. */
export default extension("continue");
